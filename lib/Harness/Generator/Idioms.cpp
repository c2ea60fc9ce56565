//===- Idioms.cpp - Products, stencils and filters ------------------------===//

#include "KernelWriter.h"

using namespace llvm;
using namespace cudaclang::harness;
using namespace cudaclang::harness::generator;

void KernelWriter::writeSum(function_ref<void(const std::string &)> Inside) {
  bool InMemory = Choose.percent(40);
  std::string Sum = InMemory ? anyOutput() : fresh("sum");
  line(InMemory ? Sum + Choose.oneOf({" = 0;", " *= alpha;", " += 1;"})
                : "V " + Sum + " = 0;");
  Inside(Sum);
  if (!InMemory)
    line(cat(
        {anyOutput(), Choose.oneOf({" = ", " = ", " += alpha * "}), Sum, ";"}));
}

/// A matrix product, a table of distances, or all pairs of bodies.
void KernelWriter::writeProduct() {
  auto Operand = [&](unsigned Axis) {
    const Counter &Step = Make.Scope.back(), &Own = Make.Scope[Axis];
    unsigned Input = Make.anyArray(ArrayPlan::Input);
    if (Axis == Kernel.Rank)
      return "(V)" + Make.element(Input, Make.indexOf(Step));
    if (Kernel.Rank == 1 && Choose.percent(40))
      return "(V)" + Make.element(Input, Make.indexOf(Own));
    return "(V)" + Make.element(Input, Choose.percent(Axis == X ? 35 : 80)
                                           ? Make.flatten(Make.indexOf(Own),
                                                          Step, Make.PadsRows)
                                           : Make.flatten(Make.indexOf(Step),
                                                          Own, Make.PadsRows));
  };
  writeSum([&](const std::string &Sum) {
    writeLoop(
        [&] {
          if (Choose.percent(65))
            return line(cat({Sum, " += ", Choose.oneOf({"", "", "alpha * "}),
                             Operand(1), " * ", Operand(0), ";"}));
          line(cat({"V gap = ", Operand(1), " - ", Operand(0), ";"}));
          line(cat(
              {Sum, Choose.oneOf({" += gap * gap;", " += min(gap, alpha);"})}));
        },
        /*AlongP=*/true);
  });
}

void KernelWriter::writeStencil() {
  std::string Text;
  unsigned Input = Make.anyArray(ArrayPlan::Input);
  for (unsigned Count = Choose.oneOf({1, 1, 2, 3, 5, 7}); Count; --Count) {
    std::vector<Index> Steps;
    for (unsigned Axis = 0; Axis != Kernel.Rank; ++Axis)
      Steps.push_back(
          Expressions::constant(Text.empty() ? 1 : Choose.below(3)));
    if (Choose.percent(20))
      Input = Make.anyArray(ArrayPlan::Input);
    Text = cat({Text, Text.empty() ? "" : Choose.oneOf({" + ", " - alpha * "}),
                Make.neighbour(Input, Steps)});
  }
  line(cat(
      {anyOutput(), Choose.oneOf({" = ", " = alpha * ", " += "}), Text, ";"}));
}

/// A filter, in as many dimensions as the threads have.
void KernelWriter::writeWindow() {
  writeSum([&](const std::string &Sum) {
    auto Tap = [&] {
      std::vector<Index> Steps;
      for (unsigned Axis : seq(Kernel.Rank))
        Steps.push_back(Make.indexOf(Make.Scope[Make.Scope.size() - 1 - Axis]));
      line(cat({Sum,
                " += ", Make.neighbour(Make.anyArray(ArrayPlan::Input), Steps),
                " * (V)",
                Make.element(Make.anyArray(ArrayPlan::Input), Steps[0]), ";"}));
    };
    writeLoop([&] { Kernel.Rank == 2 ? writeLoop(Tap) : Tap(); });
  });
}

void KernelWriter::writeIdiom() {
  Make.Edges = Choose.oneOf(
      {Edge::Padded, Edge::Padded, Edge::Clamped, Edge::Wrapped, Edge::Tested});
  Make.PadsRows = Choose.percent(40);
  unsigned Kind = Choose.below(5);
  Kind < 2 ? writeProduct() : Kind < 4 ? writeStencil() : writeWindow();
}
