target_sources(cudaclangTransforms PRIVATE
  Internalize.cpp
  LegalizeNames.cpp
  LinkLibDevice.cpp
  LowerMath.cpp)
