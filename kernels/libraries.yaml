source: libraries.cu
kernel: square
grid: 1
block: 256
buffers:
  x: {type: float32, values: [1, -2, 3]}
args: [x, 3]
expect:
  x: {values: [1, 4, 9]}
