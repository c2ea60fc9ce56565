//===- omp.h - GCC's OpenMP header, where Clang has none ------------------===//
//
// GCC's folder cannot go on the search path: its other headers stand in for
// Clang's own.
//
//===----------------------------------------------------------------------===//

#ifdef __CUDACLANG_GCC_OMP_H
#include __CUDACLANG_GCC_OMP_H
#else
#error "omp.h comes with GCC or with LLVM's OpenMP library; neither was found"
#endif
