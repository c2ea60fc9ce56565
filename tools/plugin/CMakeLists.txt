# The program that loads the plugin supplies LLVM.
add_library(CudaclangPlugin MODULE Plugin.cpp)
cudaclang_configure_target(CudaclangPlugin cudaclangTransforms)
set_property(GLOBAL APPEND PROPERTY CUDACLANG_TOOLS CudaclangPlugin)
