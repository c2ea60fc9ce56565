set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS context GLOBAL)
find_package(Threads REQUIRED GLOBAL)

cudaclang_add_library(cudaclangHarnessCpu
  Block.cpp
  CheckAccesses.cpp
  Checks.cpp
  Cpu.cpp
  Grid.cpp
  Jit.cpp
  Library.cpp
  LowerArithmetic.cpp
  LowerAssembly.cpp
  LowerMemory.cpp
  LowerOperations.cpp
  Lowering.cpp
  Objects.cpp
  WaitingLoops.cpp
  Warp.cpp
  LINK cudaclangHarness Threads::Threads)

# Boost's target would add flags, and then the precompiled header would not fit.
target_include_directories(cudaclangHarnessCpu SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
target_link_libraries(cudaclangHarnessCpu INTERFACE $<LINK_ONLY:Boost::context>)
