source: chebyshev.cu
grid: 2
block: 256
buffers:
  coefficients: {type: float64, shape: 72, random: [-1, 1]}
  x: {type: float64, shape: 301, random: [-1, 1]}
  y: {type: float64, shape: 301}
args: [coefficients, 71, x, y, 301]
