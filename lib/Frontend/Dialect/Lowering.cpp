//===- Lowering.cpp - Pieces that the lowerings share ---------------------===//

#include "Lowering.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::dialect;

StringRef dialect::sourceName(const Function &F) {
  StringRef Rest = F.getName();
  size_t Length;
  if (!Rest.consume_front("_Z"))
    return Rest;
  Rest.consume_front("L");
  return Rest.consumeInteger(10, Length) ? F.getName()
                                         : Rest.take_front(Length);
}

ScalarType::ScalarType(const Value &Code) {
  unsigned Number = cast<ConstantInt>(Code).getZExtValue();
  Bits = Number / 4 * 8;
  IsSigned = Number % 4 == 1;
  IsFloat = Number % 4 == 2;
}

Value *dialect::coerce(Builder &B, Value *V, Type *To) {
  Type *From = V->getType();
  if (From == To)
    return V;
  if (To->isIntegerTy(1))
    return B.CreateIsNotNull(V);
  if (From->isIntegerTy() && To->isIntegerTy())
    return B.CreateZExtOrTrunc(V, To);
  if (From->isPointerTy() && To->isPointerTy())
    return B.CreateAddrSpaceCast(V, To);
  return B.CreateBitOrPointerCast(V, To);
}

static SmallVector<Type *> typesOf(ArrayRef<Value *> Values) {
  return map_to_vector(Values, [](Value *V) { return V->getType(); });
}

Value *dialect::callIntrinsic(Builder &B, Intrinsic::ID ID,
                              ArrayRef<Value *> Arguments) {
  SmallVector<Value *> Coerced;
  for (auto [Argument, Wanted] :
       zip_equal(Arguments, Intrinsic::getType(B.getContext(), ID)->params()))
    Coerced.push_back(coerce(B, Argument, Wanted));
  return B.CreateIntrinsic(ID, Coerced);
}

Value *dialect::callFunction(Builder &B, const Twine &Name, Type *Result,
                             ArrayRef<Value *> Arguments) {
  return B.CreateCall(
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          Name.str(), FunctionType::get(Result, typesOf(Arguments), false)),
      Arguments);
}

static std::string constraintFor(Type *T) {
  if (T->isFloatingPointTy())
    return T->isFloatTy() ? "f" : "d";
  if (T->isPointerTy() || T->isIntegerTy(64))
    return "l";
  return T->isIntegerTy(16) ? "h" : T->isIntegerTy(32) ? "r" : "q";
}

Value *dialect::callPTX(Builder &B, const Twine &Text, ArrayRef<Type *> Results,
                        ArrayRef<Value *> Arguments, Effects Kind) {
  SmallVector<std::string> Constraints;
  for (Type *T : Results)
    Constraints.push_back("=" + constraintFor(T));
  for (Value *V : Arguments)
    Constraints.push_back(constraintFor(V->getType()));
  if (Kind == Effects::Any)
    Constraints.push_back("~{memory}");

  Type *Result = Results.empty() ? B.getVoidTy()
                 : Results.size() == 1
                     ? Results[0]
                     : StructType::get(B.getContext(), Results);
  CallInst *Call = B.CreateCall(
      InlineAsm::get(FunctionType::get(Result, typesOf(Arguments), false),
                     Text.str(), join(Constraints, ","), Kind == Effects::Any),
      Arguments);
  Call->setDoesNotThrow();
  if (Kind != Effects::Any) {
    Call->addFnAttr(Attribute::WillReturn);
    Call->setMemoryEffects(
        Kind == Effects::None
            ? MemoryEffects::none()
            : MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
  }
  return Call;
}

std::string dialect::operandVector(unsigned First, unsigned Count) {
  return "{" +
         join(map_range(seq(First, First + Count),
                        [](unsigned N) { return "$" + utostr(N); }),
              ", ") +
         "}";
}

void dialect::replaceCall(Builder &B, CallInst &Call, Value *Result) {
  if (!Call.use_empty())
    Call.replaceAllUsesWith(coerce(B, Result, Call.getType()));
  Call.eraseFromParent();
}
