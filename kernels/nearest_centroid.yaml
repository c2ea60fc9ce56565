source: nearest_centroid.cu
grid: 1
block: 256
buffers:
  points: {type: float32, shape: 4096, random: [0, 1]}
  centroids: {type: float32, shape: 256, random: [0, 1]}
  label: {type: int32, shape: 256}
  distance: {type: float32, shape: 256}
launches:
  - {name: odd, args: [points, centroids, label, distance, 151, 3, 5]}
  - {name: even, args: [points, centroids, label, distance, 100, 6, 40]}
