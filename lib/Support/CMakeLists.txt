cudaclang_add_library(cudaclangSupport
  Toolkit.cpp)
