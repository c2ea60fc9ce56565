target_sources(cudaclangTransforms PRIVATE
  Flatten.cpp
  Frame.cpp
  Hints.cpp
  HostGuard.cpp
  Interior.cpp
  Jam.cpp
  Plans.cpp
  Reshape.cpp
  Shapes.cpp
  Spread.cpp
  Stage.cpp
  Stubs.cpp
  Unravel.cpp
  Variant.cpp)
