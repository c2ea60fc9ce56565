//===- builtins.h - What nvcc knows without a declaration -----------------===//
//
// The functions without a body become instructions when IR is made. IR has no
// signedness or pointee types, so each gets them as a constant argument.
//
//===----------------------------------------------------------------------===//

#ifndef __CUDACLANG_BUILTINS_H
#define __CUDACLANG_BUILTINS_H

namespace __cudaclang {

template <class _T> struct __same {
  typedef _T __type;
};

/// The encoding of ScalarType in the compiler.
template <class _T> struct __scalar {
  enum {
    __code = sizeof(_T) * 4 + (__is_floating_point(_T) ? 2 : __is_signed(_T))
  };
};

template <class _T, bool = __is_class(_T)> struct __texel {
  enum { __element = __scalar<_T>::__code, __size = sizeof(_T) };
};
template <class _T> struct __texel<_T, true> {
  enum { __element = __scalar<__typeof__(_T::x)>::__code, __size = sizeof(_T) };
};

/// The compiler sets the values when it instantiates this.
template <class _T> struct __lambda {
  enum { __device = 0, __host_device = 0, __preserved_return = 0 };
};

template <class _T> struct __list {
  typedef _T __type[];
};

/// Initialises the start of a variable-length array.
template <class _T> void __assign(_T &__to, const _T &__from) { __to = __from; }
template <class _T, __SIZE_TYPE__ _N>
void __assign(_T (&__to)[_N], const _T (&__from)[_N]) {
  for (__SIZE_TYPE__ __i = 0; __i < _N; ++__i)
    __assign(__to[__i], __from[__i]);
}
template <class _T, __SIZE_TYPE__ _N>
void __fill(_T *__array, const _T (&__values)[_N]) {
  __assign(*reinterpret_cast<_T(*)[_N]>(__array), __values);
}

} // namespace __cudaclang

#define __nv_is_extended_device_lambda_closure_type(...)                       \
  (::__cudaclang::__lambda<__VA_ARGS__>::__device != 0)
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  (::__cudaclang::__lambda<__VA_ARGS__>::__host_device != 0)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)         \
  (::__cudaclang::__lambda<__VA_ARGS__>::__preserved_return != 0)

// __builtin_assume ignores a condition that might have side effects.
#define __CUDACLANG_PREDICATE(__name)                                          \
  static __inline__ __device__ __attribute__((__const__)) unsigned __name(     \
      const void *);
__CUDACLANG_PREDICATE(__isGlobal)
__CUDACLANG_PREDICATE(__isShared)
__CUDACLANG_PREDICATE(__isConstant)
__CUDACLANG_PREDICATE(__isLocal)
#undef __CUDACLANG_PREDICATE

extern "C" {
__device__ unsigned __match32_any_sync(unsigned, unsigned);
__device__ unsigned __match64_any_sync(unsigned, unsigned long long);
__device__ unsigned __match32_all_sync(unsigned, unsigned, int *);
__device__ unsigned __match64_all_sync(unsigned, unsigned long long, int *);
}

template <class... _Arguments>
__device__ void __cudaclang_texture(const char *, int, int, _Arguments...);
#define __nv_tex_surf_handler(__operation, __data, ...)                        \
  ::__cudaclang_texture(                                                       \
      __operation, __cudaclang::__texel<__typeof__(*(__data))>::__element,     \
      __cudaclang::__texel<__typeof__(*(__data))>::__size, __data,             \
      __VA_ARGS__)

// Each ends with an order, a scope (4 is the system) and the type's code.
#define __CUDACLANG_ATOMIC(__result, __name, ...)                              \
  template <class _T>                                                          \
  __device__ __result __nv_atomic_##__name(                                    \
      __VA_ARGS__, int __order, int __scope = 4,                               \
      int = __cudaclang::__scalar<_T>::__code);
#define __CUDACLANG_VALUE typename __cudaclang::__same<_T>::__type
#define __CUDACLANG_UPDATE(__name)                                             \
  __CUDACLANG_ATOMIC(_T, fetch_##__name, volatile _T *, __CUDACLANG_VALUE)     \
  __CUDACLANG_ATOMIC(void, __name, volatile _T *, __CUDACLANG_VALUE)

__CUDACLANG_UPDATE(add)
__CUDACLANG_UPDATE(sub)
__CUDACLANG_UPDATE(min)
__CUDACLANG_UPDATE(max)
__CUDACLANG_UPDATE(and)
__CUDACLANG_UPDATE(or)
__CUDACLANG_UPDATE(xor)
__CUDACLANG_ATOMIC(void, load, const volatile _T *, void *)
__CUDACLANG_ATOMIC(_T, load_n, const volatile _T *)
__CUDACLANG_ATOMIC(void, store, volatile _T *, const void *)
__CUDACLANG_ATOMIC(void, store_n, volatile _T *, __CUDACLANG_VALUE)
__CUDACLANG_ATOMIC(void, exchange, volatile _T *, const void *, void *)
__CUDACLANG_ATOMIC(_T, exchange_n, volatile _T *, __CUDACLANG_VALUE)
__CUDACLANG_ATOMIC(bool, compare_exchange, volatile _T *, void *, const void *,
                   bool __weak, int __order_on_success)
__CUDACLANG_ATOMIC(bool, compare_exchange_n, volatile _T *, void *,
                   __CUDACLANG_VALUE, bool __weak, int __order_on_success)
__device__ void __nv_atomic_thread_fence(int __order, int __scope = 4);

#undef __CUDACLANG_UPDATE
#undef __CUDACLANG_VALUE
#undef __CUDACLANG_ATOMIC

#endif // __CUDACLANG_BUILTINS_H
