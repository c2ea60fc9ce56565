// RUN: %fresh
// RUN: cudaclang -arch=sm_90 -ptx %s --explain --signatures=k.json -o with.ptx 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=SIGNATURES < k.json
// RUN: cudaclang -arch=sm_90 -ptx %s -o without.ptx 2>&1 | count 0
// RUN: cmp with.ptx without.ptx
// RUN: cudaclang -arch=sm_90 -ptx %s -lineinfo -o - | grep -F .loc

// CHECK: kernel idle() at {{.*}}explain.cu:[[@LINE+1]]
__global__ void idle() {}

// CHECK: kernel accumulate(float*, float const*, int) at {{.*}}:[[@LINE+2]]
// CHECK: explain.cu:{{[0-9]+}}: done:
__global__ void accumulate(float *Sums, const float *Terms, int N) {
  int Row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int I = 0; I < N; ++I)
    Sums[Row] += Terms[Row * N + I];
}

// SIGNATURES: "_Z10accumulatePfPKfi"
