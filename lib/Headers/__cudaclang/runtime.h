//===- runtime.h - What every CUDA file includes without asking -----------===//
//
// As under nvcc, that is the toolkit's own cuda_runtime.h, so each call picks
// the overload that it would pick there. The functions that it declares and
// never defines are built into the compiler.
//
//===----------------------------------------------------------------------===//

#ifndef __CUDACLANG_RUNTIME_H
#define __CUDACLANG_RUNTIME_H

#pragma clang system_header

// Execution spaces take no part in overloading or in matching declarations.
// They are applied once the file has been parsed.
#pragma clang force_cuda_host_device begin

#include "qualifiers.h"

#include "builtins.h"

#include <math.h>
#include <new>
#include <stdlib.h>

#ifdef __CUDACLANG_LEGACY__
#define cudaDeviceProp __cudaclang_device_prop
#endif

// The toolkit declares <cmath>'s overloads again, in a way that only nvcc
// accepts. Send those declarations elsewhere.
namespace __cudaclang_std {
using namespace std;
} // namespace __cudaclang_std
#define std __cudaclang_std
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/math_functions.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#undef std

#define __STORAGE__ extern const __device__
#include <cuda_runtime.h>
#undef cudaDeviceProp

// The host's rsqrt, erfinv, min and the like, which the toolkit keeps for the
// stage at which nvcc hands a file to the host compiler.
#ifndef __CUDA_ARCH__
#pragma push_macro("__CUDACC__")
#undef __CUDACC__
#undef __MATH_FUNCTIONS_HPP__
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#define __CUDA_INTERNAL_COMPILATION__
#include <crt/math_functions.hpp>
#undef __func__
#undef __CUDA_INTERNAL_COMPILATION__
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#pragma pop_macro("__CUDACC__")
#endif

#include "legacy.h"

#endif // __CUDACLANG_RUNTIME_H
