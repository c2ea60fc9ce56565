// Hazard: launches by address break facts taken from the only direct launch.
#include "check.h"

static __global__ void fold(unsigned *out, const unsigned *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k)
    out[i * n + n / 2] += a[i * n + k] * (k + 1);
}

int main() {
  const int rows = 128;
  Words input = pattern(rows * 32, 1), want = pattern(rows * 32, 2);
  unsigned *a = upload(input), *out = upload(want);
  fold<<<2, 64>>>(out, a, 32);
  foldOnHost(want.data(), input.data(), rows, 32);
  expect("direct launch", out, want);

  // From here on: in place, with another row length and other block sizes.
  int n = 9;
  auto verify = [&](const char *what) {
    foldOnHost(want.data(), want.data(), rows, n);
    expect(what, out, want);
  };
  // A hidden fourth parameter would be read from the word of ones.
  unsigned long long ones = ~0ull;
  void *args[] = {&out, &out, &n, &ones};
  CHECK(cudaLaunchKernel((const void *)fold, 4, 32, args, 0, nullptr));
  verify("cudaLaunchKernel");

  CHECK(cudaLaunchCooperativeKernel((const void *)fold, 1, 128, args, 0,
                                    nullptr));
  verify("cudaLaunchCooperativeKernel");

  cudaLaunchConfig_t config = {};
  config.gridDim = 8;
  config.blockDim = 16;
  CHECK(cudaLaunchKernelEx(&config, fold, out, out, n));
  verify("cudaLaunchKernelEx");

  auto *kernel = opaque(&fold);
  kernel<<<16, 8>>>(out, out, n);
  verify("function pointer");
  CHECK(cudaFree(a));
  CHECK(cudaFree(out));
  return pass();
}
