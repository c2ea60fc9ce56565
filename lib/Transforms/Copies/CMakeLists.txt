target_sources(cudaclangTransforms PRIVATE
  WidenCopies.cpp)
