source: pairwise_distance.cu
grid: [2, 2]
block: [16, 16]
buffers:
  queries: {type: float32, shape: 1280, random: [-1, 1]}
  points: {type: float32, shape: 1280, random: [-1, 1]}
  table: {type: float32, shape: 1024}
launches:
  - {name: odd, args: [queries, points, table, 19, 27, 7]}
  - {name: even, args: [queries, points, table, 32, 32, 40]}
