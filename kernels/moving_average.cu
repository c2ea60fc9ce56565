// An exponential moving average along each of many time series.
#include "example.h"

__global__ void smooth(const float *price, float *average, unsigned series,
                       unsigned days, float alpha) {
  unsigned s = blockIdx.x * blockDim.x + threadIdx.x;
  if (s >= series)
    return;
  average[s * days] = price[s * days];
  for (unsigned t = 1; t < days; t++)
    average[s * days + t] =
        alpha * price[s * days + t] + (1 - alpha) * average[s * days + t - 1];
}

void run(int series, int days) {
  Array<float> price = uniform<float>(series * days, 10, 20);
  Array<float> average(series * days);
  measure([&] {
    smooth<<<blocks(series, 128), 128>>>(price.data(), average.data(), series,
                                         days, 0.125f);
  });
  check(average, 1e-5, [&](size_t at) {
    double value = price[at - at % days];
    for (size_t i = at - at % days + 1; i <= at; i++)
      value += 0.125 * (price[i] - value);
    return value;
  });
}

int main() {
  run(51, 31);
  run(500, 2520);
  run(20001, 365);
  run(8192, 1024);
  return pass();
}
