//===- Math.cpp - The math library and the arithmetic intrinsics ----------===//
//
// Nearly all are in libdevice under their own name, which is also where nvcc
// gets them. The few that are one instruction are emitted directly, so that a
// simple kernel is compiled without opening the library.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include <cmath>

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::dialect;

/// Functions of double that have a twin for float, with an `f` appended.
static bool isMathFunction(StringRef Name) {
  static const StringSet<> Names = {"acos",
                                    "acosh",
                                    "asin",
                                    "asinh",
                                    "atan",
                                    "atan2",
                                    "atanh",
                                    "cbrt",
                                    "ceil",
                                    "copysign",
                                    "cos",
                                    "cosh",
                                    "cospi",
                                    "cyl_bessel_i0",
                                    "cyl_bessel_i1",
                                    "erf",
                                    "erfc",
                                    "erfcinv",
                                    "erfcx",
                                    "erfinv",
                                    "exp",
                                    "exp10",
                                    "exp2",
                                    "expm1",
                                    "fabs",
                                    "fdim",
                                    "floor",
                                    "fma",
                                    "fmax",
                                    "fmin",
                                    "fmod",
                                    "frexp",
                                    "hypot",
                                    "ilogb",
                                    "j0",
                                    "j1",
                                    "jn",
                                    "ldexp",
                                    "lgamma",
                                    "llrint",
                                    "llround",
                                    "log",
                                    "log10",
                                    "log1p",
                                    "log2",
                                    "logb",
                                    "modf",
                                    "nan",
                                    "nearbyint",
                                    "nextafter",
                                    "norm",
                                    "norm3d",
                                    "norm4d",
                                    "normcdf",
                                    "normcdfinv",
                                    "pow",
                                    "rcbrt",
                                    "remainder",
                                    "remquo",
                                    "rhypot",
                                    "rint",
                                    "rnorm",
                                    "rnorm3d",
                                    "rnorm4d",
                                    "round",
                                    "rsqrt",
                                    "scalbn",
                                    "sin",
                                    "sincos",
                                    "sincospi",
                                    "sinh",
                                    "sinpi",
                                    "sqrt",
                                    "tan",
                                    "tanh",
                                    "tgamma",
                                    "trunc",
                                    "y0",
                                    "y1",
                                    "yn"};
  return Names.contains(Name) ||
         (Name.consume_back("f") && Names.contains(Name));
}

/// Those that have an approximate form, which -use_fast_math selects.
static bool hasFastForm(StringRef Name) {
  return is_contained({"cosf", "exp10f", "expf", "log10f", "log2f", "logf",
                       "powf", "sincosf", "sinf", "tanf", "tanhf"},
                      Name);
}

/// The name in libdevice, after `__nv_`, or nothing.
static std::string libDeviceName(StringRef Name, const MathOptions &Math) {
  if (Math.FastIntrinsics && hasFastForm(Name))
    return "fast_" + Name.str();
  if (isMathFunction(Name))
    return Name.str();
  if (is_contained({"lrint", "lrintf", "lround", "lroundf"}, Name))
    return "l" + Name.str();
  if (!Name.consume_front("__"))
    return Name == "isinf" || Name == "isnan" ? Name.str() + "d" : "";

  if (hasFastForm(Name) || Name == "fdividef")
    return "fast_" + Name.str();
  if (is_contained({"isinf", "isnan", "signbit"}, Name))
    return Name.str() + "d";
  if (Name == "finite")
    return "isfinited";
  bool NamesRounding =
      is_contained({"_rn", "_rz", "_ru", "_rd"}, Name.take_back(3));
  bool IsOther = is_contained(
      {"byte_perm", "double2hiint", "double2loint", "ffs",
       "ffsll",     "finitef",      "hadd",         "hiloint2double",
       "isinff",    "isnanf",       "mul24",        "mul64hi",
       "mulhi",     "rhadd",        "sad",          "saturatef",
       "signbitf",  "uhadd",        "umul24",       "umul64hi",
       "umulhi",    "urhadd",       "usad"},
      Name);
  return NamesRounding || IsOther ? Name.str() : "";
}

static Lowering findInstruction(StringRef Name, const MathOptions &Math) {
  if (is_contained({"__float_as_int", "__float_as_uint", "__int_as_float",
                    "__uint_as_float", "__double_as_longlong",
                    "__longlong_as_double"},
                   Name))
    return [](Builder &, CallInst &Call) { return Call.getArgOperand(0); };
  if (Name == "fdivide" || Name == "fdividef")
    return [](Builder &B, CallInst &Call) {
      return B.CreateFDiv(Call.getArgOperand(0), Call.getArgOperand(1));
    };

  using namespace Intrinsic;
  ID Which = StringSwitch<ID>(Name)
                 .Cases({"min", "llmin"}, smin)
                 .Cases({"max", "llmax"}, smax)
                 .Cases({"umin", "ullmin"}, umin)
                 .Cases({"umax", "ullmax"}, umax)
                 .Cases({"abs", "labs", "llabs"}, Intrinsic::abs)
                 .Cases({"__clz", "__clzll"}, ctlz)
                 .Cases({"__popc", "__popcll"}, ctpop)
                 .Cases({"__brev", "__brevll"}, bitreverse)
                 .StartsWith("__nv_bswap", bswap)
                 .Case("sqrt", Intrinsic::sqrt)
                 .Case("sqrtf", Math.PreciseSqrt ? ID(Intrinsic::sqrt)
                                                 : ID(not_intrinsic))
                 .Default(not_intrinsic);
  if (!Which)
    return {};
  return [Which](Builder &B, CallInst &Call) {
    SmallVector<Value *> Arguments = argumentsOf(Call);
    if (Which == ctlz || Which == Intrinsic::abs)
      Arguments.push_back(B.getFalse());
    return B.CreateIntrinsic(Which, Arguments[0]->getType(), Arguments);
  };
}

/// scalbln is scalbn of the exponent clamped to an int.
static Value *scaleByLong(Builder &B, CallInst &Call) {
  Value *Exponent = B.CreateBinaryIntrinsic(
      Intrinsic::smin, Call.getArgOperand(1), B.getInt64(INT32_MAX));
  Exponent = B.CreateBinaryIntrinsic(Intrinsic::smax, Exponent,
                                     B.getInt64(-int64_t(INT32_MAX)));
  return callFunction(
      B, Call.getType()->isFloatTy() ? "__nv_scalbnf" : "__nv_scalbn",
      Call.getType(),
      {Call.getArgOperand(0), B.CreateTrunc(Exponent, B.getInt32Ty())});
}

/// The helpers that Clang calls when a _Complex product or quotient may need
/// C's rules for infinities. nvcc applies the textbook formula.
static Lowering findComplex(StringRef Name) {
  if (!is_contained({"__mulsc3", "__muldc3", "__divsc3", "__divdc3"}, Name))
    return {};
  return [Divides = Name.starts_with("__div")](Builder &B, CallInst &Call) {
    Value *A = Call.getArgOperand(0), *Bi = Call.getArgOperand(1);
    Value *C = Call.getArgOperand(2), *D = Call.getArgOperand(3);
    if (Divides)
      D = B.CreateFNeg(D);
    Value *Result = PoisonValue::get(Call.getType());
    Value *Parts[] = {B.CreateFSub(B.CreateFMul(A, C), B.CreateFMul(Bi, D)),
                      B.CreateFAdd(B.CreateFMul(A, D), B.CreateFMul(Bi, C))};
    for (unsigned I : {0, 1}) {
      if (Divides)
        Parts[I] = B.CreateFDiv(
            Parts[I], B.CreateFAdd(B.CreateFMul(C, C), B.CreateFMul(D, D)));
      Result = B.CreateInsertValue(Result, Parts[I], I);
    }
    return Result;
  };
}

/// Clang makes intrinsics of modf and frexp, which return both of their
/// results.
static Lowering findSplitting(StringRef Name) {
  auto [Stem, Types] = Name.drop_front(strlen("llvm.")).split('.');
  if ((Stem != "modf" && Stem != "frexp") || !Types.starts_with("f"))
    return {};
  return [Stem = Stem](Builder &B, CallInst &Call) {
    auto *Pair = cast<StructType>(Call.getType());
    Value *X = Call.getArgOperand(0);
    Value *Slot = Builder(&Call.getFunction()->getEntryBlock().front())
                      .CreateAlloca(Pair->getElementType(1));
    Value *First =
        callFunction(B, "__nv_" + Stem + (X->getType()->isFloatTy() ? "f" : ""),
                     X->getType(), {X, Slot});
    return B.CreateInsertValue(
        B.CreateInsertValue(PoisonValue::get(Pair), First, 0),
        B.CreateLoad(Pair->getElementType(1), Slot), 1);
  };
}

/// The value of \p V, if the function's own text makes it a constant.
static Constant *constantOf(Value *V, unsigned Depth = 8) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == 0)
    return dyn_cast<Constant>(V);
  if (auto *Load = dyn_cast<LoadInst>(I)) {
    auto *Local = dyn_cast<AllocaInst>(Load->getPointerOperand());
    if (!Local || !isAllocaPromotable(Local))
      return nullptr;
    auto Stores =
        filter_to_vector(to_vector(Local->users()), IsaPred<StoreInst>);
    return Stores.size() == 1 ? constantOf(Stores[0]->getOperand(0), Depth - 1)
                              : nullptr;
  }
  if (!isa<BinaryOperator, UnaryOperator, CastInst>(I))
    return nullptr;
  SmallVector<Constant *, 2> Operands;
  for (Value *Operand : I->operands())
    if (!Operands.emplace_back(constantOf(Operand, Depth - 1)))
      return nullptr;
  return ConstantFoldInstOperands(I, Operands, I->getDataLayout());
}

/// Before it inlines anything, nvcc evaluates these functions of constants with
/// the host's library, whose last bit may differ from libdevice's.
static Constant *evaluate(StringRef Name, CallInst &Call) {
  using Unary = double (*)(double);
  static const StringMap<Unary> Functions = {
      {"acos", acos}, {"asin", asin},   {"atan", atan}, {"cos", cos},
      {"cosh", cosh}, {"exp", exp},     {"exp2", exp2}, {"log", log},
      {"sin", sin},   {"log10", log10}, {"sinh", sinh}, {"sqrt", sqrt},
      {"tan", tan},   {"tanh", tanh}};
  Name.consume_back("f");
  Unary Function = Functions.lookup(Name);
  if (!Function && Name != "pow" && Name != "atan2")
    return nullptr;
  SmallVector<double, 2> X;
  for (Value *Argument : Call.args()) {
    auto *Known = dyn_cast_or_null<ConstantFP>(constantOf(Argument));
    if (!Known)
      return nullptr;
    X.push_back(Known->getValue().convertToDouble());
  }
  auto *Result = cast<ConstantFP>(
      ConstantFP::get(Call.getType(), Function        ? Function(X[0])
                                      : Name == "pow" ? pow(X[0], X[1])
                                                      : atan2(X[0], X[1])));
  return Result->getValue().isNormal() ? Result : nullptr;
}

Lowering dialect::findMath(StringRef Name, const MathOptions &Math) {
  if (Name == "llvm.round.f32" || Name == "llvm.round.f64")
    Name = Name.ends_with("32") ? "roundf" : "round";
  if (Name.starts_with("llvm."))
    return findSplitting(Name);
  if (Name == "scalbln" || Name == "scalblnf")
    return scaleByLong;
  if (Lowering Found = findInstruction(Name, Math))
    return Found;
  std::string Target = libDeviceName(Name, Math);
  if (Target.empty())
    return findComplex(Name);
  return [Name, Target](Builder &B, CallInst &Call) -> Value * {
    if (Constant *Known = evaluate(Name, Call))
      return Known;
    return callFunction(B, "__nv_" + Target, Call.getType(), argumentsOf(Call));
  };
}

void dialect::adjustArithmetic(Module &M, const MathOptions &Math) {
  bool Approximate =
      Math.FastIntrinsics && Math.FlushDenormals && !Math.PreciseDivision;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (Approximate && I.getOpcode() == Instruction::FDiv &&
          I.getType()->isFloatTy())
        I.setHasApproxFunc(true);
      Type *Narrow = I.getType();
      if (!isa<FPToSIInst, FPToUIInst>(I) ||
          Narrow->getScalarSizeInBits() >= 32)
        continue;
      Builder B(&I);
      I.replaceAllUsesWith(B.CreateTrunc(
          B.CreateCast(cast<CastInst>(I).getOpcode(), I.getOperand(0),
                       Narrow->getWithNewBitWidth(32)),
          Narrow));
      I.eraseFromParent();
    }
}
