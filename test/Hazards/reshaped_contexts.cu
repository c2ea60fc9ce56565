// Hazard: what a stub remembers outlives its context, or is shared by threads.
#include "reshaped.h"
#include <thread>

static void work(unsigned seed) {
  Words input = pattern(count, seed);
  unsigned *a = upload(input), *out = upload(Words(count));
  for (int round = 0; round < 50; ++round)
    triple<<<blocks, threads, 0, cudaStreamPerThread>>>(out, a, count);
  expect("tripled", out, tripled(input));
}

int main() {
  for (unsigned life = 0; life < 2; ++life) {
    std::thread first(work, 1), second(work, 2);
    work(3);
    first.join();
    second.join();
    CHECK(cudaDeviceReset());
  }
  return pass();
}
