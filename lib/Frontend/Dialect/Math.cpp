//===- Math.cpp - The math library and the arithmetic intrinsics ----------===//
//
// Nearly all are in libdevice under their own name, which is also where nvcc
// gets them. The few that are one instruction are emitted directly, so that a
// simple kernel is compiled without opening the library.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"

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

Lowering dialect::findMath(StringRef Name, const MathOptions &Math) {
  if (Name == "scalbln" || Name == "scalblnf")
    return scaleByLong;
  if (Lowering Found = findInstruction(Name, Math))
    return Found;
  std::string Target = libDeviceName(Name, Math);
  if (Target.empty())
    return findComplex(Name);
  return [Target](Builder &B, CallInst &Call) {
    return callFunction(B, "__nv_" + Target, Call.getType(), argumentsOf(Call));
  };
}

void dialect::widenConversions(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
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
