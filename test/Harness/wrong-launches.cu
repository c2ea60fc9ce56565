// A launch is checked against the signature before anything runs.
//
// RUN: rm -rf %t && not %run %s --out %t 2>&1 | FileCheck %s
// RUN: not ls %t/right/arg0.npy
// RUN: not %run %s --kernel sacle 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// clang-format off
// UNKNOWN: no kernel is named 'sacle'; the kernels are:
// UNKNOWN-NEXT: scale (entry _Z5scalePf5Rangeh)
// UNKNOWN-NEXT: bounded (entry bounded)

struct Range {
  int low, high;
};
__constant__ float factor;
__global__ void scale(float *x, Range r, unsigned char n) { x[0] = factor; }
extern "C" __global__ void __launch_bounds__(64) bounded() {}

// LAUNCH: kernel: scale
// LAUNCH: grid: 1
// LAUNCH: block: 1
// LAUNCH: buffers: {f: {type: float32, shape: 4}, d: {type: float64, shape: 4}}
// LAUNCH: args: [f, [0, 1], 2]
// LAUNCH: launches:
// LAUNCH: - {name: right}
// CHECK: PASS scale [right]

// LAUNCH: - {args: [f, 2]}
// CHECK: kernel 'scale': 2 values were given; there are 3 parameters:
// CHECK-NEXT: float * x
// CHECK-NEXT: Range r
// CHECK-NEXT: unsigned char n

// LAUNCH: - {args: [d, [0, 1], 2]}
// CHECK: kernel 'scale': argument 0 (x): a 'float *' takes a buffer of float32, not of float64

// LAUNCH: - {args: [7, [0, 1], 2]}
// CHECK: argument 0 (x): '7' is not a buffer; give f, d, a .npy file or null

// LAUNCH: - {args: [f, [0, 1], 256]}
// CHECK: argument 2 (n) of type 'unsigned char': 256 does not fit in uint8

// LAUNCH: - {args: [f, [0, 1.5], 2]}
// CHECK: argument 1 (r.high) of type 'int': '1.5' is not an integer

// LAUNCH: - {args: [f, {low: 0, top: 1}, 2]}
// CHECK: argument 1 (r): no field is named 'top'; there are 2 fields:

// LAUNCH: - {args: ['f[2:5]', [0, 1], 2]}
// CHECK: argument 0 (x): a slice is [first:last], within the buffer's 4 elements

// LAUNCH: - {block: [32, 33]}
// CHECK: kernel 'scale': a block of 1056 threads is impossible; it may have 1 to 1024

// LAUNCH: - {grid: [1, 65536]}
// CHECK: a grid of 65536 in y is impossible; it may be 1 to 65535

// LAUNCH: - {shared: 300000}
// CHECK: 300000 bytes of shared memory are impossible; a block may have 0 to 232448

// LAUNCH: - {kernel: bounded, args: [], block: 65}
// CHECK: kernel 'bounded': a block of 65 threads is impossible; its launch bounds allow 1 to 64

// LAUNCH: - {globals: {fatcor: 1}}
// CHECK: no variable is named 'fatcor'; the variables are factor

// LAUNCH: - {globals: {factor: 1.5}, expect: {f: {values: [1, 0, 0, 0], atol: 0.25}}}
// CHECK: 'f' is not as expected: element 0 is 1.5, not 1 (1 of 4 differ)

// LAUNCH: - {buffers: {f: {type: float32, shape: [99999, 99999]}}}
// CHECK: an array may hold at most 8 GiB
