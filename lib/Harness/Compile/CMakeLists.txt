cudaclang_add_library(cudaclangHarnessCompile
  Describe.cpp
  DeviceCode.cpp
  Planner.cpp
  LINK cudaclangHarnessCpu cudaclangFrontend cudaclangTransforms)
