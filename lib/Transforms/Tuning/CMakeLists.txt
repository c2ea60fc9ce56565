target_sources(cudaclangTransforms PRIVATE
  CountBits.cpp
  FoldPowersOfTwo.cpp
  FuseSigns.cpp
  ReadSizesFirst.cpp
  ShareReciprocals.cpp
  UnrollForLatency.cpp
  UnrollForRegisters.cpp
  Unroller.cpp
  WidenArithmetic.cpp)
