#include <unistd.h>

int slowlyAddOne(int Value) {
  usleep(100);
  return Value + 1;
}

void countWithGCC(int &Unnamed, int &Named) {
#pragma omp critical
  Unnamed = slowlyAddOne(Unnamed);
#pragma omp critical(name)
  Named = slowlyAddOne(Named);
}
