//===- main.cpp - cudaclang: the compiler ---------------------------------===//

#include "cudaclang/Driver/Driver.h"
#include <malloc.h>

using namespace cudaclang;

int main(int Argc, char **Argv) {
  // By default each thread's heap grows a few pages, and a system call, at a
  // time.
  mallopt(M_TOP_PAD, 16 << 20);
  std::vector<std::string> Arguments(Argv + 1, Argv + Argc);
  initTool(Argc, Argv, [&](FileSink Add) { listDriverInputs(Arguments, Add); });
  exitTool(runDriver(Arguments));
}
