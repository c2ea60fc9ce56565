//===- Assembly.cpp - Inline PTX ------------------------------------------===//
//
// The toolkit writes __ldg, __activemask, 64-bit shuffles and a few others in
// PTX, which no analysis can see into. Where IR can say the same, it does.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::dialect;

static InlineAsm &assemblyOf(CallInst &Call) {
  return *cast<InlineAsm>(Call.getCalledOperand());
}

/// Writes the string of each "C" operand where the text names that operand,
/// which stays behind as an unused number.
static void pasteTextOperands(CallInst &Call) {
  InlineAsm &Old = assemblyOf(Call);
  SmallVector<StringRef> Constraints;
  Old.getConstraintString().split(Constraints, ',');
  if (!is_contained(Constraints, TextConstraint))
    return;
  unsigned Outputs =
      count_if(Constraints, [](StringRef C) { return C.starts_with("="); });

  DenseMap<unsigned, StringRef> Texts;
  for (auto [Index, Constraint] : enumerate(Constraints)) {
    if (Constraint != TextConstraint)
      continue;
    Use &Operand = Call.getArgOperandUse(Index - Outputs);
    if (!getConstantStringInfo(Operand, Texts[Index]))
      Call.getContext().diagnose(DiagnosticInfoInlineAsm(
          Call, "the operand of a \"C\" constraint must be a constant array "
                "of char"));
    Operand = Constant::getNullValue(Operand->getType());
    Constraint = "l";
  }

  std::string Text;
  for (StringRef Rest = Old.getAsmString(); !Rest.empty();) {
    StringRef After = Rest.drop_front();
    unsigned Index;
    if (Rest.front() == '$' && !After.consumeInteger(10, Index) &&
        Texts.contains(Index)) {
      Text += join(split(Texts[Index], '$'), "$$");
      Rest = After;
    } else {
      size_t Length = Rest.starts_with("$$") ? 2 : 1;
      Text += Rest.take_front(Length);
      Rest = Rest.drop_front(Length);
    }
  }
  Call.setCalledOperand(InlineAsm::get(Old.getFunctionType(), Text,
                                       join(Constraints, ","),
                                       Old.hasSideEffects()));
}

/// \p Opcode is what follows `ld.global.nc.`, as in `v2.s16`.
static Value *loadReadOnly(Builder &B, CallInst &Call, StringRef Opcode) {
  auto *Several = dyn_cast<StructType>(Call.getType());
  unsigned Count = Several ? Several->getNumElements() : 1, Bits;
  Type *Register = Several ? Several->getElementType(0) : Call.getType();
  if (Several)
    Opcode = Opcode.split('.').second;
  if (StringRef Width = Opcode.drop_front(); Width.consumeInteger(10, Bits))
    return nullptr;
  Type *Element = Register->isIntegerTy() ? B.getIntNTy(Bits) : Register;

  // One load for each element, which the back end joins. A vector load would be
  // split on the way, and lose its mark.
  Value *Address = coerce(B, Call.getArgOperand(0),
                          B.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL));
  Value *Result = PoisonValue::get(Call.getType());
  for (unsigned I : seq(Count)) {
    LoadInst *Load = B.CreateAlignedLoad(
        Element, B.CreateConstInBoundsGEP1_32(Element, Address, I),
        commonAlignment(Align(Count * Bits / 8), I * Bits / 8));
    Load->setMetadata(LLVMContext::MD_invariant_load,
                      MDNode::get(B.getContext(), {}));
    Value *Part =
        Register == Element
            ? Load
            : B.CreateIntCast(Load, Register, Opcode.starts_with("s"));
    Result = Several ? B.CreateInsertValue(Result, Part, I) : Part;
  }
  return Result;
}

/// Returns IR that does what \p Text does, or null. \p Text has no spaces.
static Value *raiseToIR(Builder &B, CallInst &Call, StringRef Text) {
  using namespace Intrinsic;
  Type *Half = B.getInt32Ty(), *Whole = B.getInt64Ty();
  StringRef Constraints = assemblyOf(Call).getConstraintString();
  SmallVector<Value *> Arguments = argumentsOf(Call);
  auto Has = [&](std::initializer_list<StringRef> Forms) {
    return is_contained(Forms, Constraints) && all_of(Arguments, [](Value *V) {
             return is_contained({32u, 64u},
                                 V->getType()->getScalarSizeInBits());
           });
  };

  // A program's own ld.global.nc may be volatile in order to stay in place.
  if (sourceName(*Call.getFunction()) == "__ldg" &&
      Text.consume_front("ld.global.nc."))
    return loadReadOnly(B, Call, Text);
  if (Text == "mov.b64{$0,$1},$2;" && Has({"=r,=r,l", "=r,=r,d"}) &&
      Call.getType() == StructType::get(Half, Half)) {
    Value *Bits = coerce(B, Arguments[0], Whole);
    Value *Low = B.CreateInsertValue(PoisonValue::get(Call.getType()),
                                     B.CreateTrunc(Bits, Half), 0);
    return B.CreateInsertValue(Low, B.CreateTrunc(B.CreateLShr(Bits, 32), Half),
                               1);
  }
  if (Text == "mov.b64$0,{$1,$2};" && Has({"=l,r,r", "=d,r,r"})) {
    auto Widen = [&](Value *V) {
      return B.CreateZExt(coerce(B, V, Half), Whole);
    };
    return B.CreateOr(Widen(Arguments[0]),
                      B.CreateShl(Widen(Arguments[1]), 32));
  }
  if (Text == "activemask.b32$0;" && Has({"=r"}))
    return callIntrinsic(B, nvvm_activemask);
  if (Text == "mov.u32$0,%laneid;" && Has({"=r"}))
    return callIntrinsic(B, nvvm_read_ptx_sreg_laneid);
  if (Text == "nanosleep.u32$0;" && Has({"r"}))
    return callIntrinsic(B, nvvm_nanosleep, Arguments);

  if (!Text.consume_back("$0,$1,$2,$3;") || !Has({"=r,r,r,r"}))
    return nullptr;
  ID Which = StringSwitch<ID>(Text)
                 .Case("shf.l.wrap.b32", fshl)
                 .Case("shf.r.wrap.b32", fshr)
                 .Case("shf.l.clamp.b32", nvvm_fshl_clamp)
                 .Case("shf.r.clamp.b32", nvvm_fshr_clamp)
                 .Case("dp4a.s32.s32", nvvm_idp4a_s_s)
                 .Case("dp4a.u32.u32", nvvm_idp4a_u_u)
                 .Default(not_intrinsic);
  if (!Which)
    return nullptr;
  if (Text.starts_with("dp4a"))
    return callIntrinsic(B, Which, Arguments);
  return B.CreateIntrinsic(Which, Half,
                           {coerce(B, Arguments[1], Half),
                            coerce(B, Arguments[0], Half),
                            coerce(B, Arguments[2], Half)});
}

/// Clang assumes that any PTX may involve other threads, which keeps a loop of
/// half-precision arithmetic from being unrolled. Only these words can.
static bool mayInvolveOtherThreads(StringRef Text) {
  static constexpr StringRef Words[] = {
      "activemask", "aligned", "bar", "bra",   "call", "cluster", "elect",
      "match",      "matrix",  "mma", "redux", "shfl", "sync",    "vote"};
  return any_of(Words, [&](StringRef Word) { return Text.contains(Word); });
}

void dialect::simplifyAssembly(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<CallInst>(&I);
      if (!Call || !Call->isInlineAsm())
        continue;
      pasteTextOperands(*Call);
      std::string Text = assemblyOf(*Call).getAsmString().str();
      erase_if(Text, isSpace);
      Builder B(Call);
      if (Value *Raised = raiseToIR(B, *Call, Text))
        replaceCall(B, *Call, Raised);
      else if (!assemblyOf(*Call).hasSideEffects() &&
               !mayInvolveOtherThreads(Text))
        Call->setNotConvergent();
    }
}
