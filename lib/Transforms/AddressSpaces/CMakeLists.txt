target_sources(cudaclangTransforms PRIVATE
  ExpandSharedTables.cpp
  ForwardParameters.cpp
  PlaceGlobals.cpp
  PromoteTables.cpp
  ReadOnlyUses.cpp
  ResolveSpaces.cpp
  SpaceTwins.cpp
  SpecializeCallees.cpp
  Table.cpp
  Unswitch.cpp)
