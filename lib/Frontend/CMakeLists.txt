cudaclang_add_library(cudaclangFrontend
  DescribeKernels.cpp
  Execute.cpp
  Frontend.cpp
  HeaderCache/Layer.cpp
  HeaderCache/LayerChain.cpp
  HeaderCache/Lookups.cpp
  HeaderCache/Preamble.cpp
  HeaderCache/Precompile.cpp
  HeaderCache/Printer.cpp
  HeaderCache/Store.cpp
  HostBackend.cpp
  Invocation.cpp
  KernelSymbols.cpp
  MarkRestrict.cpp
  Signature.cpp
  SkipDeviceBodies.cpp
  LINK cudaclangSupport)

# Clang's driver finds its own headers, like stddef.h, from this path.
set_source_files_properties(Invocation.cpp PROPERTIES COMPILE_DEFINITIONS
  CUDACLANG_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++")

add_subdirectory(Dialect)
