// RUN: cudaclang -arch=sm_90 -ptx --fast-paths=off %s -o - | FileCheck %s

// The addresses are formed in the loop, and no pointer is advanced.
// CHECK-LABEL: .entry grid_stride
// CHECK:       [[LOOP:\$L__BB[0-9_]+]]:
// CHECK:       add.s64 [[ADDRESS:%rd[0-9]+]],
// CHECK:       ld.global{{.*}}[[ADDRESS]]
// CHECK-NOT:   add.s64 [[ADDRESS]],
// CHECK:       bra [[LOOP]]
extern "C" __global__ void grid_stride(const float *in, double *out, size_t n) {
  for (size_t i = threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = in[i];
}

// The index is extended before the branch and scaled on each side of it.
// CHECK-LABEL: .entry two_blocks
// CHECK-DAG:   mul.wide.s32 {{.*}}, 4;
// CHECK-DAG:   mul.wide.s32 {{.*}}, 8;
// CHECK:       ret;
extern "C" __global__ void two_blocks(const float *in, double *out, int i) {
  if (in[i] > 0)
    out[i] = 1;
}

// CHECK-LABEL: .entry dense_switch
// CHECK-NOT:   brx
// CHECK:       ret;
extern "C" __global__ void dense_switch(int *out, int n) {
  switch (n) {
  case 4:
    out[40] = 1;
  case 3:
    out[30] = 2;
  case 2:
    out[20] = 3;
  case 1:
    out[10] = 4;
  case 0:
    out[0] = 5;
  }
}
