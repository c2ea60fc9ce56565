//===- Expressions.cpp - Random indices and values ------------------------===//

#include "Expressions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace cudaclang::harness::generator;

Index Expressions::constant(int64_t Value) {
  return {itostr(Value), [=](const Sizes &) { return Interval{Value, Value}; }};
}

template <typename Function>
static Index parameter(std::string Name, Function Value) {
  return {std::move(Name),
          [=](const Sizes &Now) { return Interval{Value(Now), Value(Now)}; }};
}

static Index operator+(Index A, Index B) {
  return {A.Text + " + " + B.Text, [=](const Sizes &Now) {
            Interval Left = A.Bounds(Now), Right = B.Bounds(Now);
            return Interval{Left.Low + Right.Low, Left.High + Right.High};
          }};
}

static std::string parenthesize(const Index &A) {
  return StringRef(A.Text).contains(' ') ? "(" + A.Text + ")" : A.Text;
}

static Index operator-(Index A, Index B) {
  return {A.Text + " - " + parenthesize(B), [=](const Sizes &Now) {
            Interval Left = A.Bounds(Now), Right = B.Bounds(Now);
            return Interval{Left.Low - Right.High, Left.High - Right.Low};
          }};
}

/// \p Factor has one value.
static Index operator*(Index A, Index Factor) {
  return {parenthesize(A) + " * " + Factor.Text, [=](const Sizes &Now) {
            Interval Left = A.Bounds(Now);
            int64_t By = Factor.Bounds(Now).Low;
            return By < 0 ? Interval{Left.High * By, Left.Low * By}
                          : Interval{Left.Low * By, Left.High * By};
          }};
}

/// An expression whose value is in [0, Limit), or zero.
static Index below(std::string Text, Index Limit) {
  return {std::move(Text), [=](const Sizes &Now) {
            return Interval{0,
                            std::max<int64_t>(Limit.Bounds(Now).High - 1, 0)};
          }};
}

std::string Expressions::sizeName(Dimension Along) {
  return {'n', "xypq"[Along]};
}

static Index sizeOf(Dimension Along) {
  // With a size of zero nothing is accessed, so any bounds will do.
  return parameter(Expressions::sizeName(Along), [=](const Sizes &Now) {
    return std::max<int64_t>(Now.Count[Along], 1);
  });
}

static Index sizeOf(const Counter &Variable) {
  return Variable.Along ? sizeOf(*Variable.Along)
                        : Expressions::constant(Variable.Fixed);
}

static Index pitchOf(const Counter &Column, bool IsPadded) {
  if (!IsPadded || !Column.Along)
    return sizeOf(Column);
  Dimension Along = *Column.Along;
  return parameter({'l', 'd', "xypq"[Along]},
                   [=](const Sizes &Now) { return Now.Pitch[Along]; });
}

Index Expressions::indexOf(const Counter &Variable) const {
  return {Variable.Name, [=](const Sizes &Now) {
            int64_t Last = sizeOf(Variable).Bounds(Now).High - 1;
            return Interval{Variable.Low, std::max(Last, Variable.Low)};
          }};
}

Index Expressions::flatten(Index Row, const Counter &Column,
                           bool IsPadded) const {
  return std::move(Row) * pitchOf(Column, IsPadded) + indexOf(Column);
}

const Counter &Expressions::anyCounter() {
  return Choose.percent(50) ? Scope.back() : Choose.among(Scope);
}

unsigned Expressions::anyArray(ArrayPlan::Role Use) {
  std::vector<unsigned> Found;
  for (auto [Number, Array] : enumerate(Kernel.Arrays))
    if (Array.Use == Use)
      Found.push_back(Number);
  return Choose.among(Found);
}

unsigned Expressions::helperArray(ArrayPlan::Role Use) {
  static const NumberType Whole{"int", "int32", "unsigned", ""};
  if (none_of(Kernel.Arrays, [&](auto &Array) { return Array.Use == Use; })) {
    std::string Name = Use == ArrayPlan::Gather        ? "where"
                       : Use == ArrayPlan::Permutation ? "order"
                       : Use == ArrayPlan::RowStarts   ? "starts"
                                                       : "counts";
    Kernel.Arrays.push_back({Name, Name, Use, &Whole});
  }
  return anyArray(Use);
}

std::string Expressions::element(unsigned Number, Index At) {
  ArrayPlan &Array = Kernel.Arrays[Number];
  std::string Text = Array.Pointer + "[" + At.Text + "]";
  if (Array.Width > 1)
    Text += {'.', "xyzw"[Choose.below(Array.Width)]};
  Array.Indices.push_back(std::move(At));
  return Text;
}

/// An index along one dimension.
Index Expressions::lineIndex() {
  const Counter &Variable = anyCounter();
  Index Plain = indexOf(Variable);
  switch (Choose.below(24)) {
  case 0:
  case 1:
    return Plain + constant(Choose.between(1, 3));
  case 2:
    if (Kernel.IsSigned || Variable.Low > 0)
      return Plain - constant(1);
    return Plain;
  case 3:
    return Plain * constant(Choose.between(2, 4));
  case 4:
    return sizeOf(Variable) - constant(1) - Plain;
  case 5:
  case 6:
    return Plain + indexOf(Choose.among(Scope));
  case 7:
    return Plain + constant(MaxBack) +
           parameter("back", [](const Sizes &Now) { return -Now.Back; });
  case 8:
    return below(Variable.Name + " / d", sizeOf(Variable));
  case 9:
    return below(Variable.Name + " % d", sizeOf(Variable));
  case 10:
    return below(
        cat({"(", Variable.Name, " > 0 ? ", Variable.Name, " - 1 : 0)"}),
        sizeOf(Variable));
  case 11:
    return below("(I)" + element(helperArray(ArrayPlan::Gather), Plain),
                 sizeOf(P));
  default:
    return Plain;
  }
}

Index Expressions::anyIndex() {
  if (Choose.percent(4))
    return constant(Choose.between(0, 2));
  if (Scope.size() < 2 || Choose.percent(30))
    return lineIndex();

  // Two different counters, most often with the innermost among them.
  size_t First =
      Choose.percent(75) ? Scope.size() - 1 : Choose.below(Scope.size());
  size_t Second = (First + 1 + Choose.below(Scope.size() - 1)) % Scope.size();
  if (Choose.percent(50))
    std::swap(First, Second);
  Index Row = Choose.percent(80) ? indexOf(Scope[First]) : lineIndex();
  Index Flat = flatten(std::move(Row), Scope[Second], Choose.percent(50));
  if (Choose.percent(20))
    return Flat + constant(Choose.between(1, 2));
  return Choose.percent(8) ? Flat + indexOf(anyCounter()) : Flat;
}

Index Expressions::ownIndex(const Ownership &Owner, bool Earlier) {
  const Counter &Fast = Scope[Kernel.Rank == 2 && Owner.IsTransposed];
  Index Item = indexOf(Fast), Items = pitchOf(Fast, Owner.IsPadded);
  if (Kernel.Rank == 1 && Owner.Kind == Ownership::Reversed)
    return sizeOf(X) - constant(1) - Item;
  if (Kernel.Rank == 1 && Owner.Kind == Ownership::Scattered)
    return below(element(helperArray(ArrayPlan::Permutation), Item), sizeOf(X));
  if (Kernel.Rank == 2) {
    const Counter &Slow = Scope[!Owner.IsTransposed];
    Item = flatten(indexOf(Slow), Fast, Owner.IsPadded);
    Items = Items * sizeOf(Slow);
  }
  if (Kernel.HasLayers) {
    Item = indexOf(Scope[2]) * Items + Item;
    Items = Items * sizeOf(Q);
  }
  if (Owner.Kind == Ownership::Strided)
    return Item * constant(3) + constant(Choose.between(0, 2));
  if (Owner.Kind != Ownership::Row && Owner.Kind != Ownership::Column)
    return Item;

  // Its elements are numbered by the innermost loop along P, if there is one.
  auto Loop =
      find_if(reverse(Scope), [](auto &Next) { return Next.Along == P; });
  Index Step = Loop == Scope.rend() ? constant(0) : indexOf(*Loop);
  if (Earlier && Loop != Scope.rend() && Loop->Low > 0)
    Step = Step - constant(Choose.between(1, Loop->Low));
  if (Owner.Kind == Ownership::Column)
    return Step * Items + Item;
  // Padded, as the size may be zero.
  return Item * pitchOf({"", P}, /*IsPadded=*/true) + Step;
}

std::string Expressions::ownElement(unsigned Output, bool Earlier) {
  return element(Output, ownIndex(Owners[Output], Earlier));
}

std::string Expressions::load() {
  unsigned Input = anyArray(ArrayPlan::Input);
  // Reading as an output is written lets the two be one buffer without a race.
  Index At = Choose.percent(25) ? ownIndex(Owners[anyArray(ArrayPlan::Output)],
                                           Choose.percent(30))
                                : anyIndex();
  const ArrayPlan &Array = Kernel.Arrays[Input];
  if (Array.Width > 1 || Choose.percent(93))
    return "(V)" + element(Input, std::move(At));

  std::string Call = cat({"(V)", Choose.oneOf({"fetch", "fetch", "fetchApart"}),
                          "(", Array.Pointer, ", ", At.Text, ")"});
  element(Input, std::move(At));
  return Call;
}

std::string Expressions::neighbour(unsigned Input, ArrayRef<Index> Steps) {
  std::vector<Index> Place;
  std::vector<std::string> Tests;
  for (auto [Variable, Step] : zip(Scope, Steps)) {
    std::string Size = sizeName(*Variable.Along);
    // Steps are counted from one to the left, so that none is negative.
    Index Padded = indexOf(Variable) + Step;
    std::string Moved = "(int)(" + Padded.Text + ") - 1";
    if (Step.Text == "1")
      Place.push_back(Edges == Edge::Padded ? Padded : indexOf(Variable));
    else if (Edges == Edge::Padded)
      Place.push_back(Padded);
    else
      Place.push_back(
          below(Edges == Edge::Clamped
                    ? cat({"min(max(", Moved, ", 0), (int)", Size, " - 1)"})
                : Edges == Edge::Wrapped
                    ? cat({"(", Padded.Text, " + ", Size, " - 1) % ", Size})
                    : "(" + Moved + ")",
                sizeOf(Variable)));
    if (Edges == Edge::Tested && Step.Text != "1")
      Tests.push_back(cat({Moved, " >= 0 && ", Moved, " < (int)", Size}));
  }
  std::string Text =
      "(V)" +
      element(Input, Place.size() == 1
                         ? Place[0]
                         : Place[1] * pitchOf(Scope[0], PadsRows) + Place[0]);
  return Tests.empty() ? Text
                       : cat({"(", join(Tests, " && "), " ? ", Text, " : 0)"});
}

std::string Expressions::leaf() {
  switch (Choose.below(20)) {
  case 0:
    return cat({"(V)", itostr(Choose.between(1, 9))});
  case 1:
  case 2:
    return "alpha";
  case 3:
    return "(V)" + anyCounter().Name;
  case 4:
    return "(V)" + ownElement(anyArray(ArrayPlan::Output), Choose.percent(70));
  case 5:
    return cat({"(V)", Choose.oneOf({"constantTable", "deviceTable"}), "[",
                anyCounter().Name, " & 7]"});
  case 6:
    return cat({"(V)(", anyCounter().Name, Choose.oneOf({" / d)", " % d)"})});
  case 7:
  case 8:
    return Locals.empty() ? load() : Choose.among(Locals);
  default:
    return load();
  }
}

std::string Expressions::condition() {
  if (Choose.percent(50))
    return cat({load(), Choose.oneOf({" < ", " > "}),
                Main.isReal() ? "0.25f" : "100"});
  return cat(
      {anyCounter().Name, Choose.oneOf({" % 3 != 0", " > 1", " != 5",
                                        " + 1 < nx", " < np", " % d == 0"})});
}

std::string Expressions::value(unsigned Depth) {
  if (Depth == 0 || Choose.percent(15))
    return leaf();
  auto Part = [&] { return value(Depth - 1); };
  switch (Choose.below(16)) {
  case 0:
    return cat({"(", condition(), " ? ", Part(), " : ", Part(), ")"});
  case 1:
    return cat({Choose.oneOf({"min", "max"}), "(", Part(), ", ", Part(), ")"});
  case 2:
    if (Main.isReal())
      return cat({"(", Part(), " / alpha)"});
    return cat({"(V)(", Choose.oneOf({"", "(int)"}), Part(),
                Choose.oneOf({" / ", " % "}),
                Choose.oneOf({"(int)d", "(unsigned)d", "(-1 - (int)d)", "7"}),
                ")"});
  case 3:
    if (Main.isReal())
      return cat({"sqrt(fabs(", Part(), "))"});
    return cat({"(", Part(), Choose.oneOf({" >> ", " << "}),
                itostr(Choose.between(1, 7)), ")"});
  case 4:
    if (!Main.isReal())
      return cat(
          {"(", Part(), Choose.oneOf({" ^ ", " & ", " | "}), Part(), ")"});
    [[fallthrough]];
  default:
    return cat(
        {"(", Part(), Choose.oneOf({" + ", " * ", " * ", " - "}), Part(), ")"});
  }
}
