target_sources(cudaclangFrontend PRIVATE
  ArgumentOrder.cpp
  Assembly.cpp
  Atomics.cpp
  Builtins.cpp
  Dialect.cpp
  ExecutionSpace.cpp
  Launches.cpp
  Lowering.cpp
  Math.cpp
  OneSide.cpp
  Parsing.cpp
  Qualifiers.cpp
  Registration.cpp
  Simd.cpp
  Textures.cpp
  TokenRewriter.cpp
  Variables.cpp)
