// The Euclidean distance from each query to each reference point.
#include "example.h"

__global__ void distances(const float *queries, const float *points,
                          float *table, int numQueries, int numPoints,
                          int dims) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  int q = blockIdx.y * blockDim.y + threadIdx.y;
  if (q < numQueries && p < numPoints) {
    float sum = 0;
    for (int d = 0; d < dims; d++) {
      float diff = queries[q * dims + d] - points[p * dims + d];
      sum += diff * diff;
    }
    table[q * numPoints + p] = sqrtf(sum);
  }
}

void run(int numQueries, int numPoints, int dims) {
  Array<float> queries = uniform<float>(numQueries * dims, -1, 1);
  Array<float> points = uniform<float>(numPoints * dims, -1, 1);
  Array<float> table(numQueries * numPoints);
  dim3 block(16, 16), grid(blocks(numPoints, 16), blocks(numQueries, 16));
  measure([&] {
    distances<<<grid, block>>>(queries.data(), points.data(), table.data(),
                               numQueries, numPoints, dims);
  });
  check(table, 1e-5, [&](size_t i) {
    double sum = 0;
    for (int d = 0; d < dims; d++)
      sum += std::pow(queries[i / numPoints * dims + d] -
                          points[i % numPoints * dims + d],
                      2);
    return std::sqrt(sum);
  });
}

int main() {
  run(37, 91, 3);
  run(256, 1000, 64);
  run(1501, 3001, 51);
  run(1024, 4096, 128);
  return pass();
}
