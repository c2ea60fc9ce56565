source: heat3d.cu
grid: [1, 2]
block: [32, 4]
buffers:
  u: {type: float64, shape: 10240, random: [0, 1]}
  next: {type: float64, shape: 10240}
launches:
  - {name: odd, args: [u, next, 17, 7, 13, 0.1]}
  - {name: even, args: [u, next, 32, 8, 40, 0.1]}
