cudaclang_add_library(cudaclangSupport
  Cleanup.cpp
  Diagnostics.cpp
  Files.cpp
  Remarks.cpp
  Subprocess.cpp
  Tool.cpp
  Toolkit.cpp)
