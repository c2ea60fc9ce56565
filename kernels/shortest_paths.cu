// One min-plus squaring of a distance table, as in all-pairs shortest paths.
#include "example.h"

__global__ void relax(const int *distance, int *shorter, int n) {
  int to = blockIdx.x * blockDim.x + threadIdx.x;
  int from = blockIdx.y * blockDim.y + threadIdx.y;
  if (from >= n || to >= n)
    return;
  int best = distance[from * n + to];
  for (int via = 0; via < n; via++)
    best = min(best, distance[from * n + via] + distance[via * n + to]);
  shorter[from * n + to] = best;
}

void run(int n) {
  Array<int> distance = uniform<int>(n * n, 1, 10000), shorter(n * n);
  dim3 block(32, 32), grid(blocks(n, 32), blocks(n, 32));
  measure([&] { relax<<<grid, block>>>(distance.data(), shorter.data(), n); });
  check(shorter, 0, [&](size_t i) {
    int best = distance[i];
    for (int via = 0; via < n; via++)
      best =
          std::min(best, distance[i / n * n + via] + distance[via * n + i % n]);
    return best;
  });
}

int main() {
  for (int n : {51, 400, 1201, 1536})
    run(n);
  return pass();
}
