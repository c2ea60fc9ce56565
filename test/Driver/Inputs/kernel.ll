target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @fill(ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %out, i32 %thread
  store i32 %thread, ptr %slot
  ret void
}
