cudaclang_add_library(cudaclangFrontend
  Frontend.cpp
  HostBackend.cpp
  Invocation.cpp
  Signature.cpp
  LINK cudaclangSupport)

# Clang's driver finds its own headers, like stddef.h, from this path.
set_source_files_properties(Invocation.cpp PROPERTIES COMPILE_DEFINITIONS
  CUDACLANG_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++")

add_subdirectory(Dialect)
