target_sources(cudaclangTransforms PRIVATE
  Internalize.cpp
  LinkLibDevice.cpp)
