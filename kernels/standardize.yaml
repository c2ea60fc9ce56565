source: standardize.cu
grid: 1
block: 256
buffers:
  data: {type: float32, shape: [71, 13], random: [0, 10]}
  mean: {type: float32, shape: 13, random: [4, 6]}
  deviation: {type: float32, shape: 13, random: [2, 3]}
  scores: {type: float32, shape: [71, 13]}
launches:
  - {name: moments, kernel: moments, args: [data, mean, deviation, 71, 13]}
  - {name: rescale, kernel: rescale, grid: 4, args: [data, mean, deviation, scores, 71, 13]}
