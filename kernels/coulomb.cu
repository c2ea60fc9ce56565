// The electrostatic potential at probe points, summed directly over all atoms.
#include "example.h"

__global__ void potential(const float *x, const float *y, const float *z,
                          const float *charge, int atoms, const float *probes,
                          float *phi, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  phi[i] = 0;
  for (int a = 0; a < atoms; a++) {
    float dx = probes[3 * i] - x[a];
    float dy = probes[3 * i + 1] - y[a];
    float dz = probes[3 * i + 2] - z[a];
    phi[i] += charge[a] * rsqrtf(dx * dx + dy * dy + dz * dz);
  }
}

void run(int n, int atoms) {
  Array<float> x = uniform<float>(atoms, 0, 1), y = uniform<float>(atoms, 0, 1);
  Array<float> z = uniform<float>(atoms, 0, 1),
               charge = uniform<float>(atoms, -1, 1);
  Array<float> probes = uniform<float>(3 * n, 2, 3), phi(n);
  measure([&] {
    potential<<<blocks(n, 256), 256>>>(x.data(), y.data(), z.data(),
                                       charge.data(), atoms, probes.data(),
                                       phi.data(), n);
  });
  check(phi, 1e-4, [&](size_t i) {
    double sum = 0;
    for (int a = 0; a < atoms; a++)
      sum +=
          charge[a] / std::hypot(probes[3 * i] - x[a], probes[3 * i + 1] - y[a],
                                 probes[3 * i + 2] - z[a]);
    return sum;
  });
}

int main() {
  run(125, 57);
  run(4096, 2000);
  run(250047, 1001);
  run(1 << 18, 1024);
  return pass();
}
