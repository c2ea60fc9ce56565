// Each atomic keeps its scope, order, signedness and address space.
//
// RUN: %object && %ptx | FileCheck %s

// CHECK-LABEL: .entry classic(
// CHECK:       atom.global.add.f32
// CHECK:       atom.global.sys.max.u32
// CHECK:       atom.global.sys.max.s32
// CHECK:       atom.global.cta.inc.u32
// CHECK:       atom.relaxed.sys.global.cas.b32
// CHECK:       atom.global.cta.add.v4.f32
// CHECK-NOT:   fence
extern "C" __global__ void classic(float *f, unsigned *u, int *i, float4 *v) {
  atomicAdd(f, 1);
  atomicMax_system(u, 2);
  atomicMax_system(i, 3);
  atomicInc_block(u, 4);
  atomicCAS_system(u, 5, 6);
  atomicAdd_block(v, {1, 2, 3, 4});
}

// CHECK-LABEL: .entry ordered(
// CHECK:       fence.sc.gpu
// CHECK:       atom.acquire.global.gpu.add.u32
// CHECK:       atom.release.global.cluster.add.f64
// CHECK:       ld.acquire.sys.global.b32
// CHECK:       st.release.cta.global.b32
// CHECK:       atom.acq_rel.gpu.global.cas.b32
// CHECK:       fence.sc.cta
extern "C" __global__ void ordered(int *i, double *d) {
  __nv_atomic_sub(i, 1, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_add(d, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_CLUSTER);
  int seen = __nv_atomic_load_n(i, __NV_ATOMIC_ACQUIRE);
  __nv_atomic_store(i, &seen, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
  __nv_atomic_compare_exchange_n(i, &seen, 2, false, __NV_ATOMIC_RELEASE,
                                 __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_thread_fence(__NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_BLOCK);
}
