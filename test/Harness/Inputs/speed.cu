// The launches that docs/harness.md times on the CPU.

// clang-format off
// LAUNCH: launches:
// LAUNCH: - name: add
// LAUNCH:   kernel: add
// LAUNCH:   grid: 65536
// LAUNCH:   block: 256
// LAUNCH:   buffers:
// LAUNCH:     a: {type: float32, shape: 16777216, random: [0, 1]}
// LAUNCH:     b: {type: float32, shape: 16777216, random: [0, 1]}
// LAUNCH:     c: {type: float32, shape: 16777216}
// LAUNCH:   args: [a, b, c, 16777216]
// LAUNCH: - name: multiply
// LAUNCH:   kernel: multiply
// LAUNCH:   grid: [16, 16]
// LAUNCH:   block: [16, 16]
// LAUNCH:   buffers:
// LAUNCH:     a: {type: float32, shape: [256, 256], fill: 2}
// LAUNCH:     c: {type: float32, shape: [256, 256]}
// LAUNCH:   args: [a, a, c, 256]
// LAUNCH:   expect: {c: {fill: 1024}}
// clang-format on

__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    c[i] = a[i] + b[i];
}

__global__ void multiply(const float *a, const float *b, float *c, int n) {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int base = 0; base < n; base += 16) {
    left[y][x] = a[row * n + base + x];
    right[y][x] = b[(base + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}
