// Softmax over each row of a matrix, a row for each thread.
#include "example.h"

__global__ void softmax(const float *logits, float *probs, int batch,
                        int classes) {
  int b = blockIdx.x * blockDim.x + threadIdx.x;
  if (b < batch) {
    float largest = -INFINITY;
    for (int c = 0; c < classes; c++)
      largest = fmaxf(largest, logits[b * classes + c]);
    float total = 0;
    for (int c = 0; c < classes; c++) {
      probs[b * classes + c] = expf(logits[b * classes + c] - largest);
      total += probs[b * classes + c];
    }
    for (int c = 0; c < classes; c++)
      probs[b * classes + c] /= total;
  }
}

void run(int batch, int classes) {
  Array<float> logits = uniform<float>(batch * classes, -8, 8);
  Array<float> probs(batch * classes);
  measure([&] {
    softmax<<<blocks(batch, 64), 64>>>(logits.data(), probs.data(), batch,
                                       classes);
  });
  check(probs, 1e-6, [&](size_t i) {
    double total = 0;
    for (int c = 0; c < classes; c++)
      total += std::exp(logits[i - i % classes + c] - logits[i]);
    return 1 / total;
  });
}

int main() {
  run(101, 11);
  run(256, 1000);
  run(50021, 101);
  run(16384, 512);
  return pass();
}
