source: convolve_image.cu
grid: [2, 2]
block: [16, 16]
buffers:
  image: {type: float32, shape: 1024, random: [0, 1]}
  mask: {type: float32, shape: 81, random: [-1, 1]}
  out: {type: float32, shape: 1024}
launches:
  - {name: odd, args: [image, mask, out, 27, 19, 3]}
  - {name: even, args: [image, mask, out, 32, 32, 9]}
