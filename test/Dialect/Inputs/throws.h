inline __host__ __device__ void throws_in_header() { throw 1; }
inline __host__ __device__ void throws_unused() { throw 2; }
