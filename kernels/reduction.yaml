source: reduction.cu
grid: 2
block: 256
buffers:
  in: {type: float32, shape: 301, fill: 1}
  sums: {type: float32, shape: 2}
args: [in, sums, 301]
expect:
  sums: {values: [256, 45]}
