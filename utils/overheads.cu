// Measures what fast paths cost where they gain nothing. Build it once for each
// level and compare:
//   cudaclang -O3 -arch=native --fast-paths=LEVEL utils/overheads.cu \
//     -Xlinker --wrap=cudaLaunchKernel
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

static bool dropLaunches;

extern "C" cudaError_t __real_cudaLaunchKernel(const void *, dim3, dim3,
                                               void **, size_t, cudaStream_t);
extern "C" cudaError_t __wrap_cudaLaunchKernel(const void *kernel, dim3 grid,
                                               dim3 block, void **arguments,
                                               size_t shared,
                                               cudaStream_t stream) {
  return dropLaunches ? cudaSuccess
                      : __real_cudaLaunchKernel(kernel, grid, block, arguments,
                                                shared, stream);
}

__global__ void matvec(float *y, const float *a, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int j = 0; j < n; j++)
      y[i] += a[i * n + j] * x[j];
}

__global__ void product(float *c, const float *a, const float *b, int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n)
    for (int k = 0; k < n; k++)
      c[i * n + j] += a[i * n + k] * b[k * n + j];
}

__global__ void add(float *c, const float *a, const float *b, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    c[i] = a[i] + b[i];
}

template <class Launch> void timeKernel(const char *name, Launch launch) {
  cudaEvent_t begin, end;
  cudaEventCreate(&begin);
  cudaEventCreate(&end);
  std::vector<float> times(15);
  for (float &time : times) {
    cudaEventRecord(begin);
    launch();
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&time, begin, end);
  }
  std::sort(times.begin(), times.end());
  printf("failed guard, %s: %.1f us\n", name, 1e3 * times[times.size() / 2]);
}

template <class Launch> void timeStub(const char *name, Launch launch) {
  const int calls = 200000;
  launch();
  dropLaunches = true;
  auto begin = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call)
    launch();
  std::chrono::duration<double, std::nano> time =
      std::chrono::steady_clock::now() - begin;
  dropLaunches = false;
  printf("stub, %s: %.0f ns\n", name, time.count() / calls);
}

int main(int argc, char **) {
  // Unknown to the compiler, so that there are no launch-site constants.
  const int n = 1024 * argc, count = 16 * n * n;
  float *a, *b, *c;
  for (float **buffer : {&a, &b, &c}) {
    cudaMalloc(buffer, (count + 1) * sizeof(float));
    cudaMemset(*buffer, 0, (count + 1) * sizeof(float));
  }
  dim3 grid(n / 16, n / 16), block(16, 16);
  timeKernel("matvec", [&] { matvec<<<n / 256, 256>>>(a + 8, a, b, n); });
  timeKernel("product", [&] { product<<<grid, block>>>(a + 8, a, b, n); });
  timeKernel("add", [&] { add<<<1024, 256>>>(a + 1, a, b, count); });

  timeStub("variant", [&] { product<<<grid, block>>>(c, a, b, n); });
  timeStub("original", [&] { add<<<4, 256>>>(c, a, b, n); });
  return cudaDeviceSynchronize() != cudaSuccess;
}
