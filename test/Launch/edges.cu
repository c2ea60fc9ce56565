// Tiles cover the interior, where clamps, wraps and bounds checks do nothing,
// and the rim runs the general code.
// RUN: cudaclang-run %s --compare --device cpu

#define PIXEL                                                                  \
  int x = blockIdx.x * blockDim.x + threadIdx.x;                               \
  int y = blockIdx.y * blockDim.y + threadIdx.y;                               \
  if (x >= w || y >= h)                                                        \
  return

__global__ void clamped(float *out, const float *in, int w, int h) {
  PIXEL;
  out[y * w + x] = in[y * w + max(x - 1, 0)] + in[y * w + min(x + 1, w - 1)] +
                   in[max(y - 1, 0) * w + x] + in[min(y + 1, h - 1) * w + x];
}

__global__ void periodic(float *out, const float *in, int w, int h) {
  PIXEL;
  out[y * w + x] = in[y * w + (x + 1) % w] - in[(y - 1 + h) % h * w + x];
}

__global__ void checked(float *out, const float *in, const float *mask, int w,
                        int h, int r) {
  PIXEL;
  float sum = 0;
  for (int dy = -r; dy <= r; ++dy)
    for (int dx = -r; dx <= r; ++dx)
      if (x + dx >= 0 && x + dx < w && y + dy >= 0 && y + dy < h)
        sum +=
            in[(y + dy) * w + x + dx] * mask[(dy + r) * (2 * r + 1) + dx + r];
  out[y * w + x] = sum;
}

// Written with x down the columns, so warps are turned to lie along the rows.
__global__ void turned(float *out, const float *in, int w, int h) {
  PIXEL;
  out[x * h + y] = 2 * in[x * h + y];
}

// LAUNCH: grid: [3, 4]
// LAUNCH: block: [16, 8]
// LAUNCH: buffers:
// LAUNCH:   a: {type: float32, shape: 1600, random: [-1, 1]}
// LAUNCH:   b: {type: float32, shape: 1600}
// LAUNCH: launches:
// LAUNCH:   - {name: even, kernel: clamped, args: [b, a, 44, 30], variants: [tile4x1v, tile1x4]}
// LAUNCH:   - {name: odd, kernel: clamped, args: [b, a, 43, 29], variants: [tile1x4]}
// LAUNCH:   - {name: one-row, kernel: clamped, args: [b, a, 43, 1], variants: [tile1x4]}
// LAUNCH:   - {name: wraps, kernel: periodic, args: [b, a, 43, 29], variants: [tile1x4]}
// LAUNCH:   - {name: radius, kernel: checked, args: [b, a, a, 43, 29, 2], variants: [tile1x4]}
// LAUNCH:   - {name: no-interior, kernel: checked, args: [b, a, a, 9, 7, 5], variants: [tile1x4]}
// LAUNCH:   - {name: swapped, kernel: turned, args: [b, a, 43, 29], variants: [tile1x4]}
