source: nbody.cu
grid: 2
block: 64
shared: 1024
buffers:
  bodies: {type: float32, shape: [101, 4], random: [0, 1]}
  acceleration: {type: float32, shape: [101, 3]}
globals: {softening: 0.01}
args: [bodies, acceleration, 101]
