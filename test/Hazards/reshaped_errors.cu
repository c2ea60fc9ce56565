// Hazard: a variant succeeds where the kernel must fail, or choosing it disturbs
// the last error.
#include "reshaped.h"

int main() {
  Words input = pattern(count, 1), zeros(count);
  unsigned *a = upload(input), *out = upload(zeros);

  triple<<<count / 2048, opaque(2048)>>>(out, a, count);
  REQUIRE(cudaGetLastError() != cudaSuccess, "2048 threads were accepted");
  triple<<<blocks, threads, opaque(1 << 20)>>>(out, a, count);
  REQUIRE(cudaGetLastError() != cudaSuccess, "1 MiB shared was accepted");
  expect("rejected launches", out, zeros);

  // The first launch of a variant is also the one that asks most questions.
  cudaError_t pending = cudaSetDevice(-1);
  triple<<<blocks, threads>>>(out, a, count);
  REQUIRE(cudaGetLastError() == pending, "the pending error was lost");
  expect("launch with an error pending", out, tripled(input));

  // From now on the grid has to be a whole number of clusters.
  for (auto [attribute, size] :
       {std::pair{cudaFuncAttributeRequiredClusterWidth, 2},
        {cudaFuncAttributeRequiredClusterHeight, 1},
        {cudaFuncAttributeRequiredClusterDepth, 1}})
    CHECK(cudaFuncSetAttribute(opaque((const void *)triple), attribute, size));
  triple<<<blocks - 1, threads>>>(out, a, count);
  REQUIRE(cudaGetLastError() != cudaSuccess, "half a cluster was accepted");
  return pass();
}
