// Dynamic parallelism, virtual functions, the device heap and printf.
// FLAGS: -rdc=true
#include "check.h"

struct Shape {
  virtual const char *name() const;
  __device__ virtual int area() const = 0;
  __host__ __device__ virtual ~Shape() {}
};
const char *Shape::name() const { return "shape"; }

struct Square : Shape {
  int side;
  __host__ __device__ Square(int side) : side(side) {}
  __device__ int area() const override;
};
__device__ int Square::area() const { return side * side; }

template <class T> __global__ void child(T *out, char step, int depth) {
  Shape *volatile shape = new Square(depth);
  atomicAdd(out, shape->area() + step);
  delete shape;
  if (depth > 1 && threadIdx.x == 0)
    child<<<1, 2>>>(out, step, depth - 1);
}

__global__ void finish(int *out) { out[1] = out[0]; }

__global__ void parent(int *out) {
  child<<<1, 2>>>(out, 1, 3);
  finish<<<1, 1, 0, cudaStreamTailLaunch>>>(out);
  if (cudaGetLastError() != cudaSuccess)
    printf("a launch from the device failed\n");
}

int main() {
  int *out = shared_array<int>(2);
  parent<<<1, 1>>>(out);
  EXPECT(finished() && out[1] == 2 * (10 + 5 + 2));
  Square square(2);
  Shape *volatile shape = &square;
  EXPECT(strcmp(shape->name(), "shape") == 0);
  return verdict();
}
