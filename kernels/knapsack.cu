// The 0/1 knapsack problem: one launch for each item, one thread for each
// capacity.
#include "example.h"

__global__ void addItem(const int *before, int *after, const int *weight,
                        const int *worth, int item, int capacity) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c > capacity)
    return;
  if (c >= weight[item])
    after[c] = max(before[c], before[c - weight[item]] + worth[item]);
  else
    after[c] = before[c];
}

void run(int items, int capacity) {
  Array<int> weight = uniform<int>(items, 1, capacity / 3);
  Array<int> worth = uniform<int>(items, 1, 1000);
  Array<int> even(capacity + 1), odd(capacity + 1);
  Array<int> *table[] = {&even, &odd};
  measure([&] {
    even.zero();
    for (int item = 0; item < items; item++)
      addItem<<<blocks(capacity + 1, 256), 256>>>(
          table[item % 2]->data(), table[1 - item % 2]->data(), weight.data(),
          worth.data(), item, capacity);
  });
  std::vector<int> best(capacity + 1);
  for (int item = 0; item < items; item++)
    for (int c = capacity; c >= weight[item]; c--)
      best[c] = std::max(best[c], best[c - weight[item]] + worth[item]);
  check(*table[items % 2], 0, [&](size_t c) { return best[c]; });
}

int main() {
  run(21, 1000);
  run(20, 99999);
  run(15, 3000000);
  run(10, (1 << 23) - 1);
  return pass();
}
