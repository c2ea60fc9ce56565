// The bytes that each way of indexing can reach.
// RUN: cudaclang -arch=sm_90 -ptx %s -o %t.ptx --explain 2>&1 | FileCheck %s

// CHECK-LABEL: kernel triangular
// CHECK-DAG:   writes bytes [0, 4*n) of 'out'
// CHECK-DAG:   reads bytes [0, 4*n*n) of 'a'
__global__ void triangular(float *out, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int j = i; j < n; ++j)
    out[i] += a[i * n + j];
}

// CHECK-LABEL: kernel gridStride
// CHECK-DAG:   writes bytes [0, 8*n) of 'out'
// CHECK-DAG:   reads bytes [0, 4*n) of 'in'
__global__ void gridStride(double *out, const float *in, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x)
    out[i] = in[i];
}

// CHECK-LABEL: kernel pitched
// CHECK:       reads bytes [0, {{.*}}pitch{{.*}} - pitch + 4*width) of 'in'
__global__ void pitched(float *sums, const char *in, size_t pitch,
                        unsigned width, unsigned height) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < width)
    for (unsigned y = 0; y < height; ++y)
      sums[x] += reinterpret_cast<const float *>(in + y * pitch)[x];
}

// CHECK-LABEL: kernel clamped
// CHECK:       reads bytes [{{.*}}, 4*n) of 'in'
__global__ void clamped(float *out, const float *in, int n, int radius) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int k = -radius; k <= radius; ++k)
      out[i] += in[min(max(i + k, 0), n - 1)];
}

// Quotient and remainder cancel.
// CHECK-LABEL: kernel decomposed
// CHECK:       writes bytes [0, 4*total) of 'out'
__global__ void decomposed(float *out, const float *in, int total, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < total)
    for (int k = 0; k < width; ++k)
      out[i / width * width + i % width] += in[i / width * width + k];
}

struct Vectors {
  int n;
  float *out;
  const float *in;
};
__device__ float weights[256];

// CHECK-LABEL: kernel members
// CHECK:       'v@8' does not overlap {{'v@16' or 'weights'|'weights' or 'v@16'}}
__global__ void members(Vectors v) {
  for (int k = 0; k < v.n; ++k)
    v.out[threadIdx.x] += v.in[k] * weights[k];
}
