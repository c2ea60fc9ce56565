find_program(CUDACLANG_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

cudaclang_add_subdirectories()

get_property(Tools GLOBAL PROPERTY CUDACLANG_TOOLS)
add_custom_target(check-cudaclang
  COMMAND ${CUDACLANG_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${Tools}
  COMMENT "Running the tests"
  USES_TERMINAL)
