// By-value parameters stay out of local memory unless they are written.

// RUN: %ptx %s && %accesses | %lines %s

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: 32
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 64}
// LAUNCH:   in: {type: float32, shape: 64, random: [-1, 1]}
// LAUNCH: args: [out, {plane: [in, in, in, in, in, in], gain: [1, 2, 3, 4, 5, 6, 7, 8]}, 3]
// LAUNCH: launches:
// LAUNCH: - kernel: copied_twice
// LAUNCH: - kernel: captured
// LAUNCH: - kernel: field_written
// LAUNCH: - kernel: lent
// LAUNCH: - kernel: written

struct Plan {
  float *plane[6];
  float gain[48];
  __device__ float at(int k) const { return gain[k]; }
};

static __device__ float inner(Plan p, int k) {
  return p.at(k) * p.plane[k % 6][0];
}
static __device__ float outer(Plan p, int k) {
  return inner(p, k) + p.gain[3] + inner(p, k + 1);
}

// CHECK-DAG: copied_twice: ld.global.32 st.global.32
extern "C" __global__ void copied_twice(float *out, Plan p, int k) {
  out[threadIdx.x] = outer(p, k + threadIdx.x);
}

// CHECK-DAG: part_copied: ld.global.32 st.global.32
struct Job {
  double scale;
  Plan plan;
};
extern "C" __global__ void part_copied(float *out, Job job, int k) {
  out[threadIdx.x] = inner(job.plan, k) * job.scale;
}

// CHECK-DAG: captured: st.global.32
extern "C" __global__ void captured(float *out, Plan p, int k) {
  auto scaled = [=](int i) { out[i] = p.gain[i] * k; };
  scaled(threadIdx.x);
}

// CHECK-DAG: field_written: ld.global.32 st.global.32
extern "C" __global__ void field_written(float *out, Plan p, int k) {
  p.plane[1] += k;
  p.gain[2] = k * 5;
  out[threadIdx.x] = p.gain[threadIdx.x] + *p.plane[threadIdx.x % 6];
}

// CHECK-DAG: iterated: st.global.32
extern "C" __global__ void iterated(float *out, Plan p, int k) {
  float sum = 0;
  for (const float *gain = p.gain; gain != p.gain + k; ++gain)
    sum += *gain;
  out[threadIdx.x] = sum;
}

// CHECK-DAG: either: st.global.32
extern "C" __global__ void either(float *out, Plan p, Plan q, int k) {
  const Plan &chosen = k ? p : q;
  out[threadIdx.x] = chosen.gain[threadIdx.x];
}

// CHECK-DAG: lent: st.global.32
static __device__ __noinline__ float borrow(const Plan &p, int k) {
  return p.gain[k];
}
extern "C" __global__ void lent(float *out, Plan p, int k) {
  out[threadIdx.x] = borrow(p, k);
}

// CHECK-DAG: written: {{.*}} .local
static __device__ float clobber(Plan p, int k) {
  p.gain[k] = 0;
  return p.gain[threadIdx.x];
}
extern "C" __global__ void written(float *out, Plan p, int k) {
  out[threadIdx.x] = clobber(p, k) + p.gain[k];
}

// An integer parameter that is an address is a global one.
// CHECK-DAG: integer: st.global.32
extern "C" __global__ void integer(unsigned long long address, int offset) {
  ((float *)(address + offset))[threadIdx.x] = 1;
}

// Declined: a pointer that is only read through may be to constant memory,
// since another kernel keeps such an address.
// CHECK-DAG: only_read: ld.32 ld.global.64 st.global.32
__device__ const float *source;
__constant__ float table[64];
extern "C" __global__ void publish() { source = table; }
extern "C" __global__ void only_read(float *out) {
  out[threadIdx.x] = source[threadIdx.x];
}

// CHECK-DAG: assumed: ld.global.32 ld.global.64 st.global.32
extern "C" __global__ void assumed(float *out) {
  const float *p = source;
  __builtin_assume(__isGlobal(p));
  out[threadIdx.x] = p[threadIdx.x];
}
