// Inline PTX as nvcc reads it.
//
// RUN: %object && %ptx | FileCheck %s
// RUN: not %ptx -DVARIABLE 2>&1 | FileCheck %s --check-prefix=VARIABLE

#define READ(name) asm volatile("mov.u32 %0, %" #name ";" : "=r"(value))

struct Reader {
  __device__ unsigned read() {
    unsigned value;
    READ(smid);
    asm volatile("mov.u32 %0, %%warpid; // %nsmid" : "=r"(value));
    asm volatile(R"(mov.u32 %0, %pm0;)" : "=r"(value)::"memory");
    asm volatile("// %verbatim %%twice");
    return value;
  }
};

// CHECK-LABEL: .entry registers(
// CHECK:       mov.u32 %r{{[0-9]+}}, %smid;
// CHECK:       %warpid; // %nsmid
// CHECK:       %pm0;
// CHECK:       // %verbatim %%twice
extern "C" __global__ void registers(unsigned *out) { *out = Reader().read(); }

template <bool Up> struct Rounding {
  static constexpr const char text[] = {'.', 'r', Up ? 'p' : 'm', 0};
};
constexpr char single[] = "f32";

template <bool Up> __device__ float square(float x) {
  asm("mul%1.%2 %0, %0, %0;" : "+f"(x) : "C"(Rounding<Up>::text), "C"(single));
  return x;
}

// CHECK-LABEL: .entry texts(
// CHECK:       mul.rp.f32
// CHECK:       mul.rm.f32
extern "C" __global__ void texts(float *x, const char *text) {
  *x = square<false>(square<true>(*x));
#ifdef VARIABLE
  // VARIABLE: error: {{.*}}must be a constant array of char
  asm volatile("%0" ::"C"(text));
#endif
}

// The toolkit writes these in PTX; the optimiser gets to see through them.
// CHECK-LABEL: .entry raised(
// CHECK-NOT:   inline asm
// CHECK-DAG:   ld.global.nc
// CHECK-DAG:   activemask.b32
// CHECK-DAG:   shfl.sync.down.b32
// CHECK-DAG:   dp4a.s32.s32
// CHECK-DAG:   shf.r.clamp.b32
// CHECK-NOT:   inline asm
extern "C" __global__ void raised(double *x, int *y, const char4 *z) {
  *x = __shfl_down_sync(__activemask(), *x, 1);
  *y = __dp4a(y[1], y[2], (int)__funnelshift_rc(y[3], y[4], __ldg(z).y));
}
