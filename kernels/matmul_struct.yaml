source: matmul_struct.cu
grid: [2, 2]
block: [16, 16]
buffers:
  a: {type: float32, shape: 2304, random: [-1, 1]}
  b: {type: float32, shape: 2304, random: [-1, 1]}
  c: {type: float32, shape: 1024}
launches:
  - {name: odd, args: [[37, 19, a], [21, 37, b], [21, 19, c]]}
  - {name: even, args: [[72, 32, a], [32, 72, b], [32, 32, c]]}
