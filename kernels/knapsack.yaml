source: knapsack.cu
grid: 2
block: 256
buffers:
  before: {type: int32, shape: 302, random: [0, 500]}
  after: {type: int32, shape: 302}
  weight: {type: int32, values: [5, 37]}
  worth: {type: int32, values: [11, 90]}
args: [before, after, weight, worth, 1, 301]
