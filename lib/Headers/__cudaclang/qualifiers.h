//===- qualifiers.h - CUDA's qualifiers as attributes that we know --------===//

#ifndef __CUDACLANG_QUALIFIERS_H
#define __CUDACLANG_QUALIFIERS_H

// The toolkit defines these macros once, for nvcc. Let it, then replace them.
#define __NV_NO_HOST_COMPILER_CHECK 1
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_defines.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

#undef __host__
#undef __device__
#undef __shared__
#undef __managed__
#define __host__ __attribute__((__cudaclang_host))
#define __device__ __attribute__((__cudaclang_device))
#define __shared__ __attribute__((__cudaclang_shared))
#define __managed__ __attribute__((__cudaclang_managed))

#undef __device_builtin__
#undef __cudart_builtin__
#undef __inline_hint__
#undef __local_maxnreg__
#undef __nv_pure__
#define __device_builtin__
#define __cudart_builtin__
#define __inline_hint__
#define __local_maxnreg__(__count)
#define __nv_pure__ __attribute__((__pure__))

// Each annotation names the attribute that the kernel gets in the IR.
#undef __maxnreg__
#undef __cluster_dims__
#undef __block_size__
#define __maxnreg__(...) __attribute__((annotate("nvvm.maxnreg", __VA_ARGS__)))
#define __cluster_dims__(...)                                                  \
  __attribute__((annotate("nvvm.cluster_dim", ##__VA_ARGS__)))
#define __block_size__(...) __cudaclang_block_size(__VA_ARGS__, (1, 1, 1), )
#define __cudaclang_list(...) __VA_ARGS__
#define __cudaclang_block_size(__block, __cluster, ...)                        \
  __attribute__((annotate("nvvm.reqntid", __cudaclang_list __block),           \
                 annotate("nvvm.cluster_dim", __cudaclang_list __cluster),     \
                 annotate("nvvm.blocksareclusters")))

#endif // __CUDACLANG_QUALIFIERS_H
