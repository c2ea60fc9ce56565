source: tridiagonal.cu
grid: 1
block: 128
buffers:
  lower: {type: float64, shape: [41, 65], random: [-1, 1]}
  diagonal: {type: float64, shape: [41, 65], random: [3, 4]}
  upper: {type: float64, shape: [41, 65], random: [-1, 1]}
  rhs: {type: float64, shape: [41, 65], random: [-1, 1]}
  scratch: {type: float64, shape: [41, 65]}
  x: {type: float64, shape: [41, 65]}
args: [[lower, diagonal, upper, rhs, 65, 41], scratch, x]
