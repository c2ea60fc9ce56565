source: shortest_paths.cu
grid: [2, 2]
block: [32, 32]
buffers:
  distance: {type: int32, shape: 1600, random: [1, 10000]}
  shorter: {type: int32, shape: 1600}
launches:
  - {name: odd, args: [distance, shorter, 37]}
  - {name: even, args: [distance, shorter, 40]}
