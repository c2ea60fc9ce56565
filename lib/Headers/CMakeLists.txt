# The headers for users' code. The tools find them at ../lib/cudaclang/include
# from where they are, in the build tree and once installed.
set(Headers
  cutil.h
  __cudaclang/builtins.h
  __cudaclang/legacy.h
  __cudaclang/qualifiers.h
  __cudaclang/runtime.h)

foreach(Header IN LISTS Headers)
  configure_file(${Header} ${PROJECT_BINARY_DIR}/lib/cudaclang/include/${Header}
                 COPYONLY)
endforeach()
