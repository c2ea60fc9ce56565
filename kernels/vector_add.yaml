source: vector_add.cu
kernel: add
grid: 3
block: 64
buffers:
  a: {type: float32, shape: 1001, ramp: [0, 1]}
  b: {type: float32, shape: 1001, ramp: [5, 2]}
  c: {type: float32, shape: 1001}
launches:
  - {name: disjoint, args: [a, b, c, 1001], expect: {c: {ramp: [5, 3]}}}
  - {name: in-place, args: [a, b, a, 1001], expect: {a: {ramp: [5, 3]}}}
  - {name: restrict, kernel: addRestrict, args: [a, b, c, 1001], expect: {c: {ramp: [5, 3]}}}
  - {name: equal-inputs, kernel: addRestrict, args: [a, a, c, 1001], expect: {c: {ramp: [0, 2]}}}
