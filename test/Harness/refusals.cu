// What the CPU cannot run is named before anything runs, and does not stop
// other kernels in the file.
//
// DEFINE: %{launch} = %run %s --grid 1 --block 32 --arg null --kernel
// RUN: not %{launch} assembly 2>&1 | FileCheck %s --check-prefix=ASM
// RUN: not %{launch} tensor 2>&1 | FileCheck %s --check-prefix=TENSOR
// RUN: not %{launch} texture 2>&1 | FileCheck %s --check-prefix=TEXTURE
// RUN: not %{launch} heap 2>&1 | FileCheck %s --check-prefix=HEAP
// RUN: %{launch} opaque | FileCheck %s --check-prefix=OPAQUE

// clang-format off
// ASM: refusals.cu:[[#@LINE+2]]:{{.*}} the CPU back end cannot run inline PTX ("mov.u32 $0, %smid;"), which 'assembly' uses
__global__ void assembly(int *out) {
  asm("mov.u32 %0, %%smid;" : "=r"(*out));
}

// TENSOR: cannot run tensor cores (llvm.nvvm.wmma.
__global__ void tensor(float *out) {
  float tile[8] = {};
  __hmma_m16n16k16_st_c_f32(out, tile, 16, 0);
}

// TEXTURE: cannot run textures
__global__ void texture(float *out) { *out = tex1Dfetch<float>(7, 0); }

// HEAP: cannot run the external function 'malloc'
__global__ void heap(void **out) { *out = malloc(4); }

// OPAQUE: 42
// OPAQUE: PASS opaque
#include <cstdio>
__global__ void opaque(int *) {
  int n = 42;
  asm volatile("" : "+r"(n) : : "memory");
  printf("%d\n", n);
}
