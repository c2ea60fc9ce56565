; cudaclang-opt follows opt's conventions.

; RUN: rm -rf %t && mkdir %t
; RUN: cudaclang-opt -passes=verify %s -o %t/in.bc
; RUN: cudaclang-opt -mcpu=sm_90 -passes='cudaclang<O3;fast-paths=off>' -S < %t/in.bc | FileCheck %s
; RUN: cudaclang-opt -mcpu=sm_90 -passes='cgscc(inline),cudaclang-address-spaces,function(cudaclang-split-gep,dce)' -S %s \
; RUN:   | FileCheck %s
; CHECK: define {{.*}} @helper(
; CHECK: define {{.*}} @k(
; CHECK: store i32 1, ptr addrspace(1)
; CHECK: "target-cpu"="sm_90"

; RUN: cudaclang-opt -passes='cudaclang<O2;whole-program>' -S %s | FileCheck %s --check-prefix=WHOLE
; WHOLE-NOT: @helper
; WHOLE: @k(

; RUN: cudaclang-opt -disable-output -pass-remarks=cudaclang -print-after=cudaclang-split-gep -time-passes %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=INSTRUMENTS
; INSTRUMENTS: remark: {{.*}} 1 access uses the global space
; INSTRUMENTS: IR Dump After cudaclang::SplitGEPPass
; INSTRUMENTS: Pass execution timing report

; RUN: cudaclang-opt -O2 -disable-output -pass-remarks-output=%t/remarks.yaml %s
; RUN: FileCheck %s --check-prefix=YAML < %t/remarks.yaml
; YAML: Pass: cudaclang-address-spaces

; RUN: cudaclang-opt -print-pipeline-passes %s | FileCheck %s --check-prefix=ORDER
; ORDER: cudaclang-confine-noalias{{.*}}inline{{.*}}cudaclang-contract{{.*}}cudaclang-fast-paths{{.*}}cudaclang-split-gep

; RUN: cudaclang-opt -print-passes | FileCheck %s --check-prefix=NAMES
; NAMES: cudaclang-address-spaces

; A failure leaves the output as it was.
; RUN: echo old > %t/out
; RUN: not cudaclang-opt -passes=cudaclang-none %s -o %t/out 2>&1 | FileCheck %s --check-prefix=PASS
; PASS: error: unknown pass name 'cudaclang-none'
; RUN: not cudaclang-opt -passes='cudaclang<O9>' %s -o %t/out 2>&1 | FileCheck %s --check-prefix=LEVEL
; LEVEL: error: {{.*}}'cudaclang<O9>'
; RUN: not cudaclang-opt -O9 %s -o %t/out 2>&1 | FileCheck %s --check-prefix=SHORT
; SHORT: error: -O takes 0, 1, 2 or 3
; RUN: not cudaclang-opt -mcpu=sm_1 %s -o %t/out 2>&1 | FileCheck %s --check-prefix=ARCH
; ARCH: error: unknown GPU architecture 'sm_1'
; RUN: not cudaclang-opt %t/none.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=ABSENT
; ABSENT: error: {{.*}}none.ll{{.*}}: No such file
; RUN: head -c 200 %t/in.bc > %t/cut.bc
; RUN: not cudaclang-opt %t/cut.bc -o %t/out 2>&1 | FileCheck %s --check-prefix=CUT
; CUT: error: {{.*}}cut.bc: the bitcode is truncated
; RUN: echo 'define i32 @f() { %x = add i32 %x, 1 ret i32 %x }' > %t/invalid.ll
; RUN: not cudaclang-opt %t/invalid.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=INVALID
; INVALID: error: '{{.*}}invalid.ll' is not valid IR: Only PHI nodes may reference their own value
; RUN: grep -x old %t/out

; A byte-order mark and CRLF change nothing.
; RUN: cudaclang-opt -S < %s > %t/clean.ll
; RUN: (printf '\357\273\277'; sed 's/$/\r/' %s) | cudaclang-opt -S | cmp - %t/clean.ll

define void @helper(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define ptx_kernel void @k(ptr %p) {
  call void @helper(ptr %p)
  ret void
}
