// The assignment step of k-means.
#include "example.h"

__global__ void assign(const float *points, const float *centroids, int *label,
                       float *distance, int n, int k, int dims) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  distance[i] = INFINITY;
  for (int c = 0; c < k; c++) {
    float d2 = 0;
    for (int d = 0; d < dims; d++) {
      float delta = points[i * dims + d] - centroids[c * dims + d];
      d2 += delta * delta;
    }
    if (d2 < distance[i]) {
      distance[i] = d2;
      label[i] = c;
    }
  }
}

void run(int n, int k, int dims) {
  Array<float> points = uniform<float>(n * dims, 0, 1);
  Array<float> centroids = uniform<float>(k * dims, 0, 1), distance(n);
  Array<int> label(n);
  measure([&] {
    assign<<<blocks(n, 256), 256>>>(points.data(), centroids.data(),
                                    label.data(), distance.data(), n, k, dims);
  });
  auto between = [&](size_t i, int c) {
    double sum = 0;
    for (int d = 0; d < dims; d++)
      sum += std::pow(points[i * dims + d] - centroids[c * dims + d], 2);
    return sum;
  };
  check(distance, 1e-5, [&](size_t i) {
    double least = INFINITY;
    for (int c = 0; c < k; c++)
      least = std::min(least, between(i, c));
    return least;
  });
  // Near ties may fall either way, so a label is judged by its distance.
  label.download();
  check(distance, 1e-5, [&](size_t i) { return between(i, label[i]); });
}

int main() {
  run(151, 3, 5);
  run(10000, 10, 64);
  run(300007, 21, 13);
  run(1 << 18, 32, 32);
  return pass();
}
