//===- Statements.cpp - The body of a random kernel -----------------------===//

#include "Expressions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace cudaclang::harness;
using namespace cudaclang::harness::generator;

static const NumberType NumberTypes[] = {
    {"float", "float32", "float", "[-1, 1]"},
    {"double", "float64", "double", "[-1, 1]"},
    {"int", "int32", "unsigned", "[-1000, 1000]"},
    {"unsigned", "uint32", "unsigned", "[0, 4294967296]"},
    {"long long", "int64", "unsigned long long", "[-99999999999, 99999999999]"},
    {"short", "int16", "unsigned", "[-300, 300]"},
    {"unsigned short", "uint16", "unsigned", "[0, 65536]"},
    {"unsigned char", "uint8", "unsigned", "[0, 256]"},
    {"signed char", "int8", "unsigned", "[-128, 128]"}};

static constexpr unsigned MaxLoopDepth = 2;

namespace {

class KernelWriter {
public:
  KernelWriter(KernelPlan &Kernel, Dice &Choose)
      : Kernel(Kernel), Choose(Choose),
        Main(Choose.percent(45) ? NumberTypes[0] : Choose.among(NumberTypes)),
        Make(Kernel, Main, Choose) {}

  void write();

private:
  void chooseArrays();
  std::string signature(StringRef IndexType) const;

  void line(const std::string &Text) {
    Body += std::string(2 * Depth, ' ') + Text + "\n";
  }
  void open(const std::string &Head) {
    line(Head + " {");
    ++Depth;
  }
  void close() {
    --Depth;
    line("}");
  }
  std::string fresh(StringRef Stem) { return Stem.str() + utostr(NextName++); }

  void writeIndependentThreads();
  void writeCooperatingThreads();
  void writeTiledSum(const std::string &Sum);
  void writeExchange(const std::string &Sum);

  void writeStatements();
  void writeStatement();
  /// Writes a loop around what \p Inside writes.
  void writeLoop(function_ref<void()> Inside, bool AlongP = false);
  std::string loopHead(Counter &Variable, bool AlongP);
  void writeUpdate(const std::string &Target, unsigned Size);
  void writeSumInMemory();
  void writeSumInRegister();
  void writeSparseRow();
  void writePointerWalk();
  void writeLocalArray();
  /// The kernels that people write most, with few liberties taken.
  void writeIdiom();
  void writeProduct();
  void writeStencil();
  void writeWindow();
  /// Sums what \p Inside adds to the target that it is given.
  void writeSum(function_ref<void(const std::string &)> Inside);
  std::string anyOutput() {
    return Make.ownElement(Make.anyArray(ArrayPlan::Output));
  }

  KernelPlan &Kernel;
  Dice &Choose;
  const NumberType &Main;
  Expressions Make;
  std::string Body;
  bool IsIdiom = false;
  unsigned Depth = 1, LoopDepth = 0, NextName = 0;
};

} // namespace

void KernelWriter::chooseArrays() {
  unsigned Outputs = Choose.oneOf({1, 1, 1, 2});
  unsigned Count = Outputs + Choose.between(1, 3);
  bool Promises = Choose.percent(15);
  if (Choose.percent(20))
    Kernel.Bundled = Choose.between(1, Count);
  for (unsigned Number : seq(Count)) {
    bool IsOutput = Number < Outputs;
    ArrayPlan Array;
    Array.Name = (IsOutput ? "out" : "in") + utostr(Number);
    Array.Pointer = (Number < Kernel.Bundled ? "s." : "") + Array.Name;
    Array.Use = IsOutput ? ArrayPlan::Output : ArrayPlan::Input;
    Array.Type = &Main;
    // Converting a real to an integer may be undefined, so that never happens.
    const NumberType &Other = Choose.among(NumberTypes);
    if (Choose.percent(15) &&
        (Other.isReal() == Main.isReal() || (!IsOutput && Main.isReal())))
      Array.Type = &Other;
    if (Choose.percent(8))
      Array.Width = Array.Type == NumberTypes && Choose.percent(50) ? 4 : 2;
    Array.IsRestrict = Promises && Choose.percent(80);
    Kernel.Arrays.push_back(std::move(Array));

    using O = Ownership;
    Make.Owners.push_back(
        {Choose.oneOf({O::Element, O::Element, O::Element, O::Element,
                       O::Element, O::Element, O::Row, O::Row, O::Column,
                       O::Strided, O::Reversed, O::Scattered}),
         Choose.percent(50), Choose.percent(15)});
    if (IsIdiom && Choose.percent(85))
      Make.Owners.back().Kind = O::Element;
  }
}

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

void KernelWriter::writeIndependentThreads() {
  Kernel.Rank = Choose.percent(IsIdiom ? 60 : 35) ? 2 : 1;
  Kernel.IsTransposed = Kernel.Rank == 2 && Choose.percent(25);
  Kernel.Threads = Choose.oneOf(
      {Mapping::Guarded, Mapping::Guarded, Mapping::Guarded, Mapping::Guarded,
       Mapping::Guarded, Mapping::Guarded, Mapping::Exact, Mapping::GridStride,
       Mapping::GridStride, Mapping::Chunked});
  bool IsInterior = Kernel.Threads == Mapping::Guarded && Choose.percent(20);
  std::vector<std::string> Inside;
  for (unsigned Axis : seq(Kernel.Rank)) {
    std::string Name(1, "ij"[Axis]),
        Size = Expressions::sizeName(Dimension(Axis));
    std::string Part(1, "xy"[Axis ^ Kernel.IsTransposed]);
    std::string Place = cat({Choose.oneOf({"", "(I)"}), "blockIdx.", Part,
                             " * blockDim.", Part, " + threadIdx.", Part});
    Make.Scope.push_back({Name, Dimension(Axis), 0, IsInterior});
    if (Kernel.Threads == Mapping::GridStride) {
      open(cat({"for (I ", Name, " = ", Place, "; ", Name, " < ", Size, "; ",
                Name, " += gridDim.", Part, " * blockDim.", Part, ")"}));
    } else if (Kernel.Threads == Mapping::Chunked && Axis == 0) {
      line(cat({"I first = (", Place, ") * ", itostr(ChunkItems), ";"}));
      open(cat({"for (I i = first; i < first + ", itostr(ChunkItems),
                " && i < nx; i++)"}));
    } else {
      line(cat({"I ", Name, " = ", Place, ";"}));
      if (Kernel.Threads != Mapping::Exact)
        Inside.push_back(IsInterior
                             ? cat({Name, " > 0 && ", Name, " + 1 < ", Size})
                             : cat({Name, " < ", Size}));
    }
  }
  if (!Inside.empty() && Choose.percent(40))
    line("if (!(" + join(Inside, " && ") + ")) return;");
  else if (!Inside.empty())
    open("if (" + join(Inside, " && ") + ")");
  if (Choose.percent(5))
    line("if (" + Make.condition() + ") return;");
  IsIdiom ? writeIdiom() : writeStatements();
  while (Depth > 1)
    close();
}

/// Adds to \p Sum a walk along P, through a tile that the block loads.
void KernelWriter::writeTiledSum(const std::string &Sum) {
  std::string Base = fresh("base"), Step = fresh("t");
  Counter Walk{fresh("k"), P};
  Kernel.Nests.push_back({X, P});
  open(cat(
      {"for (I ", Base, " = 0; ", Base, " < np; ", Base, " += blockDim.x)"}));
  line(cat({"I ", Walk.Name, " = ", Base, " + threadIdx.x;"}));
  line(cat({"if (", Walk.Name, " < np) tile[threadIdx.x] = (V)",
            Make.element(Make.anyArray(ArrayPlan::Input), Make.indexOf(Walk)),
            ";"}));
  line("__syncthreads();");
  open(cat({"for (I ", Step, " = 0; i < nx && ", Step, " < (I)blockDim.x && ",
            Base, " + ", Step, " < np; ", Step, "++)"}));
  line(cat({Walk.Name, " = ", Base, " + ", Step, ";"}));
  Make.Scope.push_back(Walk);
  line(cat({Choose.percent(50) ? Sum : anyOutput(), " += tile[", Step, "] * ",
            Make.value(1), ";"}));
  Make.Scope.pop_back();
  close();
  line("__syncthreads();");
  close();
}

/// Passes \p Sum between the threads of a block.
void KernelWriter::writeExchange(const std::string &Sum) {
  switch (Choose.below(3)) {
  case 0:
    return line(
        cat({Sum, " += __shfl_", Choose.oneOf({"xor", "down", "up"}),
             "_sync(~0u, ", Sum, ", ", itostr(Choose.between(1, 9)), ");"}));
  case 1:
    line("tile[threadIdx.x] = " + Sum + ";");
    line("__syncthreads();");
    line(cat({Sum, " -= tile[",
              Choose.oneOf({"threadIdx.x ^ 5", "blockDim.x - 1 - threadIdx.x",
                            "(threadIdx.x + 1) % blockDim.x", "0"}),
              "];"}));
    return line("__syncthreads();");
  default:
    // Through global memory, where the barrier is all that orders the accesses.
    unsigned Output = Make.anyArray(ArrayPlan::Output);
    line("if (i < nx) " + Make.ownElement(Output) + " = " + Sum + ";");
    line("__syncthreads();");
    Make.Scope[0].Name = "(i ^ 1)";
    line("if ((i ^ 1) < nx) " + Sum + " += (V)" + Make.ownElement(Output) +
         ";");
    Make.Scope[0].Name = "i";
    return line("__syncthreads();");
  }
}

void KernelWriter::writeCooperatingThreads() {
  Kernel.CooperatingThreads = Choose.oneOf({64, 128});
  if (Choose.percent(25))
    line("V *tile = (V *)dynamicShared;");
  else
    line("__shared__ V tile[" + utostr(Kernel.CooperatingThreads) + "];");
  line("I i = blockIdx.x * blockDim.x + threadIdx.x;");
  Make.Scope.push_back({"i", X});
  line("V total = i < nx ? " + Make.value(1) + " : 0;");
  Make.Locals.push_back("total");
  for (unsigned Count = Choose.between(1, 3); Count; --Count) {
    if (Choose.percent(30)) {
      open("if (i < nx)");
      writeStatement();
      Make.Locals.resize(1);
      close();
    }
    Choose.percent(50) ? writeTiledSum("total") : writeExchange("total");
  }
  line("if (i < nx) " + anyOutput() + " += total;");
}

std::string KernelWriter::signature(StringRef IndexType) const {
  std::string Members, Parameters;
  for (auto [Number, Array] : enumerate(Kernel.Arrays)) {
    std::string Type = Array.Type->Spelling.str();
    bool IsWritten =
        Array.Use == ArrayPlan::Output || Array.Use == ArrayPlan::Counter;
    std::string Declaration =
        cat({IsWritten ? "" : "const ",
             Array.Width == 4   ? "float4"
             : Array.Width == 2 ? "Pair<" + Type + ">"
                                : Type,
             Array.IsRestrict ? " *__restrict__ " : " *", Array.Name});
    if (Number < Kernel.Bundled)
      Members += " " + Declaration + ";";
    else
      Parameters += Declaration + ", ";
  }
  std::string Text = cat(
      {"using I = ", IndexType.str(), ";\nusing V = ", Main.Wide.str(), ";\n"});
  if (Kernel.Bundled)
    Text += "struct Bundle { short tag;" + Members + " };\n";
  return Text + "__global__ void kernel(" +
         (Kernel.Bundled ? "Bundle s, " : "") + Parameters +
         "\n    I nx, I ny, I np, I nq, I ldx, I ldy, I ldp, I ldq, I d, I "
         "back, "
         "V alpha)";
}

void KernelWriter::write() {
  StringRef IndexType = Choose.oneOf(
      {"int", "int", "int", "int", "unsigned", "unsigned", "size_t", "long"});
  Kernel.IsSigned = IndexType == "int" || IndexType == "long";
  Kernel.IndexBits = IndexType == "int" || IndexType == "unsigned" ? 32 : 64;
  IsIdiom = Choose.percent(40);
  chooseArrays();
  Kernel.Nests.push_back({X, Y});
  !IsIdiom &&Choose.percent(15) ? writeCooperatingThreads()
                                : writeIndependentThreads();
  Kernel.Source = cat({"namespace ", Kernel.Name, " {\n", signature(IndexType),
                       " {\n", Body, "}\n}\n"});
}

KernelPlan generator::planKernel(std::string Name, Dice &Choose) {
  KernelPlan Kernel;
  Kernel.Name = std::move(Name);
  KernelWriter(Kernel, Choose).write();
  return Kernel;
}
