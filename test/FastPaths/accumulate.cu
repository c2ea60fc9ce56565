// A sum in memory stays in a register once the arrays are known to be apart.
// RUN: cudaclang -arch=sm_90 -ptx %s -o %t.ptx --explain 2>&1 | FileCheck %s --check-prefix=EXPLAIN
// RUN: FileCheck %s < %t.ptx
// RUN: cudaclang -arch=sm_90 -ptx %s -o - --fast-paths=off | FileCheck %s --check-prefix=OFF
// RUN: cudaclang-run %s --compare --device cpu

// EXPLAIN-DAG: done: fast path, taken when a check at launch finds that 'y' does not overlap 'a' or 'x'
// EXPLAIN-DAG: note: writes bytes [0, 4*rows) of 'y'
// EXPLAIN-DAG: note: reads bytes [0, 4*rows*cols) of 'a'
// EXPLAIN-DAG: done: an element of 'y' stays in a register

// One entry with the same parameters, which 1,024 threads can still launch.
// CHECK:     .entry matvec(
// CHECK:     matvec_param_4{{$}}
// CHECK:     .maxntid 1024
// CHECK:     ld.global.nc.v4
// CHECK-NOT: st.global
// CHECK:     ld.global.nc.v4
// CHECK-NOT: .entry

// OFF-NOT: ld.global.nc
// OFF-NOT: .maxntid
extern "C" __global__ void matvec(int rows, int cols, const float *a,
                                  const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows)
    for (int j = 0; j < cols; j++)
      y[i] += a[i * cols + j] * x[j];
}

// LAUNCH: grid: 2
// LAUNCH: block: 32
// LAUNCH: buffers:
// LAUNCH:   a: {type: float32, shape: 9000, random: [-1, 1]}
// LAUNCH:   x: {type: float32, shape: 200, random: [-1, 1]}
// LAUNCH:   y: {type: float32, shape: 64, random: [-1, 1]}
// LAUNCH: launches:
// LAUNCH:   - {name: even, args: [40, 100, a, x, y], path: fast}
// LAUNCH:   - {name: odd-pitch, args: [40, 131, a, x, y], path: fast}
// LAUNCH:   - {name: misaligned, args: [40, 100, a+1, x+3, y], path: fast}
// LAUNCH:   - {name: inputs-equal, args: [40, 100, a, a, y], path: fast}
// The idle threads of the last block must not make neighbours overlap.
// LAUNCH:   - {name: adjacent, args: [40, 100, a, x, a+4000], path: fast}
// LAUNCH:   - {name: last-word, args: [1, 100, a, x, a+99], path: original}
// LAUNCH:   - {name: first-word, args: [1, 100, a, x, x], path: original}
// LAUNCH:   - {name: empty, args: [40, 0, null, null, null]}
