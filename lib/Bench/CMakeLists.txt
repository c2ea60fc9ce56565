cudaclang_add_library(cudaclangBench
  Agreement.cpp
  Compiler.cpp
  Measure.cpp
  Report.cpp
  Suite.cpp
  LINK cudaclangSupport)

find_package(CUDAToolkit QUIET)
find_path(CUDACLANG_CUPTI_INCLUDE_DIR cupti.h
  HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include)
if(TARGET CUDA::cupti AND CUDACLANG_CUPTI_INCLUDE_DIR)
  add_library(CudaclangProbe MODULE Probe.cpp)
  target_include_directories(CudaclangProbe SYSTEM PRIVATE ${CUDACLANG_CUPTI_INCLUDE_DIR})
  target_compile_options(CudaclangProbe PRIVATE -Wall -Wextra)
  target_link_libraries(CudaclangProbe PRIVATE CUDA::cupti)
else()
  message(WARNING "CUPTI was not found: cudaclang-bench will not time kernels")
endif()
