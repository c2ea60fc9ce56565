target_sources(cudaclangTransforms PRIVATE
  AlignShared.cpp
  LinearAddress.cpp
  SplitGEP.cpp)
