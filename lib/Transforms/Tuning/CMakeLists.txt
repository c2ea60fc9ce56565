target_sources(cudaclangTransforms PRIVATE
  BackEndPasses.cpp
  CountBits.cpp
  FoldPowersOfTwo.cpp
  FuseSigns.cpp
  KeepStridedIndices.cpp
  MergeConditions.cpp
  ReadSizesFirst.cpp
  ShareReciprocals.cpp
  UnrollForLatency.cpp
  UnrollForRegisters.cpp
  Unroller.cpp
  WidenArithmetic.cpp)
