# Launches, buffers and the GPU back end. Of LLVM, this needs only Support.
cudaclang_add_library(cudaclangHarness
  Array.cpp
  Binding.cpp
  Contents.cpp
  CudaDriver.cpp
  Document.cpp
  Gpu.cpp
  Interface.cpp
  Launch.cpp
  Npy.cpp
  Package.cpp
  Session.cpp
  Types.cpp
  Variations.cpp
  LINK cudaclangSupport)

cudaclang_add_subdirectories()
