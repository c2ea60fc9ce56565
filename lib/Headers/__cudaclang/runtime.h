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
// It needs these few constants; a program may use the others' names.
#define __MATH_CONSTANTS_H__
#define CUDART_PI M_PI
#define CUDART_THIRD (1.0 / 3)
#define CUDART_SQRT_HALF_HI M_SQRT1_2
#define CUDART_SQRT_HALF_LO (-4.8336466567264567e-17)
#include <crt/math_functions.hpp>
#undef CUDART_SQRT_HALF_LO
#undef CUDART_SQRT_HALF_HI
#undef CUDART_THIRD
#undef CUDART_PI
#undef __MATH_CONSTANTS_H__
#undef __func__
#undef __cuda_INT_MAX
#undef __CUDA_INTERNAL_COMPILATION__
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#pragma pop_macro("__CUDACC__")
#endif

#include "legacy.h"

#endif // __CUDACLANG_RUNTIME_H
