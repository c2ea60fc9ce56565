//===- main.cpp - cudaclang: the compiler ---------------------------------===//

#include "cudaclang/Driver/Driver.h"

using namespace cudaclang;

int main(int Argc, char **Argv) {
  std::vector<std::string> Arguments(Argv + 1, Argv + Argc);
  initTool(Argc, Argv, [&](FileSink Add) { listDriverInputs(Arguments, Add); });
  exitTool(runDriver(Arguments));
}
