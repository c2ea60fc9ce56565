add_library(cudaclangRunRequest OBJECT Request.cpp)
cudaclang_configure_target(cudaclangRunRequest cudaclangHarness)

cudaclang_add_tool(cudaclang-run main.cpp
  LINK cudaclangRunRequest cudaclangHarnessCompile clang-cpp LLVM)

# For a machine with a GPU and no LLVM.
cudaclang_add_tool(cudaclang-replay replay.cpp
  LINK cudaclangRunRequest cudaclangHarness cudaclangSupport LLVMSupport)
target_link_options(cudaclang-replay PRIVATE LINKER:--as-needed)
