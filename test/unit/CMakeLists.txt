find_package(GTest REQUIRED CONFIG)

# Each folder here holds the tests of one library.
file(GLOB Sources CONFIGURE_DEPENDS */*Test.cpp)
cudaclang_add_tool(cudaclang-unit-tests ${Sources}
  LINK cudaclangAnalysis cudaclangGenerator cudaclangHarness LLVM)
# GoogleTest's target would add flags, and then the precompiled header would
# not fit.
target_include_directories(cudaclang-unit-tests SYSTEM PRIVATE
  $<TARGET_PROPERTY:GTest::gtest,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(cudaclang-unit-tests PRIVATE
  $<TARGET_FILE:GTest::gtest_main> $<TARGET_FILE:GTest::gtest>)
set_target_properties(cudaclang-unit-tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
