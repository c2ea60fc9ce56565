//===- main.cpp - cudaclang-opt: run passes on device IR ------------------===//

#include "cudaclang/Transforms/DeviceTarget.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace cudaclang;

static cl::opt<std::string> Input(cl::Positional, cl::init("-"));
static cl::opt<std::string> Arch("mcpu", cl::init("sm_75"));
static cl::opt<std::string> Pipeline("passes", cl::init("cudaclang<O3>"));
static cl::opt<bool> Text("S");

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  cl::ParseCommandLineOptions(Argc, Argv);
  ExitOnError Check("cudaclang-opt: error: ");
  DeviceTarget Target = Check(DeviceTarget::create(Arch, 90));
  LLVMContext Context;
  SMDiagnostic Diagnostic;
  std::unique_ptr<Module> M = parseIRFile(Input, Diagnostic, Context);
  if (!M) {
    Diagnostic.print("cudaclang-opt", errs());
    return 1;
  }
  M->setDataLayout(Target.machine().createDataLayout());
  Check(Target.runPasses(*M, Pipeline));
  outs() << *M;
}
