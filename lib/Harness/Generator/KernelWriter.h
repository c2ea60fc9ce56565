//===- KernelWriter.h - The source of one random kernel -------------------===//

#ifndef CUDACLANG_LIB_HARNESS_GENERATOR_KERNELWRITER_H
#define CUDACLANG_LIB_HARNESS_GENERATOR_KERNELWRITER_H

#include "Expressions.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace cudaclang::harness::generator {

class KernelWriter {
public:
  KernelWriter(KernelPlan &Kernel, Dice &Choose);

  void write();

private:
  void chooseArrays();
  std::string signature(llvm::StringRef IndexType) const;

  void line(const std::string &Text) {
    Body += std::string(2 * Depth, ' ') + Text + "\n";
  }
  void open(const std::string &Head) {
    line(Head + " {");
    ++Depth;
  }
  void close() {
    --Depth;
    line("}");
  }
  std::string fresh(llvm::StringRef Stem) {
    return Stem.str() + llvm::utostr(NextName++);
  }

  void writeIndependentThreads();
  void writeCooperatingThreads();
  void writeTiledSum(const std::string &Sum);
  void writeExchange(const std::string &Sum);

  void writeStatements();
  void writeStatement();
  /// Writes a loop around what \p Inside writes.
  void writeLoop(llvm::function_ref<void()> Inside, bool AlongP = false);
  std::string loopHead(Counter &Variable, bool AlongP);
  void writeUpdate(const std::string &Target, unsigned Size);
  void writeSumInMemory();
  void writeSumInRegister();
  void writeSparseRow();
  void writePointerWalk();
  void writeLocalArray();
  /// The kernels that people write most, with few liberties taken.
  void writeIdiom();
  void writeProduct();
  void writeStencil();
  void writeWindow();
  /// Sums what \p Inside adds to the target that it is given.
  void writeSum(llvm::function_ref<void(const std::string &)> Inside);
  std::string anyOutput() {
    return Make.ownElement(Make.anyArray(ArrayPlan::Output));
  }

  KernelPlan &Kernel;
  Dice &Choose;
  const NumberType &Main;
  Expressions Make;
  std::string Body;
  bool IsIdiom = false;
  unsigned Depth = 1, LoopDepth = 0, NextName = 0;
};

} // namespace cudaclang::harness::generator

#endif // CUDACLANG_LIB_HARNESS_GENERATOR_KERNELWRITER_H
