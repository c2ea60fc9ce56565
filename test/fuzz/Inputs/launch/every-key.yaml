source: k.cu
flags: [-DN=1, -Iinclude]
grid: &g [4, 2]
block: *g
shared: 16
buffers:
  a: {type: float32, shape: [2, 3], random: [-1, 1], seed: 3}
  b: {type: int32, shape: 4, ramp: [0, 2]}
  c: {type: float16, values: [1, .inf]}
  p: {type: pointer, values: [a+1, 'a[1:3]', p]}
  r: {record: [int32 1, a, uint8 0x7, r]}
globals: {v3: b, v4: [1, a-1, [1, 2]]}
launches:
  - {kernel: k0, args: [0.5], expect: {a: {fill: 1, rtol: 1e-3}}}
  - {kernel: k4, args: {x: {n: 1, p: a, a: b}}, path: fast}
  - {kernel: k5, args: [r], compare: false, name: "x"}
  - {kernel: k7, args: [[int64 1, p]]}
  - {kernel: k4, args: [r]}
  - {kernel: k2, args: [{type: bytes, shape: 9, fill: 1}]}
