source: layer_norm.cu
grid: 1
block: 128
buffers:
  out: {type: float32, shape: 8192}
  in: {type: float32, shape: 8192, random: [-2, 3]}
  gain: {type: float32, shape: 136, random: [0, 2]}
  bias: {type: float32, shape: 136, random: [-1, 1]}
launches:
  - {name: odd, args: [out, in, gain, bias, 77, 33]}
  - {name: even, args: [out, in, gain, bias, 40, 136]}
  - {name: in-place, args: [in, in, gain, bias, 40, 136]}
