//===- HostGuard.h - The guard that a launch stub evaluates ---------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_HOSTGUARD_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_HOSTGUARD_H

#include "../FastPaths/GuardBuilder.h"
#include "cudaclang/Runtime/Mapping.h"
#include "llvm/IR/Module.h"
#include <array>

namespace cudaclang {

/// A box of logical threads as i64 values in a guard.
struct GuardBox {
  std::array<llvm::Value *, NumAxes> Begin, End;
  /// The most points along each axis, whatever the arguments are.
  std::array<double, NumAxes> MostAlong;
};

/// Builds one kernel's runtime::GuardFunction, in a module of its own. Analyses
/// of the kernel's successive forms each add to it through a Reader.
class HostGuard {
public:
  HostGuard(const llvm::Function &Kernel, llvm::StringRef Name);

  /// Emits the polynomials of one algebra, all of which the host must be able
  /// to compute. What it requires has no effect until its passed() is used.
  class Reader : public LaunchGuardBuilder {
  public:
    Reader(HostGuard &Guard, const Indices &Algebra)
        : LaunchGuardBuilder(Guard.Builder, Algebra), Guard(Guard) {}
    using LaunchGuardBuilder::read;
    llvm::Value *read(Coordinate C) override { return Guard.size(C); }

  private:
    llvm::Value *readArgument(const llvm::Argument &Parameter) override {
      return Guard.argument(Parameter.getArgNo());
    }
    HostGuard &Guard;
  };

  /// The value of a parameter or, if it is passed by value, its address.
  llvm::Value *argument(unsigned Number);
  /// A block size, grid size or extent, as an i32.
  llvm::Value *size(Coordinate C);
  /// \p Count is an i64; no variant runs unless it is positive and fits an int.
  void setExtent(unsigned Axis, llvm::Value *Count);
  void swapExtents(unsigned A, unsigned B) {
    std::swap(Extents[A], Extents[B]);
  }
  /// All logical threads.
  GuardBox everything();

  /// No variant runs unless \p Condition holds.
  void require(llvm::Value *Condition);
  /// No variant regroups the threads unless \p Condition holds.
  void requireToRegroup(llvm::Value *Condition);
  void addVariant(llvm::Value *Usable);

  /// Completes the function and returns it as bitcode. \p Trips is an i64.
  std::string finish(const GuardBox &Live, const GuardBox &Core,
                     llvm::Value *Trips);

  llvm::IRBuilder<> Builder;

private:
  const llvm::Function &Kernel;
  llvm::Module Holder;
  llvm::Function *Function;
  std::array<llvm::Value *, NumAxes> Extents;
  llvm::Value *Common, *Independent, *Usable;
  unsigned NumVariants = 0;
};

/// Whether the host can evaluate all of \p Guard.
bool isAvailableOnHost(const Conditions &Guard, const Indices &Algebra);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_HOSTGUARD_H
