source: lock.cu
grid: 3
block: 64
buffers:
  in: {type: int32, shape: 1001, ramp: [0, 1]}
  total: {type: int32, shape: 1}
  mutex: {type: int32, shape: 1}
args: [in, total, mutex, 1001]
expect:
  total: {values: [500500]}
  mutex: {values: [0]}
