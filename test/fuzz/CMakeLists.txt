# libFuzzer on the parsers that the harness has of its own. They are compiled
# again here, under the sanitizers, and only on request.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

set(Sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr
             -fno-sanitize-recover=all)
set(Parsers Array Binding Contents Document Interface Launch Npy Types)
list(TRANSFORM Parsers REPLACE .+ ${PROJECT_SOURCE_DIR}/lib/Harness/\\0.cpp)
add_library(cudaclangSanitizedHarness STATIC EXCLUDE_FROM_ALL ${Parsers})
# Once in the compilation database is enough for clang-tidy.
set_target_properties(cudaclangSanitizedHarness PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(cudaclangSanitizedHarness PUBLIC ${Sanitize} -O1 -UNDEBUG)
target_link_options(cudaclangSanitizedHarness PUBLIC ${Sanitize})
target_link_libraries(cudaclangSanitizedHarness PUBLIC cudaclangFlags LLVMSupport)

foreach(Parser IN ITEMS Launch Npy)
  string(TOLOWER fuzz-${Parser} Name)
  add_executable(${Name} EXCLUDE_FROM_ALL Fuzz${Parser}.cpp)
  target_link_libraries(${Name} PRIVATE cudaclangSanitizedHarness)
endforeach()
