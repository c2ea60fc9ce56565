cudaclang_add_library(cudaclangGenerator
  Expressions.cpp
  Generator.cpp
  Idioms.cpp
  KernelWriter.cpp
  Launches.cpp
  Statements.cpp)
