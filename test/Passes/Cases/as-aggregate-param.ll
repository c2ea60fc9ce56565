; Expects no generic ld/st; 1 ld.global and 1 st.global. Legal because pointers
; in kernel parameters are global, the rule LLVM already applies to plain and
; byval parameters.

; RUN: %ptx %s && %accesses --count | %lines %s
; CHECK: as_aggregate_param: ld.global.32*1 st.global.32*1

; RUN: %vary %s
; LAUNCH: grid: 1
; LAUNCH: block: 64
; LAUNCH: buffers:
; LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
; LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
; LAUNCH: args: [[out, 50], [in, 50]]

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @as_aggregate_param({ ptr, i64 } %dst, { ptr, i64 } %src) {
entry:
  %t32 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = zext i32 %t32 to i64
  %len = extractvalue { ptr, i64 } %dst, 1
  %inside = icmp ult i64 %t, %len
  br i1 %inside, label %copy, label %done
copy:
  %d = extractvalue { ptr, i64 } %dst, 0
  %s = extractvalue { ptr, i64 } %src, 0
  %dp = getelementptr inbounds float, ptr %d, i64 %t
  %sp = getelementptr inbounds float, ptr %s, i64 %t
  %v = load float, ptr %sp, align 4
  store float %v, ptr %dp, align 4
  br label %done
done:
  ret void
}
