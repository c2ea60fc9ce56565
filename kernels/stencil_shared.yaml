source: stencil_shared.cu
grid: [2, 2]
block: [16, 16]
buffers:
  in: {type: float32, shape: [19, 27], random: [0, 1]}
  out: {type: float32, shape: [19, 27]}
args: [in, out, 27, 19]
