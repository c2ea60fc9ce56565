//===- Lowering.cpp - From device IR to IR for the host -------------------===//

#include "Lowering.h"
#include "../Failure.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "cudaclang/Support/Remarks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;
using namespace cudaclang::harness::cpu;

static constexpr uint64_t MaxLocalBytes = 512 << 10;
static constexpr uint64_t RecursionStackBytes = 512 << 10;
/// A generous bound on the stack that an instruction's value takes.
static constexpr uint64_t SpillBytes = 32;

Constant *Lowering::hostPointer(Builder &B, const void *Address) {
  return ConstantExpr::getIntToPtr(
      B.getInt64(reinterpret_cast<uint64_t>(Address)), B.getPtrTy());
}

bool cpu::isModelCall(const CallBase &Call) {
  return isa<ConstantExpr>(Call.getCalledOperand());
}

BasicBlock::iterator Lowering::prologue(Function &F) {
  Instruction *&Thread = Threads[&F];
  if (!Thread) {
    BasicBlock &Entry = F.getEntryBlock();
    Builder B(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
    Thread = cast<Instruction>(
        call(B, runtime::enterFunction, &addSite(*B.GetInsertPoint())));
  }
  return std::next(Thread->getIterator());
}

Value *Lowering::thread(Builder &B) {
  return &*std::prev(prologue(*B.GetInsertBlock()->getParent()));
}

Value *Lowering::threadField(Builder &B, uint64_t Offset) {
  return B.CreatePtrAdd(thread(B), B.getInt64(Offset));
}

static std::string describe(const DILocation &Place) {
  // A name is relative to where the compiler ran, unless it says otherwise.
  StringRef Folder = Place.getDirectory();
  const DICompileUnit *Unit = Place.getScope()->getSubprogram()->getUnit();
  std::string File =
      resolvePath(Unit && Folder == Unit->getDirectory() ? "" : Folder,
                  Place.getFilename());
  if (!Place.getLine())
    return File + ":" + utostr(Place.getScope()->getSubprogram()->getLine());
  return formatv("{0}:{1}:{2}", File, Place.getLine(), Place.getColumn());
}

Site &Lowering::addSite(const Instruction &I) {
  Site &New = Result.Sites.emplace_back();
  const DILocation *Inner = I.getDebugLoc(), *Place = Inner;
  while (Place && !KernelFiles.contains(Place->getFile()))
    Place = Place->getInlinedAt();
  New.IsInHeader = !Place;
  if (Inner)
    New.Location = describe(*Inner);
  if (Place && Place != Inner)
    New.Location = describe(*Place) + " (in " + New.Location + ")";
  return New;
}

void Lowering::require(Instruction &I, Value *Holds, const char *Problem) {
  Builder B(&I);
  call(B, runtime::require, thread(B), &addSite(I), Holds, Problem);
}

void Lowering::refuse(const Instruction &I, const Twine &What) {
  if (!Refusal.empty())
    return;
  std::string Where = addSite(I).Location;
  Refusal = formatv("{0}{1}the CPU back end cannot run {2}, which '{3}' uses",
                    Where, Where.empty() ? "" : ": ", What,
                    sourceName(I.getFunction()->getName()));
}

/// Drops what the wanted kernels and their variants cannot reach.
static void prune(Module &M, ArrayRef<std::string> Entries) {
  removeFromUsedLists(M, [](Constant *) { return true; });
  for (StringRef List : {"llvm.global_ctors", "llvm.global_dtors"})
    if (GlobalVariable *G = M.getNamedGlobal(List))
      G->eraseFromParent();
  for (Function &F : M) {
    F.setComdat(nullptr);
    StringRef Original =
        F.getFnAttribute(VariantOfAttribute).getValueAsString();
    bool IsWanted =
        is_contained(Entries, F.getName()) || is_contained(Entries, Original);
    if (!F.isDeclaration())
      F.setLinkage(IsWanted ? GlobalValue::ExternalLinkage
                            : GlobalValue::InternalLinkage);
  }
  for (GlobalVariable &G : M.globals()) {
    G.setComdat(nullptr);
    if (G.isExternallyInitialized() && G.hasInitializer())
      G.setLinkage(GlobalValue::ExternalLinkage);
  }
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(M, Unused);
}

namespace {

/// What a kernel can reach, found before lowering hides it.
struct Reach {
  explicit Reach(Function &Kernel);

  Function *Kernel;
  SetVector<Constant *> Constants;
  uint64_t LocalBytes = 0;
};

} // namespace

Reach::Reach(Function &Root) : Kernel(&Root) {
  auto AddOperands = [&](User &U) {
    for (Value *Operand : U.operands())
      if (isa<Constant>(Operand) && !isa<ConstantData>(Operand))
        Constants.insert(cast<Constant>(Operand));
  };
  Constants.insert(Kernel);
  for (size_t Next = 0; Next != Constants.size(); ++Next) {
    auto *F = dyn_cast<Function>(Constants[Next]);
    if (!F) {
      AddOperands(*Constants[Next]);
      continue;
    }
    for (Instruction &I : instructions(*F)) {
      AddOperands(I);
      if (auto *Local = dyn_cast<AllocaInst>(&I))
        if (auto Size = Local->getAllocationSize(F->getDataLayout()))
          LocalBytes = SaturatingAdd(LocalBytes, Size->getFixedValue());
    }
  }
}

/// Whether a chain of calls from \p F may be longer than the functions in it.
static bool mayRecurse(const Function &F,
                       DenseMap<const Function *, bool> &IsOpen) {
  if (auto [Known, IsNew] = IsOpen.try_emplace(&F, true); !IsNew)
    return Known->second;
  for (const Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && !isModelCall(*Call))
      if (Function *Callee = Call->getCalledFunction();
          !Callee || mayRecurse(*Callee, IsOpen))
        return true;
  return IsOpen[&F] = false;
}

/// The product of the numbers in an attribute like "nvvm.maxntid"="16,16".
static uint64_t threadBound(const Function &Kernel) {
  uint64_t Bound = UINT64_MAX;
  for (StringRef Name : {"nvvm.maxntid", "nvvm.reqntid"})
    if (Kernel.hasFnAttribute(Name)) {
      Bound = 1;
      for (StringRef Part :
           split(Kernel.getFnAttribute(Name).getValueAsString(), ','))
        if (uint64_t Extent; to_integer(Part, Extent))
          Bound *= Extent;
    }
  return Bound;
}

static Expected<KernelLayout> layOutKernel(Lowering &State, const Reach &From) {
  KernelLayout Kernel;
  Kernel.MaxThreads = threadBound(*From.Kernel);
  DenseMap<const Function *, bool> IsOpen;
  Kernel.StackBytes =
      From.LocalBytes +
      (mayRecurse(*From.Kernel, IsOpen) ? RecursionStackBytes : 0);
  for (Constant *Next : From.Constants) {
    if (auto *F = dyn_cast<Function>(Next)) {
      Kernel.NeedsFibers |= State.Suspending.contains(F);
      Kernel.HasNonCoherentLoads |= State.NonCoherent.contains(F);
      Kernel.StackBytes += F->getInstructionCount() * SpillBytes;
      // The caller copies these.
      for (Argument &Parameter : F->args())
        Kernel.StackBytes +=
            Parameter.getPassPointeeByValueCopySize(F->getDataLayout());
    } else if (auto It = State.Variables.find(Next);
               It != State.Variables.end()) {
      const Extent &Variable = State.Result.Variables[It->second].Reach;
      if (Variable.Space == SharedSpace) {
        Kernel.SharedVariables.push_back(It->second);
        Kernel.StaticSharedBytes += Variable.Size;
      }
    }
  }

  std::string Name = sourceName(From.Kernel->getName());
  if (Kernel.StaticSharedBytes > MaxStaticSharedBytes)
    return failure("kernel '{0}' has {1} bytes of static shared memory, of at "
                   "most {2}",
                   Name, Kernel.StaticSharedBytes, MaxStaticSharedBytes);
  if (From.LocalBytes > MaxLocalBytes)
    return failure("kernel '{0}' has {1} bytes of local memory, of at most {2}",
                   Name, From.LocalBytes, MaxLocalBytes);
  return Kernel;
}

/// Makes `void Symbol(void **Parameters)`, which calls \p Kernel.
static void addEntry(Function &Kernel, StringRef Symbol) {
  Builder B(Kernel.getContext());
  Function *Entry = Function::Create(
      FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
      GlobalValue::ExternalLinkage, Symbol, Kernel.getParent());
  B.SetInsertPoint(BasicBlock::Create(Kernel.getContext(), "", Entry));
  SmallVector<Value *> Arguments;
  for (Argument &Parameter : Kernel.args()) {
    Value *Address = B.CreateLoad(
        B.getPtrTy(), B.CreateConstGEP1_32(B.getPtrTy(), Entry->getArg(0),
                                           Parameter.getArgNo()));
    Arguments.push_back(
        Parameter.hasByValAttr()
            ? B.CreateAddrSpaceCast(Address, Parameter.getType())
            : B.CreateAlignedLoad(Parameter.getType(), Address, Align(1)));
  }
  B.CreateCall(&Kernel, Arguments)->setAttributes(Kernel.getAttributes());
  B.CreateRetVoid();
}

/// Removes what only the GPU's code generator understands.
static void retarget(Module &M) {
  StripDebugInfo(M);
  M.setModuleInlineAsm("");
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases())) {
    Alias.replaceAllUsesWith(Alias.getAliasee());
    Alias.eraseFromParent();
  }
  for (Function &F : make_early_inc_range(M)) {
    if (F.isDeclaration()) {
      if (F.use_empty())
        F.eraseFromParent();
      continue;
    }
    // A device function may be called memcpy, as is what the host's code needs.
    F.setName("device." + F.getName());
    F.setLinkage(GlobalValue::InternalLinkage);
    F.setAttributes(F.getAttributes().removeFnAttributes(M.getContext()));
    F.addFnAttr(Attribute::NoUnwind);
    F.setCallingConv(CallingConv::C);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !isa<IntrinsicInst>(Call)) {
        Call->setCallingConv(CallingConv::C);
        Call->setAttributes(
            Call->getAttributes().removeFnAttributes(M.getContext()));
      }
  }
}

Error cpu::lowerModule(Module &M, const CpuOptions &Options, Layout &Result) {
  prune(M, Options.Entries);
  exposeAccesses(M);
  Lowering State(Options, Result);
  std::vector<Reach> Kernels;
  for (Function &F : M)
    if (isKernel(F) && !F.isDeclaration()) {
      Kernels.emplace_back(F);
      if (const DISubprogram *Source = F.getSubprogram())
        State.KernelFiles.insert(Source->getFile());
    }

  if (Error E = placeVariables(State, M))
    return E;
  for (Function &F : M)
    if (!F.isDeclaration()) {
      // Before any builder points into the entry block.
      State.prologue(F);
      if (Options.Checks)
        checkAccesses(State, F);
    }
  instrumentWaiting(State, M);
  for (Function &F : M)
    lowerOperations(State, F);
  if (!State.Refusal.empty())
    return failure("{0}", State.Refusal);

  std::vector<std::pair<Function *, std::string>> Entries;
  for (const Reach &Next : Kernels) {
    KernelLayout &Kernel = Result.Kernels[Next.Kernel->getName()];
    if (Error E = layOutKernel(State, Next).moveInto(Kernel))
      return E;
    Kernel.Symbol = "entry." + utostr(Entries.size());
    Entries.emplace_back(Next.Kernel, Kernel.Symbol);
  }
  lowerAddressSpaces(State, M);
  retarget(M);
  for (auto &[Kernel, Symbol] : Entries)
    addEntry(*Kernel, Symbol);
  return Error::success();
}
