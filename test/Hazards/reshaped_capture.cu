// Hazard: a graph records a variant, whose parameters and geometry are not those
// that the program goes on to inspect and update.
#include "reshaped.h"

int main() {
  Words input = pattern(count, 1);
  unsigned *a = upload(input), *out = upload(Words(count));
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  triple<<<blocks, threads, 0, stream>>>(out, a, count);
  expect("before capture", out, tripled(input));

  cudaGraph_t graph;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  triple<<<blocks, threads, 0, stream>>>(out, a, count);
  CHECK(cudaStreamEndCapture(stream, &graph));
  cudaGraphNode_t node;
  size_t nodes = 1;
  CHECK(cudaGraphGetNodes(graph, &node, &nodes));
  cudaKernelNodeParams recorded;
  CHECK(cudaGraphKernelNodeGetParams(node, &recorded));
  REQUIRE(recorded.func == (void *)triple, "another kernel was recorded");
  REQUIRE(recorded.gridDim.x == blocks && recorded.blockDim.x == threads,
          "another geometry was recorded");
  return pass();
}
