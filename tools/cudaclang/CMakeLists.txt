cudaclang_add_tool(cudaclang main.cpp LINK cudaclangDriver)

# Loading Clang and LLVM as shared libraries takes as long as compiling a small
# kernel, so an optimised build takes what it calls from their archives.
string(COMPARE EQUAL "${CMAKE_BUILD_TYPE}" Release IsRelease)
option(CUDACLANG_STATIC_CLANG "Link Clang and LLVM into the compiler" ${IsRelease})
if(NOT CUDACLANG_STATIC_CLANG)
  target_link_libraries(cudaclang PRIVATE clang-cpp LLVM)
  return()
endif()

# The imported targets would bring the shared LLVM back, so the archives are
# named as files, after all of our libraries.
set(Names CodeGen Frontend Driver Options Serialization Parse Sema Analysis
    AnalysisLifetimeSafety ASTMatchers APINotes Edit Support AST Lex Basic)
list(TRANSFORM Names PREPEND clang)
set(Archives "")
foreach(Name IN LISTS Names LLVM_AVAILABLE_LIBS)
  if(EXISTS ${LLVM_LIBRARY_DIR}/lib${Name}.a)
    string(APPEND Archives " \"${LLVM_LIBRARY_DIR}/lib${Name}.a\"")
  endif()
endforeach()
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES
       " -Wl,--start-group${Archives} -Wl,--end-group -lz -lzstd")
target_link_options(cudaclang PRIVATE
  -no-pie -static-libstdc++ -static-libgcc LINKER:--gc-sections)
target_sources(cudaclang PRIVATE NoPolly.cpp)
