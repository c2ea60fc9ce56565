// What a kernel's attributes and variables become in PTX.
//
// RUN: %object && %ptx | FileCheck %s

// CHECK-DAG: .extern .shared .align 16 .b8 bytes[]
// CHECK-DAG: .attribute(.managed) .align 4 {{.*}} total = 3
__managed__ int total = 3;

// CHECK-LABEL: .entry declared(
// CHECK:       .reqnctapercluster 4, 1, 1
extern "C" __global__ __cluster_dims__(4) void declared();
extern "C" __global__ void declared() {
  extern __shared__ char bytes[];
  total = bytes[threadIdx.x];
}

// CHECK-LABEL: .entry sized_at_launch(
// CHECK:       .explicitcluster
// CHECK-NOT:   .reqnctapercluster
extern "C" __global__ void __cluster_dims__() sized_at_launch() {}

struct Counted {
  int value = 1;
  __device__ ~Counted() { value = 2; }
};

// Nothing constructs a shared object.
// CHECK-LABEL: .entry _Z9dependentILi2EEvPi(
// CHECK-DAG:   .maxnreg 32
// CHECK-DAG:   .reqnctapercluster 2, 2, 1
// CHECK-NOT:   st.shared
// CHECK:       ld.volatile.shared
// CHECK-NOT:   st.shared
template <int N>
__global__ void __maxnreg__(N * 16) __cluster_dims__(N, N) dependent(int *out) {
  __device__ __shared__ Counted cells[N];
  *out = *(volatile int *)&cells[threadIdx.x].value;
}
template __global__ void dependent<2>(int *);

// Only __constant__ asks for constant memory.
// CHECK-LABEL: .entry tables(
// CHECK:       ld.const
// CHECK-NOT:   ld.const
__constant__ int asked[] = {1, 2, 3};
__device__ const int plain[] = {4, 5, 9};
__device__ constexpr int known[] = {6, 2, 7};
extern "C" __global__ void tables(int *out, int i) {
  static const int local[] = {7, 8, 3};
  out[0] = asked[i];
  __syncthreads();
  out[1] = plain[i] + known[i] + local[i];
}
