// One explicit step of the heat equation on a three-dimensional grid.
#include "example.h"

#define AT(i, j, k) (((k) * ny + (j)) * nx + (i))

__global__ void diffuse(const double *u, double *next, int nx, int ny, int nz,
                        double alpha) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < 1 || j < 1 || i >= nx - 1 || j >= ny - 1)
    return;
  for (int k = 1; k < nz - 1; k++)
    next[AT(i, j, k)] =
        u[AT(i, j, k)] +
        alpha * (u[AT(i - 1, j, k)] + u[AT(i + 1, j, k)] + u[AT(i, j - 1, k)] +
                 u[AT(i, j + 1, k)] + u[AT(i, j, k - 1)] + u[AT(i, j, k + 1)] -
                 6 * u[AT(i, j, k)]);
}

void run(int nx, int ny, int nz) {
  Array<double> u = uniform<double>(nx * ny * nz, 0, 1), next(nx * ny * nz);
  dim3 block(32, 4), grid(blocks(nx, 32), blocks(ny, 4));
  measure([&] {
    diffuse<<<grid, block>>>(u.data(), next.data(), nx, ny, nz, 0.1);
  });
  check(next, 1e-12, [&](int at) {
    int i = at % nx, j = at / nx % ny, k = at / nx / ny;
    if (!i || !j || !k || i == nx - 1 || j == ny - 1 || k == nz - 1)
      return 0.0;
    double value = u[at];
    for (int step : {1, nx, nx * ny})
      value += 0.1 * (u[at - step] - 2 * u[at] + u[at + step]);
    return value;
  });
}

int main() {
  run(17, 15, 13);
  run(64, 64, 64);
  run(201, 199, 151);
  run(256, 256, 128);
  return pass();
}
