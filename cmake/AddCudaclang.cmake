# How libraries and tools are declared. All of them share one set of compiler
# flags, so that they can share one precompiled header.

add_library(cudaclangFlags INTERFACE)
target_include_directories(cudaclangFlags INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_include_directories(cudaclangFlags SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(cudaclangFlags INTERFACE
  $<BUILD_INTERFACE:-Wall -Wextra -Wno-unused-parameter -fno-exceptions
                    -fvisibility-inlines-hidden -fno-semantic-interposition>
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
# libstdc++ 12's own std::stable_sort calls a function that it deprecates.
target_compile_options(cudaclangFlags INTERFACE
  $<BUILD_INTERFACE:-Wno-deprecated-declarations>)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(cudaclangPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(cudaclangPrecompiled PRIVATE cudaclangFlags)
target_precompile_headers(cudaclangPrecompiled PRIVATE
  ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h)

# cudaclang_configure_target(<target> [libraries...])
function(cudaclang_configure_target Target)
  target_link_libraries(${Target} PUBLIC cudaclangFlags ${ARGN})
  target_precompile_headers(${Target} REUSE_FROM cudaclangPrecompiled)
endfunction()

# cudaclang_add_library(<name> <sources...> [LINK <libraries...>])
#
# A library does not name LLVM: each tool decides how it gets LLVM, and the pass
# plugin takes it from the program that loads it.
function(cudaclang_add_library Name)
  cmake_parse_arguments(Arg "" "" "LINK" ${ARGN})
  add_library(${Name} STATIC ${Arg_UNPARSED_ARGUMENTS})
  cudaclang_configure_target(${Name} ${Arg_LINK})
endfunction()

# cudaclang_add_tool(<name> <sources...> [LINK <libraries...>])
function(cudaclang_add_tool Name)
  cmake_parse_arguments(Arg "" "" "LINK" ${ARGN})
  add_executable(${Name} ${Arg_UNPARSED_ARGUMENTS})
  cudaclang_configure_target(${Name} ${Arg_LINK})
  # CMake would pick -fPIE, which cannot use a header precompiled with -fPIC.
  set_target_properties(${Name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${Name} PRIVATE -fPIC)
  set_property(GLOBAL APPEND PROPERTY CUDACLANG_TOOLS ${Name})
endfunction()

# Adds each folder here that has a CMakeLists.txt.
function(cudaclang_add_subdirectories)
  file(GLOB Lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(List IN LISTS Lists)
    cmake_path(GET List PARENT_PATH Folder)
    add_subdirectory(${Folder})
  endforeach()
endfunction()

# cudaclang_add_bitcode(<name> <source>)
#
# Compiles code that the driver links into users' host objects to
# lib/cudaclang/<name>.bc. It may use the C library, but not the C++ one.
function(cudaclang_add_bitcode Name Source)
  set(Output ${PROJECT_BINARY_DIR}/lib/cudaclang/${Name}.bc)
  set(Flags -std=c++17 -O2 -fPIC -fno-exceptions -fno-rtti -fno-threadsafe-statics
            -Wall -I${PROJECT_SOURCE_DIR}/include)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cudaclang)
  add_custom_command(OUTPUT ${Output}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ ${Flags} -emit-llvm -c -o ${Output}
            -MD -MF ${Name}.d ${CMAKE_CURRENT_SOURCE_DIR}/${Source}
    DEPENDS ${Source} DEPFILE ${CMAKE_CURRENT_BINARY_DIR}/${Name}.d VERBATIM)
  add_custom_target(cudaclang-bitcode-${Name} DEPENDS ${Output})
  add_dependencies(cudaclangBitcode cudaclang-bitcode-${Name})
endfunction()
add_custom_target(cudaclangBitcode)
