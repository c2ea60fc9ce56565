// Unrolled subscripts become one base register and immediates.

// RUN: %ptx %s && %accesses --bases=ld.shared | FileCheck %s
// RUN: %vary %s

// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: shared: 2048
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, 5]
// LAUNCH: launches:
// LAUNCH: - kernel: padded
// LAUNCH: - kernel: swizzled
// LAUNCH: - kernel: swizzled_whole
// LAUNCH: - kernel: pitched
// LAUNCH: - kernel: conditional
// LAUNCH: - kernel: mirrored
// LAUNCH: - kernel: ring

#include "../Inputs/kernel.h"

extern __shared__ float tile[];

// CHECK-DAG: padded: {{.*}} bases=1
KERNEL(padded) {
  stage(tile, in);
  float sum = 0;
#pragma unroll
  for (unsigned k = 0; k < 3; ++k) {
    unsigned i = T + 64 * k;
    sum += tile[i + (i >> 5)];
  }
  out[T] = sum;
}

// CHECK-DAG: swizzled: {{.*}} bases=1
KERNEL(swizzled) {
  stage(tile, in);
  float sum = 0;
#pragma unroll
  for (unsigned k = 0; k < 4; ++k) {
    unsigned row = n + 4 * k;
    sum += tile[row * 8 + ((T & 7) ^ (row & 3))];
  }
  out[T] = sum;
}

// CHECK-DAG: swizzled_whole: {{.*}} bases=1
KERNEL(swizzled_whole) {
  stage(tile, in);
  float sum = 0;
#pragma unroll
  for (unsigned k = 0; k < 3; ++k)
    sum += tile[(T + n + 32 * k) ^ (T >> 2 & 15)];
  out[T] = sum;
}

// One base for each row.
// CHECK-DAG: pitched: {{.*}} bases=3
KERNEL(pitched) {
  stage(tile, in);
  unsigned pitch = n + 8, x = T % 8 + 1, y = T / 8;
  float sum = 0;
#pragma unroll
  for (unsigned i = 0; i < 3; ++i)
#pragma unroll
    for (unsigned j = 0; j < 3; ++j)
      sum += tile[(y + i) * pitch + x + j - 1];
  out[T] = sum;
}

// No access always runs, and where one does not, its index wraps.
// CHECK-DAG: conditional: {{.*}} bases=1
KERNEL(conditional) {
  stage(tile, in);
  unsigned x = T - n;
  float sum = 0;
#pragma unroll
  for (unsigned j = 0; j < 4; ++j)
    if (x + j < 40)
      sum += tile[x + j];
  out[T] = sum;
}

// CHECK-DAG: mirrored: {{.*}} bases=1
KERNEL(mirrored) {
  stage(tile, in);
  float sum = 0;
#pragma unroll
  for (size_t j = 0; j < 4; ++j)
    sum += tile[255 - (T + n + 3 * j)];
  out[T] = sum;
}

// Declined: this index wraps within the array.
// CHECK-DAG: ring: {{.*}} bases=4
KERNEL(ring) {
  stage(tile, in);
  float sum = 0;
#pragma unroll
  for (int j = 0; j < 4; ++j)
    sum += tile[(unsigned char)(T + 40 * n + j)];
  out[T] = sum;
}
