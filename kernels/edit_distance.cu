// The Levenshtein distance from a query to each of many sequences. A thread
// keeps one row of the table in global memory.
#include "example.h"

__host__ __device__ int levenshtein(const char *a, const char *b, int length,
                                    int *row) {
  for (int j = 0; j < length; j++)
    row[j] = j + 1;
  for (int i = 0; i < length; i++) {
    int diagonal = i, left = i + 1;
    for (int j = 0; j < length; j++) {
      int best = diagonal + (a[i] != b[j]);
      diagonal = row[j];
      if (diagonal + 1 < best)
        best = diagonal + 1;
      if (left + 1 < best)
        best = left + 1;
      row[j] = left = best;
    }
  }
  return row[length - 1];
}

__global__ void editDistance(const char *query, const char *sequences,
                             int *rows, int *distance, int count, int length) {
  int s = blockIdx.x * blockDim.x + threadIdx.x;
  if (s < count)
    distance[s] =
        levenshtein(query, sequences + s * length, length, rows + s * length);
}

void run(int count, int length) {
  Array<char> query = uniform<char>(length, 0, 4);
  Array<char> sequences = uniform<char>(count * length, 0, 4);
  Array<int> rows(count * length), distance(count);
  measure([&] {
    editDistance<<<blocks(count, 128), 128>>>(query.data(), sequences.data(),
                                              rows.data(), distance.data(),
                                              count, length);
  });
  std::vector<int> row(length);
  check(distance, 0, [&](size_t s) {
    return levenshtein(&query[0], &sequences[s * length], length, row.data());
  });
}

int main() {
  run(99, 13);
  run(2000, 64);
  run(50001, 37);
  run(32768, 64);
  return pass();
}
