source: matvec.cu
kernel: matvec
grid: 1
block: 256
buffers:
  a: {type: float32, shape: [100, 200], fill: 0.5}
  x: {type: float32, shape: 200, ramp: [1, 1]}
  y: {type: float32, shape: 100}
launches:
  # Each element is half of 1 + 2 + ... + cols.
  - {name: even, args: [100, 200, a, x, y], expect: {y: {fill: 10050}}}
  - {name: odd, args: [100, 77, a, x, y], expect: {y: {fill: 1501.5}}}
  - name: random
    buffers:
      a: {type: float32, shape: [100, 200], random: [-1, 1]}
    args: [99, 196, a, x, y]
