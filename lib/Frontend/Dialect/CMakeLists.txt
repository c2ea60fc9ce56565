target_sources(cudaclangFrontend PRIVATE
  Assembly.cpp
  Atomics.cpp
  Builtins.cpp
  Dialect.cpp
  ExecutionSpace.cpp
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
