; RUN: cudaclang-opt -mcpu=sm_90 -passes=cudaclang-widen-arithmetic %s -S | FileCheck %s
; RUN: cudaclang-run %s --compare --device cpu --passes=cudaclang-widen-arithmetic

; LAUNCH: grid: 4
; LAUNCH: block: 1024
; LAUNCH: buffers:
; LAUNCH:   data: {type: uint8, shape: [4096, 8], random: [0, 255]}
; LAUNCH: args: [data]

target triple = "nvptx64-nvidia-cuda"

; Each operation that looks at upper bits gets a product that overflowed.
; CHECK-LABEL: @mix
; CHECK:       [[PRODUCT:%.*]] = mul i32
; CHECK:       add i32 [[PRODUCT]], 200
; CHECK-NOT:   {{(shr|shl|div|rem|icmp [a-z]+|call) i8}}
; CHECK:       ret void
define ptx_kernel void @mix(ptr %data) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %p = getelementptr [1024 x [8 x i8]], ptr %data, i32 %block, i32 %thread
  %a = load i8, ptr %p
  %p1 = getelementptr i8, ptr %p, i32 1
  %b = load i8, ptr %p1
  %product = mul i8 %a, %b
  %x = add i8 %product, -56
  %amount = and i8 %product, 7

  %logical = lshr i8 %x, %amount
  store i8 %logical, ptr %p
  %arithmetic = ashr i8 %x, %amount
  store i8 %arithmetic, ptr %p1
  %left = shl i8 %x, %amount
  %p2 = getelementptr i8, ptr %p, i32 2
  store i8 %left, ptr %p2
  %quotient = sdiv i8 %x, -7
  %p3 = getelementptr i8, ptr %p, i32 3
  store i8 %quotient, ptr %p3
  %remainder = urem i8 %x, -100
  %p4 = getelementptr i8, ptr %p, i32 4
  store i8 %remainder, ptr %p4
  %least = call i8 @llvm.smin.i8(i8 %x, i8 %b)
  %p5 = getelementptr i8, ptr %p, i32 5
  store i8 %least, ptr %p5
  %below = icmp ult i8 %x, %a
  %less = icmp slt i8 %x, %a
  %first = select i1 %below, i8 1, i8 0
  %both = select i1 %less, i8 2, i8 %first
  %p6 = getelementptr i8, ptr %p, i32 6
  store i8 %both, ptr %p6
  ret void
}
