// nvcc's identity and version macros.
//
// RUN: %object 2>&1 | count 0

#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 12 ||                         \
    !defined(__CUDACC_VER_BUILD__)
#error "compiler version macros are missing"
#endif
