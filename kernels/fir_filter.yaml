source: fir_filter.cu
grid: 2
block: 256
buffers:
  signal: {type: float32, shape: 600, random: [-1, 1]}
  taps: {type: float32, shape: 72, random: [-1, 1]}
  out: {type: float32, shape: 512}
launches:
  - {name: odd, args: [signal, taps, out, 301, 15]}
  - {name: even, args: [signal, taps, out, 512, 72]}
