# What `cmake --install` installs, and the Debian package of the same. The tree
# has the layout of the build tree, so tools find their files alike in both.

include(CMakePackageConfigHelpers)

get_property(Tools GLOBAL PROPERTY CUDACLANG_TOOLS)
install(TARGETS ${Tools} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
if(TARGET CudaclangProbe)
  install(TARGETS CudaclangProbe LIBRARY DESTINATION lib)
endif()
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cudaclang DESTINATION lib)
install(DIRECTORY docs/ DESTINATION share/doc/cudaclang/docs)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/cudaclang OPTIONAL)
install(DIRECTORY kernels DESTINATION share/doc/cudaclang)

# The passes, for other compilers to link.
foreach(Name Flags Support Analysis Transforms)
  set_target_properties(cudaclang${Name} PROPERTIES EXPORT_NAME ${Name})
  install(TARGETS cudaclang${Name} EXPORT cudaclangTargets
          ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
endforeach()
install(DIRECTORY include/cudaclang/Analysis include/cudaclang/Support
                  include/cudaclang/Transforms DESTINATION include/cudaclang)
install(EXPORT cudaclangTargets NAMESPACE cudaclang:: DESTINATION lib/cmake/cudaclang)
configure_file(cmake/cudaclangConfig.cmake.in package/cudaclangConfig.cmake @ONLY)
write_basic_package_version_file(package/cudaclangConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION lib/cmake/cudaclang)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cudaclang maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
# dpkg-shlibdeps finds the shared libraries; the rest are Clang's own headers
# and the host compiler.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${LLVM_VERSION_MAJOR}-dev, g++")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "nvidia-cuda-toolkit (>= 12) | cuda-toolkit, llvm-${LLVM_VERSION_MAJOR}-dev")
include(CPack)
