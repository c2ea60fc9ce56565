// An index that wraps fails the guard.
// RUN: cudaclang-run %s --compare --device cpu

__global__ void fold(unsigned *out, const unsigned *a, unsigned n, unsigned up,
                     unsigned down) {
  for (unsigned k = 0; k < n; ++k)
    out[0] += a[(up + k) * 2 + down] * (k + 1);
}

// LAUNCH: grid: 1
// LAUNCH: block: 1
// LAUNCH: buffers:
// LAUNCH:   a: {type: uint32, shape: 256, random: [0, 1000]}
// LAUNCH: launches:
// LAUNCH:   - {name: plain, args: [a+255, a, 100, 0, 0], path: fast}
// LAUNCH:   - name: wrapped
// LAUNCH:     args: [a+20, a, 100, 1879048192, 536870912]
// LAUNCH:     path: original
