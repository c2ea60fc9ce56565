target_sources(cudaclangTransforms PRIVATE
  CountBits.cpp
  FoldPowersOfTwo.cpp
  FuseSigns.cpp
  ShareReciprocals.cpp
  Unroller.cpp
  UnrollForLatency.cpp
  UnrollForRegisters.cpp)
