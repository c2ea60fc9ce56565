cudaclang_add_library(cudaclangGenerator
  Expressions.cpp
  Generator.cpp
  Launches.cpp
  Statements.cpp)
