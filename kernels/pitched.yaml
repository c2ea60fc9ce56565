source: pitched.cu
grid: 1
block: 128
buffers:
  in: {type: float32, shape: [71, 128], random: [0, 1]}
  out: {type: float32, shape: [71, 96]}
args: [in, 512, out, 384, 75, 71]
