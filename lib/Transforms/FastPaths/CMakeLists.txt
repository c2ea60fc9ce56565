target_sources(cudaclangTransforms PRIVATE
  Accumulators.cpp
  Alignment.cpp
  Batch.cpp
  Body.cpp
  CostModel.cpp
  FastPaths.cpp
  GuardBuilder.cpp
  Registers.cpp
  Schedule.cpp
  Separation.cpp
  Specialize.cpp
  Streams.cpp
  Version.cpp)
