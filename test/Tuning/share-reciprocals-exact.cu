// Awkward and random operands, in each width and signedness.
//
// RUN: cudaclang -arch=sm_90 -ptx --explain %s -o %t.ptx 2>&1 | FileCheck %s
// RUN: cudaclang-run %s --compare --device cpu
// CHECK-COUNT-4: repeated division by one value became multiplication

// clang-format off
// LAUNCH: grid: 1
// LAUNCH: block: 384
// LAUNCH: buffers:
// LAUNCH:   noise: {type: uint32, shape: 256, random: [0, 4294967295]}
// LAUNCH:   out: {type: uint64, shape: [384, 384, 2]}
// LAUNCH: args: [noise, out, 384]
// LAUNCH: launches:
// LAUNCH:   - {name: i32, kernel: "divide<int>"}
// LAUNCH:   - {name: u32, kernel: "divide<unsigned int>"}
// LAUNCH:   - {name: i64, kernel: "divide<long>"}
// LAUNCH:   - {name: u64, kernel: "divide<unsigned long>"}
// clang-format on

// Powers of two, their neighbours and negations; then noise of every length.
template <class T> __device__ T operand(const unsigned long *noise, int i) {
  if (i >= 256)
    return noise[i - 256] >> i % 64;
  unsigned long power = 1ul << i / 4;
  return i % 4 == 3 ? -power : power + i % 4 - 1;
}

template <class T>
__global__ void divide(const unsigned *words, unsigned long *out, int count) {
  auto *noise = reinterpret_cast<const unsigned long *>(words);
  T divisor = operand<T>(noise, threadIdx.x);
  T lowest = T(1ul << (8 * sizeof(T) - 1));
  for (int i = 0; i < count; ++i) {
    T dividend = operand<T>(noise, i);
    if (divisor == 0 || (dividend == lowest && divisor == T(-1)))
      continue;
    out[2 * (threadIdx.x * count + i)] = dividend / divisor;
    out[2 * (threadIdx.x * count + i) + 1] = dividend % divisor;
  }
}

template __global__ void divide<int>(const unsigned *, unsigned long *, int);
template __global__ void divide<unsigned>(const unsigned *, unsigned long *,
                                          int);
template __global__ void divide<long>(const unsigned *, unsigned long *, int);
template __global__ void divide<unsigned long>(const unsigned *,
                                               unsigned long *, int);
