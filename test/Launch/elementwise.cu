// Threads with one element each are merged, and their accesses with them.
// RUN: rm -rf %t && mkdir %t && cudaclang -arch=sm_90 -c %s -o %t/k.o --keep --keep-dir %t
// RUN: FileCheck %s < %t/elementwise.ptx
// RUN: cudaclang-run %s --compare --device cpu

// CHECK-LABEL: .entry invert$tile16x1v(
// CHECK:       ld.global{{.*}}.v4.b32
// CHECK:       st.global.v4.b32
extern "C" __global__ void invert(unsigned char *out, const unsigned char *in,
                                  int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 255 - in[i];
}

// CHECK-LABEL: .entry strided$tile4x1v(
// CHECK:       st.global.v4.b32
extern "C" __global__ void strided(float *y, const float *x, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x)
    y[i] += x[i] > 0 ? x[i] : blockDim.x + gridDim.x;
}

// Its loads may not be aligned, so a tile's points lie a block apart.
// CHECK-LABEL: .entry biased$tile4x1(
extern "C" __global__ void biased(float *y, const float *bias, int n, int m) {
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i < n && y[i] < 0)
    y[i] += bias[i + m];
}

// LAUNCH: grid: 21
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   a: {type: uint8, shape: 1400, random: [0, 256]}
// LAUNCH:   b: {type: uint8, shape: 1400}
// LAUNCH:   x: {type: float32, shape: 5000, random: [-1, 1]}
// LAUNCH:   y: {type: float32, shape: 5000, random: [-1, 1]}
// LAUNCH: launches:
// LAUNCH:   - {name: ragged, kernel: invert, args: [b, a, 1301], variants: [tile16x1v]}
// LAUNCH:   - {name: in-place, kernel: invert, args: [a, a, 1400], variants: [tile16x1v]}
// LAUNCH:   - {name: misaligned, kernel: invert, args: [b, a+1, 1301], variants: []}
// LAUNCH:   - {name: duplicates, kernel: invert, block: [64, 2], args: [b, a, 1301], variants: []}
// LAUNCH:   - {name: turns, kernel: strided, args: [y, x, 4999], variants: [tile4x1v]}
// LAUNCH:   - {name: carried, kernel: strided, grid: 1, block: 1, args: [y+4, y, 99], variants: []}
// LAUNCH:   - {name: spaced, kernel: biased, args: [y, x, 1301, 7], variants: [tile4x1]}
// LAUNCH:   - {name: narrow-blocks, kernel: biased, block: 32, args: [y, x, 1301, 7], variants: []}
