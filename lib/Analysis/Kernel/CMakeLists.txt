target_sources(cudaclangAnalysis PRIVATE
  Bounds.cpp
  Footprints.cpp
  Forms.cpp
  Geometry.cpp
  Independence.cpp
  Indices.cpp
  Polynomial.cpp
  ThreadDependence.cpp)
