source: softmax.cu
grid: 2
block: 64
buffers:
  logits: {type: float32, shape: 8192, random: [-8, 8]}
  probs: {type: float32, shape: 8192}
launches:
  - {name: odd, args: [logits, probs, 101, 11]}
  - {name: even, args: [logits, probs, 80, 72]}
