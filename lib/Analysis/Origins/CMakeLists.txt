target_sources(cudaclangAnalysis PRIVATE
  FlowGraph.cpp
  FlowGraphBuilder.cpp
  PointerOrigins.cpp
  PointsTo.cpp)
