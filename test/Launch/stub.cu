// The launch stub's rules, against a stand-in for the driver and the runtime.
// RUN: rm -rf %t && mkdir %t
// RUN: clang -shared -fPIC %S/Inputs/driver.c -o %t/libcuda.so.1 -Wl,-soname,libcuda.so.1
// RUN: cudaclang -arch=sm_90 -c %s -o %t/stub.o
// Another tool does the link, with no flag of ours.
// RUN: clang %t/stub.o %t/libcuda.so.1 -Wl,-rpath,%t -o %t/stub
// RUN: %t/stub | FileCheck %s
// RUN: env CUDACLANG_FAST_PATHS=kernel %t/stub | FileCheck %s --check-prefix=OFF
// RUN: env CUDACLANG_TRACE=1 %t/stub 2>&1 >/dev/null | FileCheck %s --check-prefix=TRACE

// OFF:       scale 65536 x 256
// OFF-NOT:   $
// TRACE:     cudaclang: scale$tile4x1v<<<(32768,1,1), (128,1,1)>>>
// TRACE:     cudaclang: scale<<<(4,1,1), (256,1,1)>>> as written: no variant suits this launch
// TRACE:     as written: the stream is being captured

extern "C" __global__ void scale(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = 2 * x[i];
}

extern "C" int Capturing, Carveout, ClusterWidth, Context, Multiprocessors;

static void launch(int blocks, int threads = 256, size_t shift = 1ul << 32,
                   size_t shared = 0) {
  auto *x = reinterpret_cast<float *>(1ul << 40);
  scale<<<blocks, threads, shared>>>(x + shift, x, blocks * threads);
}

int main() {
  const int many = 65536;
  // CHECK: scale$tile4x1v 32768 x 128
  launch(many);
  // CHECK-NEXT: scale 4 x 256
  launch(4);
  // Overlapping, then misaligned.
  // CHECK-NEXT: scale 65536 x 256
  // CHECK-NEXT: scale 65536 x 256
  launch(many, 256, 4);
  launch(many, 256, (1ul << 32) + 1);
  // Invalid launches have to fail as they are.
  // CHECK-NEXT: scale 65536 x 2048
  // CHECK-NEXT: scale 65536 x 256
  launch(many, 2048);
  launch(many, 256, 1ul << 32, 1 << 20);

  // CHECK-COUNT-3: scale 65536 x 256
  for (int *setting : {&Capturing, &Carveout, &ClusterWidth}) {
    int old = *setting;
    *setting = 1;
    launch(many);
    *setting = old;
  }

  // Nothing is remembered from one context to the next.
  // CHECK-NEXT: scale 65536 x 256
  // CHECK-NEXT: scale$tile4x1v 32768 x 128
  ++Context, Multiprocessors = 100000;
  launch(many);
  ++Context, Multiprocessors = 132;
  launch(many);
}
