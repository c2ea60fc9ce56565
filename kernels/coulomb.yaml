source: coulomb.cu
grid: 1
block: 256
buffers:
  x: {type: float32, shape: 71, random: [0, 1]}
  y: {type: float32, shape: 71, random: [0, 1]}
  z: {type: float32, shape: 71, random: [0, 1]}
  charge: {type: float32, shape: 71, random: [-1, 1]}
  probes: {type: float32, shape: [125, 3], random: [2, 3]}
  phi: {type: float32, shape: 125}
args: [x, y, z, charge, 71, probes, phi, 125]
