cudaclang_add_tool(cudaclang-fuzz main.cpp
  LINK cudaclangGenerator cudaclangHarnessCompile clang-cpp LLVM)
