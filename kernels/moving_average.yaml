source: moving_average.cu
grid: 1
block: 128
buffers:
  price: {type: float32, shape: 8192, random: [10, 20]}
  average: {type: float32, shape: 8192}
launches:
  - {name: odd, args: [price, average, 51, 31, 0.125]}
  - {name: even, args: [price, average, 40, 136, 0.125]}
  - {name: in-place, args: [price, price, 40, 136, 0.125]}
