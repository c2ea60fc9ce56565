cudaclang_add_tool(cudaclang-opt main.cpp LINK cudaclangTransforms LLVM)
