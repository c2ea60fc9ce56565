target_sources(cudaclangTransforms PRIVATE
  Contract.cpp
  RelaxDivision.cpp
  ScopedAtomics.cpp)
