cudaclang_add_library(cudaclangTransforms
  DeviceTarget.cpp
  Pipeline.cpp
  LINK cudaclangSupport)

# Each family of passes adds its own sources.
cudaclang_add_subdirectories()
