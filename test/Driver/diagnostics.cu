// Both sides and each architecture meet the same fault; it is shown once.
//
// DEFINE: %{two} = cudaclang -c %s -o k.o -gencode arch=compute_80,code=sm_80 \
// DEFINE:   -gencode arch=compute_90,code=sm_90
//
// RUN: %fresh && %{two} 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %{two} -w 2>&1 | count 0
// RUN: cp k.o good.o
// RUN: not %{two} -Werror all-warnings -MD 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ERROR --implicit-check-not=error:
// RUN: cmp k.o good.o && not ls k.d && %no-strays

// CHECK: diagnostics.cu:[[@LINE+2]]:2: warning: everywhere
// ERROR: diagnostics.cu:[[@LINE+1]]:2: error: everywhere
#warning everywhere

#ifndef __CUDA_ARCH__
// CHECK: diagnostics.cu:[[@LINE+1]]:2: warning: host only
#warning host only
#endif
