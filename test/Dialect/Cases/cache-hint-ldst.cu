// The cache-hint accessors __stcs, __stcg, __stwb, __ldca and __ldlu.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK-DAG: ld.global.ca.f32
// CHECK-DAG: ld.global.lu.f32
// CHECK-DAG: st.global.cs.f32
// CHECK-DAG: st.global.cg.v4.s32
// CHECK-DAG: st.global.wb.f32

__global__ void k(float *p, int4 *q) {
  __stcs(p, __ldca(p + 1) + __ldlu(p + 2));
  __stcg(q, q[1]);
  __stwb(p + 3, 1.f);
}
