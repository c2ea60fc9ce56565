cudaclang_add_tool(cudaclang main.cpp LINK cudaclangDriver clang-cpp LLVM)
