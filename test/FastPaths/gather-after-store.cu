// A gather that hits the loop's own output while it is peeling must not reach
// the aligned batches early.
// RUN: cudaclang-run %s --compare --device cpu

__global__ void chase(float *y, const float *x, const int *from, int n) {
  for (int j = 1; j < n; j++) {
    y[j] = 1;
    y[j] += x[from[j]];
  }
}

// LAUNCH: grid: 1
// LAUNCH: block: 1
// LAUNCH: buffers:
// LAUNCH:   y: {type: float32, shape: 200}
// LAUNCH:   from: {type: int32, shape: 200, ramp: [0, 1]}
// LAUNCH: args: [y, y, from, 150]
