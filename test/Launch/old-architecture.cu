// Variants use only what their architecture has.
// RUN: cudaclang -arch=sm_75 -c %kernels/matvec.cu -o %t.o --explain 2>&1 | FileCheck %s
// CHECK: launch variant $deep
