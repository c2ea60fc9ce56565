cudaclang_add_bitcode(openmp Bridge.cpp)
