target_sources(cudaclangTransforms PRIVATE
  ShareReciprocals.cpp)
