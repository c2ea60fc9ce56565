cudaclang_add_library(cudaclangHarnessCompile
  Describe.cpp
  DeviceCode.cpp
  LINK cudaclangHarnessCpu cudaclangFrontend cudaclangTransforms)
