# For cudaclang-bench: kernels that use shared memory, locks or libraries.
- {name: libraries, dir: .., build: [libraries.cu, -lcublas]}
- {name: lock, dir: .., build: [lock.cu]}
- {name: lu_perimeter, dir: .., build: [lu_perimeter.cu]}
- {name: nbody, dir: .., build: [nbody.cu]}
- {name: reduction, dir: .., build: [reduction.cu]}
- {name: stencil_shared, dir: .., build: [stencil_shared.cu]}
