cudaclang_add_library(cudaclangTransforms
  DeviceModule.cpp
  DeviceTarget.cpp
  Families.cpp
  PassNames.cpp
  Pipeline.cpp
  LINK cudaclangAnalysis cudaclangSupport)

# Each family of passes adds its own sources.
cudaclang_add_subdirectories()
