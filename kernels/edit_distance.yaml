source: edit_distance.cu
grid: 1
block: 128
buffers:
  query: {type: int8, shape: 40, random: [0, 4]}
  sequences: {type: int8, shape: 1600, random: [0, 4]}
  rows: {type: int32, shape: 1600}
  distance: {type: int32, shape: 99}
launches:
  - {name: odd, args: [query, sequences, rows, distance, 99, 13]}
  - {name: even, args: [query, sequences, rows, distance, 40, 40]}
