source: sparse_matvec.cu
grid: 1
block: 256
buffers:
  start: {type: int32, values: [0, 3, 3, 4, 45, 52, 152, 200]}
  column: {type: int32, shape: 200, random: [0, 7]}
  value: {type: float64, shape: 200, random: [-1, 1]}
  x: {type: float64, shape: 7, random: [-1, 1]}
  y: {type: float64, shape: 7}
args: [7, start, column, value, x, y]
