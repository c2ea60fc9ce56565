target_sources(cudaclangTransforms PRIVATE
  Contract.cpp)
