source: lu_perimeter.cu
grid: 2
block: 32
buffers:
  m: {type: float32, shape: [48, 48], random: [1, 2]}
args: [m, 48]
