# It measures on machines without LLVM, so it links the little that it needs.
cudaclang_add_tool(cudaclang-bench main.cpp
  LINK cudaclangBench cudaclangSupport LLVMSupport)
target_link_options(cudaclang-bench PRIVATE LINKER:--as-needed LINKER:--gc-sections)
if(TARGET CudaclangProbe)
  add_dependencies(cudaclang-bench CudaclangProbe)
endif()
