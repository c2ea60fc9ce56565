// Both sides of a guard run, and a wrong compiler is found out.
//
// RUN: %run %s --compare | FileCheck %s
// RUN: %run %s --vary --launch apart | FileCheck %s --check-prefix=VARIED
// RUN: not %run %s --vary --launch apart --force-guards
// RUN: not %run %s --compare --force-guards 2>&1 | FileCheck %s --check-prefix=FORCED
// RUN: not %run %s --compare --wrong-address-space 2>&1 | FileCheck %s --check-prefix=SPACE
// RUN: not %run %s --fast-paths=off 2>&1 | FileCheck %s --check-prefix=OFF

// clang-format off
// LAUNCH: grid: 1
// LAUNCH: block: 1
// LAUNCH: buffers:
// LAUNCH:   a: {type: float32, shape: 256, random: [-1, 1]}
// LAUNCH:   b: {type: float32, shape: 256, random: [-1, 1]}
// LAUNCH: launches:
// LAUNCH: - {name: apart, args: [a, b, 128], path: fast}
// LAUNCH: - {name: inside, args: [a+7, a, 128], path: original}

// CHECK: PASS sum [apart] {{.*}}; fast path;{{.*}} same bits as unoptimised
// CHECK: PASS sum [inside] {{.*}}; original path;{{.*}} same bits as unoptimised

// VARIED: PASS sum [apart, misaligned] {{.*}}; fast path
// VARIED: PASS sum [apart, argument 0 (out) is argument 1 (in)] {{.*}}; original path
// VARIED: PASS sum [apart, argument 0 (out) overlaps argument 1 (in)] {{.*}}; original path

// FORCED: PASS sum [apart]
// FORCED: launch 'inside': kernel 'sum': {{.*(differ in 'a'|ld.global.nc)}}

// SPACE: launch 'apart': {{.*}} wrong address space: shared write
// SPACE-NEXT: the unoptimised kernel runs without a fault, so this is a bug in cudaclang

// OFF: launch 'apart': kernel 'sum': no fast path ran

__global__ void sum(float *out, const float *in, int n) {
  for (int k = 0; k < n; ++k)
    out[threadIdx.x] += in[k] * in[k];
}
