//===- Statements.cpp - Loops and what goes in them -----------------------===//

#include "KernelWriter.h"

using namespace llvm;
using namespace cudaclang::harness;
using namespace cudaclang::harness::generator;

static constexpr unsigned MaxLoopDepth = 2;

std::string KernelWriter::loopHead(Counter &Variable, bool AlongP) {
  const std::string &K = Variable.Name;
  auto Head = [&](const std::string &First, const std::string &Test,
                  const std::string &Step) {
    return cat({"for (I ", K, " = ", First, "; ", K, Test, "; ", K, Step, ")"});
  };
  if (!AlongP && Choose.percent(IsIdiom ? 40 : 12)) {
    Variable.Fixed = Choose.oneOf({2, 3, 4, 5, 9, 16, 40, 70});
    return Head("0", " < " + itostr(Variable.Fixed), "++");
  }
  const Counter &Outer = Choose.among(Make.Scope);
  if (!AlongP && Outer.Along && Choose.percent(8)) {
    Variable.Along = Outer.Along;
    return Head("0", Choose.oneOf({" < ", " <= "}) + Outer.Name, "++");
  }

  Variable.Along = AlongP      ? P
                   : LoopDepth ? Choose.oneOf({Q, Q, P})
                               : Choose.oneOf({P, P, P, Q, X});
  std::string Size = Expressions::sizeName(*Variable.Along);
  switch (Choose.below(IsIdiom ? 50 : 16)) {
  case 0:
    return Head(Outer.Name + Choose.oneOf({"", " + 1"}), " < " + Size, "++");
  case 1:
    return Head("0", " < " + Size, " += " + itostr(Choose.between(2, 4)));
  case 2:
    return Head("0", " != " + Size, "++");
  case 3:
    if (Kernel.IsSigned)
      return Head(Size + " - 1", " >= 0", "--");
    return cat({"for (I ", K, " = ", Size, "; ", K, "-- > 0;)"});
  case 4:
  case 5:
  case 6:
    Variable.Low = Choose.oneOf({1, 1, 2});
    return Head(itostr(Variable.Low), " < " + Size, "++");
  case 7:
    return Head("0", " < " + Size, " += d");
  default:
    return Head("0", " < " + Size, "++");
  }
}

void KernelWriter::writeLoop(function_ref<void()> Inside, bool AlongP) {
  Counter Variable{fresh("k"), std::nullopt};
  if (Choose.percent(4))
    line(Choose.oneOf({"#pragma unroll 1", "#pragma unroll 4"}));
  open(loopHead(Variable, AlongP));
  Make.Scope.push_back(Variable);
  std::vector<Dimension> &Nest = Kernel.Nests.emplace_back();
  for (const Counter &Next : Make.Scope)
    if (Next.Along)
      Nest.push_back(*Next.Along);
  size_t Locals = Make.Locals.size();
  ++LoopDepth;

  if (Choose.percent(6))
    line(cat({"if (", Make.condition(), ") ",
              Choose.oneOf({"continue;", "continue;", "break;"})}));
  Inside();

  --LoopDepth;
  Make.Locals.resize(Locals);
  Make.Scope.pop_back();
  close();
}

void KernelWriter::writeUpdate(const std::string &Target, unsigned Size) {
  std::string Guard =
      Choose.percent(10) ? "if (" + Make.condition() + ") " : "";
  if (Choose.percent(80))
    line(cat({Guard, Target, Choose.oneOf({" += ", " += ", " -= "}),
              Make.value(Size), ";"}));
  else
    line(
        cat({Guard, Target, " = (V)", Target,
             Main.isReal() ? " * 0.5f + " : " * 3 + ", Make.value(Size), ";"}));
}

void KernelWriter::writeSumInMemory() {
  std::vector<std::string> Targets = {anyOutput()};
  if (Choose.percent(20))
    Targets.push_back(anyOutput());
  if (Choose.percent(50))
    line(Targets[0] + Choose.oneOf({" = 0;", " *= alpha;"}));
  auto Updates = [&] {
    for (const std::string &Target : Targets)
      writeUpdate(Target, Choose.between(1, 2));
  };
  writeLoop([&] {
    if (LoopDepth < MaxLoopDepth && Choose.percent(15))
      return writeLoop(Updates);
    Updates();
  });
}

void KernelWriter::writeSumInRegister() {
  std::string Sum = fresh("sum");
  line(cat({"V ", Sum, " = ", Choose.percent(70) ? "0" : Make.value(0), ";"}));
  writeLoop([&] {
    if (LoopDepth < MaxLoopDepth && Choose.percent(20))
      return writeLoop([&] { writeUpdate(Sum, 1); });
    writeUpdate(Sum, Choose.between(1, 2));
    if (Choose.percent(15))
      line(anyOutput() + " = " + Sum + ";");
  });
  Make.Locals.push_back(Sum);
  line(cat(
      {anyOutput(), Choose.oneOf({" = ", " += ", " = alpha * "}), Sum, ";"}));
}

void KernelWriter::writeSparseRow() {
  unsigned Starts = Make.helperArray(ArrayPlan::RowStarts);
  Index Row = Make.indexOf(Make.Scope[0]);
  Index Next{Row.Text + " + 1", [Row](const Sizes &Now) {
               return Interval{1, Row.Bounds(Now).High + 1};
             }};
  Index Entry{fresh("e"), [Next](const Sizes &Now) {
                return Interval{0, Next.Bounds(Now).High * SparseRow - 1};
              }};
  open(cat({"for (I ", Entry.Text, " = ", Make.element(Starts, Row), "; ",
            Entry.Text, " < (I)", Make.element(Starts, Next), "; ", Entry.Text,
            "++)"}));
  Index Column{Make.element(Make.helperArray(ArrayPlan::Gather), Entry),
               Make.indexOf({"", P}).Bounds};
  line(cat({anyOutput(), " += (V)",
            Make.element(Make.anyArray(ArrayPlan::Input), Entry), " * (V)",
            Make.element(Make.anyArray(ArrayPlan::Input), Column), ";"}));
  close();
}

void KernelWriter::writePointerWalk() {
  unsigned Input = Make.anyArray(ArrayPlan::Input);
  const ArrayPlan Array = Kernel.Arrays[Input];
  const Counter Row = Make.Scope[Choose.below(Kernel.Rank)];
  Make.element(Input, Make.flatten(Make.indexOf(Row), {"", P}, true));
  Kernel.Nests.push_back({X, Y, P});
  std::string Cursor = fresh("p"),
              Start = Array.Pointer + " + " + Row.Name + " * ldp";
  open(cat({"for (auto *", Cursor, " = ", Start, "; ", Cursor,
            Choose.oneOf({" != ", " < "}), Start, " + np; ++", Cursor, ")"}));
  line(cat({anyOutput(), " += (V)", Array.Width > 1 ? "" : "*", Cursor,
            Array.Width > 1 ? "->y;" : ";"}));
  close();
}

void KernelWriter::writeLocalArray() {
  std::string Bins = fresh("bins");
  line("V " + Bins + "[4] = {};");
  writeLoop(
      [&] { writeUpdate(Bins + "[" + Make.Scope.back().Name + " & 3]", 1); });
  line(cat({anyOutput(), " = ", Bins, "[0] + ", Bins, "[i & 3];"}));
}

void KernelWriter::writeStatement() {
  unsigned Kind = Choose.below(LoopDepth < MaxLoopDepth ? 32 : 9);
  if (Kind < 7) {
    std::string Guard =
        Choose.percent(15) ? "if (" + Make.condition() + ") " : "";
    line(cat({Guard, anyOutput(), Choose.oneOf({" = ", " = ", " += "}),
              Make.value(Choose.between(1, 3)), ";"}));
  } else if (Kind == 7) {
    line(cat({Choose.oneOf({"addTo(&", "addToApart(&"}), anyOutput(), ", ",
              Make.value(1), ");"}));
  } else if (Kind == 8) {
    Index Bin{"i & 3", [](const Sizes &) { return Interval{0, 3}; }};
    if (Choose.percent(40))
      line(cat({"atomicAdd(&",
                Make.element(Make.helperArray(ArrayPlan::Counter), Bin), ", ",
                Make.condition(), ");"}));
    writeUpdate(anyOutput(), 1);
  } else if (Kind < 17) {
    writeSumInMemory();
  } else if (Kind < 23) {
    writeSumInRegister();
  } else if (Kind < 29 || LoopDepth > 0) {
    writeLoop([&] { writeStatements(); }, /*AlongP=*/true);
  } else if (Kind == 29) {
    writeSparseRow();
  } else if (Kind == 30) {
    writePointerWalk();
  } else {
    writeLocalArray();
  }
}

void KernelWriter::writeStatements() {
  // Inside a loop, the simplest bodies are the commonest in real code.
  if (LoopDepth > 0 && Choose.percent(60))
    return line(cat({anyOutput(), Choose.oneOf({" = ", " += "}),
                     Make.value(Choose.between(1, 2)), ";"}));
  for (unsigned Count = Choose.oneOf({1, 1, 1, 2}); Count; --Count)
    writeStatement();
}
