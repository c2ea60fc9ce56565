// A class with pointer members, copied to the device together with its arrays.
#include "example.h"

class Particles {
public:
  Particles(int count, float *position, float *velocity)
      : count(count), position(position), velocity(velocity) {}

  // Leapfrog steps of a unit spring.
  __host__ __device__ void advance(int i, int steps, float dt) {
    for (int step = 0; step < steps; step++) {
      velocity[i] -= position[i] * dt;
      position[i] += velocity[i] * dt;
    }
  }

  __device__ int size() const { return count; }

private:
  int count;
  float *position;
  float *velocity;
};

__global__ void advance(Particles *particles, int steps, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < particles->size())
    particles->advance(i, steps, dt);
}

void run(int n, int steps) {
  Array<float> start = uniform<float>(n, -1, 1), position(n), velocity(n);
  Array<Particles> particles(
      std::vector{Particles(n, position.data(), velocity.data())});
  measure([&] {
    position.copyFrom(start);
    velocity.zero();
    advance<<<blocks(n, 128), 128>>>(particles.data(), steps, 0.01f);
  });
  check(position, 1e-5, [&](size_t i) {
    float x = start[i], v = 0;
    Particles(1, &x, &v).advance(0, steps, 0.01f);
    return x;
  });
}

int main() {
  run(333, 7);
  run(1 << 16, 32);
  run(1000003, 25);
  run(1 << 21, 16);
  return pass();
}
