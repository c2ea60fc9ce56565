source: grayscale.cu
grid: [2, 2]
block: [32, 8]
buffers:
  rgb: {type: uint8, shape: 3072, random: [0, 255]}
  gray: {type: uint8, shape: 1024}
launches:
  - {name: odd, args: [rgb, gray, 45, 13]}
  - {name: even, args: [rgb, gray, 64, 16]}
