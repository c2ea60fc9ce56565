source: matmul_accumulate.cu
grid: [1, 2]
block: [32, 8]
buffers:
  a: {type: float32, shape: 1152, random: [-1, 1]}
  b: {type: float32, shape: 2304, random: [-1, 1]}
  c: {type: float32, shape: 512, random: [-1, 1]}
launches:
  - {name: odd, args: [13, 37, 29, a, b, c]}
  - {name: even, args: [16, 72, 32, a, b, c]}
