add_custom_command(OUTPUT Options.inc
  COMMAND llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/Options.td -o Options.inc
  DEPENDS Options.td VERBATIM)

cudaclang_add_library(cudaclangDriver
  Architectures.cpp
  ArgumentText.cpp
  CommandLine.cpp
  Commands.cpp
  Depfile.cpp
  DeviceUnit.cpp
  Driver.cpp
  Gpus.cpp
  HostObject.cpp
  HostRuntime.cpp
  Information.cpp
  JobGraph.cpp
  Link.cpp
  Options.inc
  Plan.cpp
  Preprocess.cpp
  PtxasReport.cpp
  Settings.cpp
  Workspace.cpp
  LINK cudaclangFrontend cudaclangTransforms)
target_include_directories(cudaclangDriver PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(Information.cpp PROPERTIES COMPILE_DEFINITIONS
  CUDACLANG_VERSION="${PROJECT_VERSION}")
add_dependencies(cudaclangDriver cudaclangBitcode)
