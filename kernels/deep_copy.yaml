source: deep_copy.cu
grid: 2
block: 128
buffers:
  position: {type: float32, shape: 201, random: [-1, 1]}
  velocity: {type: float32, shape: 201}
  particles: {record: [int32 201, position, velocity]}
args: [particles, 7, 0.01]
