target_sources(cudaclangTransforms PRIVATE
  BasedOn.cpp
  ConfineNoAlias.cpp
  MarkReadOnly.cpp
  PropagateRestrict.cpp
  ScopeParameters.cpp
  ScopeRestrictObjects.cpp)
