target_sources(cudaclangTransforms PRIVATE
  BasedOn.cpp
  ScopeRestrictObjects.cpp)
