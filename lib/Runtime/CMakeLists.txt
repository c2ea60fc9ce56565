cudaclang_add_bitcode(launch Launch.cpp)
