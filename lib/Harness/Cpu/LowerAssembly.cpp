//===- LowerAssembly.cpp - The little inline PTX that we know -------------===//
//
// The math library has some: a few floating-point instructions, and the chains
// of carries that reduce a large argument of sin or cos. Converting to and from
// __half is known too. Empty assembly, which only stops the optimiser, passes
// its operands through.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace cudaclang::harness::cpu;

namespace {

/// Translates straight-line PTX, keeping the value of each register.
class Translator {
public:
  Translator(Lowering &State, CallInst &Call)
      : State(State), Call(Call), B(&Call) {}

  bool run();

private:
  bool bindOperands(const InlineAsm &Assembly);
  bool translate(StringRef Statement);
  bool translateMove(ArrayRef<StringRef> Names, bool Unpacks);
  Value *translateInteger(ArrayRef<Value *> Sources);
  Value *translateOther(ArrayRef<Value *> Sources);
  /// The value of a register or a number, if it has type \p Wanted.
  Value *read(StringRef Name, Type *Wanted = nullptr);

  bool has(StringRef Word) const { return is_contained(Words, Word); }

  Lowering &State;
  CallInst &Call;
  Builder B;
  StringMap<Value *> Registers;
  Value *Carry = nullptr;
  /// The current opcode, split at its dots.
  SmallVector<StringRef> Words;
};

} // namespace

Value *Translator::read(StringRef Name, Type *Wanted) {
  uint32_t Number;
  Value *V = to_integer(Name, Number, 10) ? B.getInt32(Number)
                                          : Registers.lookup(Name);
  return V && (!Wanted || V->getType() == Wanted) ? V : nullptr;
}

/// mov.b64 between a register and a pair of halves.
bool Translator::translateMove(ArrayRef<StringRef> Names, bool Unpacks) {
  Type *Half = B.getInt32Ty(), *Whole = B.getInt64Ty();
  if (Names.size() != 3)
    return false;
  if (Unpacks) {
    Value *Source = read(Names[2], Whole);
    if (!Source)
      return false;
    Registers[Names[0]] = B.CreateTrunc(Source, Half);
    Registers[Names[1]] = B.CreateTrunc(B.CreateLShr(Source, 32), Half);
    return true;
  }
  Value *Low = read(Names[1], Half), *High = read(Names[2], Half);
  if (!Low || !High)
    return false;
  High = B.CreateShl(B.CreateZExt(High, Whole), 32);
  Registers[Names[0]] = B.CreateOr(High, B.CreateZExt(Low, Whole));
  return true;
}

/// The u32 instructions, computed in 64 bits so that bit 32 is the carry.
Value *Translator::translateInteger(ArrayRef<Value *> Sources) {
  Type *Half = B.getInt32Ty(), *Whole = B.getInt64Ty();
  if (any_of(Sources, [&](Value *V) { return V->getType() != Half; }))
    return nullptr;
  if (Words[0] == "bfind" && has("shiftamt") && Sources.size() == 1) {
    Value *Zeros =
        B.CreateBinaryIntrinsic(Intrinsic::ctlz, Sources[0], B.getFalse());
    return B.CreateSelect(B.CreateIsNull(Sources[0]), B.getInt32(~0u), Zeros);
  }

  StringRef Name = Words[0];
  bool TakesCarry = Name.consume_back("c");
  bool IsSum = (Name == "add" || Name == "sub" || Name == "mad") &&
               (TakesCarry ? Carry != nullptr : has("cc"));
  bool IsProduct = (Name == "mul" || Name == "mad") && (has("lo") || has("hi"));
  if (Sources.size() != 1u + IsSum + IsProduct || (!IsSum && Words[0] != "mul"))
    return nullptr;

  Value *Result = B.CreateZExt(Sources[0], Whole);
  if (IsProduct) {
    Result = B.CreateMul(Result, B.CreateZExt(Sources[1], Whole));
    Result = has("hi") ? B.CreateLShr(Result, 32) : B.CreateAnd(Result, ~0u);
  }
  auto Opcode = Name == "sub" ? Instruction::Sub : Instruction::Add;
  if (IsSum)
    Result = B.CreateBinOp(Opcode, Result, B.CreateZExt(Sources.back(), Whole));
  if (TakesCarry)
    Result = B.CreateBinOp(Opcode, Result, Carry);
  if (has("cc"))
    Carry = B.CreateAnd(B.CreateLShr(Result, 32), 1);
  return B.CreateTrunc(Result, Half);
}

Value *Translator::translateOther(ArrayRef<Value *> Sources) {
  std::string Opcode = join(Words, ".");
  Type *First = Sources[0]->getType();
  if (Sources.size() == 1 && Opcode == "cvt.f32.f16" && First->isIntegerTy(16))
    return B.CreateFPExt(B.CreateBitCast(Sources[0], B.getHalfTy()),
                         B.getFloatTy());
  if (Sources.size() == 1 && Opcode == "cvt.rn.f16.f32" && First->isFloatTy())
    return lowerArithmetic(State, B, {"f2h"}, Sources, B.getInt16Ty());
  if (Sources.size() == 3 && Opcode == "selp.f64" &&
      !SelectInst::areInvalidOperands(Sources[2], Sources[0], Sources[1]))
    return B.CreateSelect(Sources[2], Sources[0], Sources[1]);

  if (!(has("f32") ? First->isFloatTy() : has("f64") && First->isDoubleTy()) ||
      Sources.back()->getType() != First)
    return nullptr;
  if (Sources.size() == 2 && Opcode == "setp.equ.f64")
    return B.CreateFCmpUEQ(Sources[0], Sources[1]);
  bool IsKnown = Sources.size() == 1 ? Words[0] == "rcp" || Words[0] == "rsqrt"
                                     : Sources.size() == 2 && Words[0] == "sub";
  return IsKnown ? lowerArithmetic(State, B, Words, Sources, First) : nullptr;
}

bool Translator::translate(StringRef Statement) {
  Statement = Statement.trim("{} \t\r\n");
  if (Statement.empty() || Statement.starts_with(".reg") ||
      Statement.starts_with("//"))
    return !Statement.contains('\n');
  auto [Opcode, Rest] = getToken(Statement);
  SmallVector<StringRef> Names;
  SplitString(Rest, Names, "{}, \t\r\n");
  if (Opcode == "mov.b64")
    return translateMove(Names, Rest.ltrim().starts_with("{"));

  SmallVector<Value *> Sources;
  for (StringRef Name : ArrayRef(Names).drop_front(!Names.empty()))
    if (!Sources.emplace_back(read(Name)))
      return false;
  if (Sources.empty())
    return false;
  Words.clear();
  Opcode.split(Words, '.');
  Value *Result =
      has("u32") ? translateInteger(Sources) : translateOther(Sources);
  Registers[Names[0]] = Result;
  return Result != nullptr;
}

bool Translator::bindOperands(const InlineAsm &Assembly) {
  unsigned NextArgument = 0;
  for (auto [Index, Constraint] : enumerate(Assembly.ParseConstraints())) {
    if (Constraint.isIndirect)
      return false;
    if (Constraint.Type != InlineAsm::isInput)
      continue;
    Value *Argument = Call.getArgOperand(NextArgument++);
    Registers["$" + utostr(Index)] = Argument;
    // A number ties the input to that output.
    if (isDigit(Constraint.Codes.front().front()))
      Registers["$" + Constraint.Codes.front()] = Argument;
  }
  return true;
}

bool Translator::run() {
  const auto &Assembly = *cast<InlineAsm>(Call.getCalledOperand());
  // Every cooperative group of a block asks where its scratch memory is, but
  // few use it. Only the optimised code can tell.
  if (Assembly.getAsmString().contains("%reserved_smem_offset") &&
      (Call.use_empty() || !State.Options.IsOptimized)) {
    Call.replaceAllUsesWith(Constant::getNullValue(Call.getType()));
    return true;
  }
  if (!bindOperands(Assembly))
    return false;
  for (StringRef Statement : split(Assembly.getAsmString(), ';'))
    if (!translate(Statement))
      return false;

  Type *ResultType = Call.getType();
  if (ResultType->isVoidTy())
    return true;
  Value *Result = read("$0", ResultType);
  if (ResultType->isStructTy()) {
    Result = PoisonValue::get(ResultType);
    for (auto [Index, Type] : enumerate(ResultType->subtypes())) {
      Value *Output = read("$" + utostr(Index), Type);
      if (!Output)
        return false;
      Result = B.CreateInsertValue(Result, Output, Index);
    }
  }
  if (Result)
    Call.replaceAllUsesWith(Result);
  return Result != nullptr;
}

bool cudaclang::harness::cpu::lowerAssembly(Lowering &State, CallInst &Call) {
  return Translator(State, Call).run();
}
