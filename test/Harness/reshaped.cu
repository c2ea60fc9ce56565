// A comparison runs every variant that may run; a plain run only one that pays.
//
// RUN: %run %s --compare | FileCheck %s --check-prefix=ALL
// RUN: %run %s | FileCheck %s --check-prefix=CHOSEN
// RUN: not %run %s --fast-paths=kernel 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %run %s --pack %t.pack && FileCheck %s --check-prefix=PACK < %t.pack

// clang-format off
// LAUNCH: block: 256
// LAUNCH: constants: [block]
// LAUNCH: buffers:
// LAUNCH:   x: {type: uint8, shape: 500003, ramp: [0, 1]}
// LAUNCH:   y: {type: uint8, shape: 500003}
// LAUNCH: launches:
// LAUNCH: - {name: small, grid: 4, args: [x, y, 1001], variants: [tile16x1v]}
// LAUNCH: - {name: large, grid: 1954, args: [x, y, 500003], expect: {y: {ramp: [255, -1]}}}
// LAUNCH: - {name: shifted, grid: 1, block: 1, args: [x, x+1, 9]}

// ALL: PASS invert [small] {{.*}}; reshaped as tile16x1v; same bits
// ALL: PASS invert [large] {{.*}}; reshaped as tile16x1v; same bits as unoptimised; as expected
// CHOSEN-NOT: reshaped
// CHOSEN: PASS invert [large] {{.*}}; reshaped as tile16x1v; as expected
// CHOSEN-NOT: reshaped
// NONE: the variants that may run are [], not [tile16x1v]
// PACK: "variants":{{.*}}"chosen":true,"entry":"{{[^"]*}}$tile16x1v"

__global__ void invert(const unsigned char *x, unsigned char *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = 255 - x[i];
}
