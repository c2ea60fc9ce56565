cudaclang_add_library(cudaclangAnalysis
  Synchronization.cpp)

cudaclang_add_subdirectories()
