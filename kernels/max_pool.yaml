source: max_pool.cu
grid: 2
block: 64
buffers:
  in: {type: float32, shape: 4096, random: [-1, 1]}
  out: {type: float32, shape: 1024}
launches:
  - {name: odd, args: [in, out, 5, 27, 29, 3]}
  - {name: even, args: [in, out, 4, 32, 32, 2]}
