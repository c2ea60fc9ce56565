target_sources(cudaclangFrontend PRIVATE
  Dialect.cpp)
