target_sources(cudaclangTransforms PRIVATE
  ShareReciprocals.cpp
  Unroller.cpp
  UnrollForLatency.cpp
  UnrollForRegisters.cpp)
