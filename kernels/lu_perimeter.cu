// The perimeter step of blocked LU decomposition. Given a factored 16x16 tile
// in the corner, solve for the tiles to its right and below it.
#include "example.h"

constexpr int T = 16;

__global__ void perimeter(float *m, int n) {
  __shared__ float corner[T][T], right[T][T], below[T][T];
  int lane = threadIdx.x % T, first = (blockIdx.x + 1) * T;
  bool solvesRight = threadIdx.x < T;
  for (int i = 0; i < T; i++)
    if (solvesRight) {
      corner[i][lane] = m[i * n + lane];
      right[i][lane] = m[i * n + first + lane];
    } else {
      below[i][lane] = m[(first + i) * n + lane];
    }
  __syncthreads();

  for (int i = 0; i < T; i++)
    if (solvesRight) {
      for (int j = 0; j < i; j++)
        right[i][lane] -= corner[i][j] * right[j][lane];
    } else {
      for (int j = 0; j < i; j++)
        below[lane][i] -= below[lane][j] * corner[j][i];
      below[lane][i] /= corner[i][i];
    }
  __syncthreads();

  for (int i = 0; i < T; i++)
    if (solvesRight)
      m[i * n + first + lane] = right[i][lane];
    else
      m[(first + i) * n + lane] = below[i][lane];
}

void run(int tiles) {
  int n = tiles * T;
  std::vector<float> want = uniform<float>(n * n, -0.25f, 0.25f);
  for (int i = 0; i < T; i++)
    want[i * n + i] += 2;
  Array<float> start = want, m(n * n);
  measure([&] {
    m.copyFrom(start);
    perimeter<<<tiles - 1, 2 * T>>>(m.data(), n);
  });
  for (int k = T; k < n; k++)
    for (int i = 0; i < T; i++) {
      for (int j = 0; j < i; j++) {
        want[i * n + k] -= want[i * n + j] * want[j * n + k];
        want[k * n + i] -= want[k * n + j] * want[j * n + i];
      }
      want[k * n + i] /= want[i * n + i];
    }
  check(m, 1e-5, [&](size_t i) { return want[i]; });
}

int main() {
  for (int tiles : {3, 32, 129, 192})
    run(tiles);
  return pass();
}
