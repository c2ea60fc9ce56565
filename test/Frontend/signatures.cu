// RUN: cudaclang -arch=sm_90 -ptx %s -o %t.ptx --signatures=%t.json
// RUN: python3 %S/Inputs/signatures.py %t.json | FileCheck %s
// --match-full-lines

#include <cuda_fp16.h>
#include <stdint.h>

typedef float Real;
typedef const Real *__restrict Input;
enum class Mode : unsigned char { Fast, Exact };

// CHECK:      plain plain: void plain(float *out, const float *in, const unsigned long n, unsigned char mode, float **rows)
// CHECK-NEXT:   out @0 float * (pointer, 8) restrict
// CHECK-NEXT:   in @8 const float * (pointer, 8) const restrict
// CHECK-NEXT:   n @16 const unsigned long (unsigned, 8) const
// CHECK-NEXT:   mode @24 Mode (unsigned, 1)
// CHECK-NEXT:   rows @32 float ** (pointer, 8)
extern "C" __global__ void plain(Real *__restrict__ out, Input in,
                                 const uint64_t n, Mode mode,
                                 Real *__restrict__ *rows) {}

struct Shape {
  short rank;
  int extents[3];
};

struct Node : Shape {
  Node *next;
  const __half *__restrict__ values;
};

namespace graph {
template <class T> __global__ void visit(char, Node node, T scale) {}
} // namespace graph

// CHECK-NEXT: graph::visit<float4> _ZN5graph5visitI6float4EEvc4NodeT_: void visit(char, Node node, float4 scale)
// CHECK-NEXT:    @0 char (signed, 1)
// CHECK-NEXT:   node @8 Node (struct, 32)
// CHECK-NEXT:     rank @0 short (signed, 2)
// CHECK-NEXT:     extents @4 int[3] (array, 12)
// CHECK-NEXT:     next @16 Node * (pointer, 8)
// CHECK-NEXT:     values @24 const __half * (pointer, 8) const restrict
// CHECK-NEXT:   scale @48 float4 (struct, 16)
template __global__ void graph::visit(char, Node, float4);

// CHECK: nothing _Z7nothingv: void nothing(void)
// CHECK-NOT: {{.}}
__global__ void nothing() {}
__global__ void elsewhere(int);
