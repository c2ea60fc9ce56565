source: sobel.cu
grid: [2, 2]
block: [16, 16]
buffers:
  image: {type: uint8, shape: 1024, random: [0, 64]}
  edges: {type: uint8, shape: 1024}
launches:
  - {name: odd, args: [image, edges, 27, 19]}
  - {name: even, args: [image, edges, 32, 32]}
