// OpenMP in a CUDA file links with GCC's library alone, and shares its threads
// and its critical sections with code that GCC compiled.
//
// RUN: %fresh && cudaclang -Xcompiler -fopenmp -O2 -c %s -o ours.o
// RUN: llvm-nm --extern-only ours.o | not grep __kmpc
// RUN: cudaclang -Xcompiler -fopenmp ours.o %S/Inputs/critical.cpp -o team
// RUN: env OMP_NUM_THREADS=3 OMP_SCHEDULE=guided,2 ./team | FileCheck %s
// RUN: not cudaclang -Xcompiler -fopenmp -DTASKLOOP -c %s 2>&1 \
// RUN:   | grep "OpenMP's 'taskloop' is not supported in a CUDA file"

#include <omp.h>
#include <stdio.h>
#include <string>

void countWithGCC(int &Unnamed, int &Named);
int slowlyAddOne(int Value);

#define PRAGMA(Text) _Pragma(#Text)

/// Whether each iteration ran once and the last one's value came out, for loops
/// shorter and longer than the team.
#define COVERS(Type, Schedule)                                                 \
  [] {                                                                         \
    bool Good = true;                                                          \
    for (Type Count : {1, 2, 3, 7, 100}) {                                     \
      Type Sum = 0, Last = 0;                                                  \
      PRAGMA(omp parallel for Schedule reduction(+ : Sum) lastprivate(Last))   \
      for (Type I = 1; I <= Count; ++I)                                        \
        Sum += Last = I * I;                                                   \
      Good &= Last == Count * Count &&                                         \
              Sum == Count * (Count + 1) * (2 * Count + 1) / 6;                \
    }                                                                          \
    return Good;                                                               \
  }()

static int fibonacci(int N) {
  if (N < 2)
    return N;
  int A, B;
#pragma omp task shared(A) untied
  A = fibonacci(N - 1);
#pragma omp task shared(B) if (N > 4)
  B = fibonacci(N - 2);
#pragma omp taskwait
  return A + B;
}

int main() {
  // CHECK: loops 111111
  printf("loops %d%d%d%d%d%d\n", COVERS(int, ),
         COVERS(unsigned, schedule(static, 3)), COVERS(long, schedule(dynamic)),
         COVERS(size_t, schedule(guided, 2)), COVERS(int, schedule(runtime)),
         COVERS(unsigned, schedule(auto)));

  std::string Order;
#pragma omp parallel for ordered schedule(dynamic)
  for (int I = 0; I < 10; ++I) {
#pragma omp ordered
    Order += '0' + I;
  }
  // CHECK: ordered 0123456789
  printf("ordered %s\n", Order.c_str());

  int Teams[3];
#pragma omp parallel
#pragma omp master
  Teams[0] = omp_get_num_threads();
#pragma omp parallel num_threads(5)
#pragma omp single
  Teams[1] = omp_get_num_threads();
#pragma omp parallel if (Teams[0] < 0) num_threads(4)
  Teams[2] = omp_get_num_threads();
  // CHECK: teams 3 5 1
  printf("teams %d %d %d\n", Teams[0], Teams[1], Teams[2]);

  int Unnamed = 0, Named = 0, Copies = 0, Result = 0;
#pragma omp parallel reduction(+ : Copies)
  {
    for (int I = 0; I < 20; ++I) {
      countWithGCC(Unnamed, Named);
#pragma omp critical
      Unnamed = slowlyAddOne(Unnamed);
#pragma omp critical(name)
      Named = slowlyAddOne(Named);
    }
    int Value = 0;
#pragma omp single copyprivate(Value)
    Value = 7;
    Copies += Value;
#pragma omp single
    Result = fibonacci(12);
  }
  // CHECK: critical 120 120, copies 21, tasks 144
  printf("critical %d %d, copies %d, tasks %d\n", Unnamed, Named, Copies,
         Result);

#ifdef TASKLOOP
#pragma omp taskloop
  for (int I = 0; I < 3; ++I)
    puts("refused");
#endif
}
