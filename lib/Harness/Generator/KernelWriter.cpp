//===- KernelWriter.cpp - A random kernel's parameters and threads --------===//

#include "KernelWriter.h"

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

KernelWriter::KernelWriter(KernelPlan &Kernel, Dice &Choose)
    : Kernel(Kernel), Choose(Choose),
      Main(Choose.percent(45) ? NumberTypes[0] : Choose.among(NumberTypes)),
      Make(Kernel, Main, Choose) {}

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

void KernelWriter::writeIndependentThreads() {
  Kernel.Rank = Choose.percent(IsIdiom ? 60 : 35) ? 2 : 1;
  Kernel.IsTransposed = Kernel.Rank == 2 && Choose.percent(25);
  Kernel.Threads = Choose.oneOf(
      {Mapping::Guarded, Mapping::Guarded, Mapping::Guarded, Mapping::Guarded,
       Mapping::Guarded, Mapping::Guarded, Mapping::Exact, Mapping::GridStride,
       Mapping::GridStride, Mapping::Chunked});
  if (Kernel.Rank == 2 && !Kernel.IsTransposed && Choose.percent(8))
    Kernel.Threads = Mapping::BlockPerRow;
  if (Kernel.Threads == Mapping::Guarded && Choose.percent(12))
    Kernel.AssumedBlock = Kernel.Rank == 1 ? 64 : 8;
  bool IsInterior = Kernel.Threads == Mapping::Guarded && Choose.percent(20);
  std::vector<std::string> Inside;
  for (unsigned Axis : seq(Kernel.Rank)) {
    std::string Name(1, "ij"[Axis]),
        Size = Expressions::sizeName(Dimension(Axis));
    std::string Part(1, "xy"[Axis ^ Kernel.IsTransposed]);
    std::string Place = cat(
        {Choose.oneOf({"", "(I)"}), "blockIdx.", Part, " * ",
         Kernel.AssumedBlock ? itostr(Kernel.AssumedBlock) : "blockDim." + Part,
         " + threadIdx.", Part});
    Make.Scope.push_back({Name, Dimension(Axis), 0, IsInterior});
    if (Kernel.Threads == Mapping::BlockPerRow) {
      if (Axis == X)
        continue;
      line("I j = blockIdx.y;");
      open("if (j < ny) for (I i = threadIdx.x; i < nx; i += blockDim.x)");
    } else if (Kernel.Threads == Mapping::GridStride) {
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
  Kernel.HasLayers = Kernel.Rank == 2 && Choose.percent(15);
  if (Kernel.HasLayers) {
    line("I z = blockIdx.z * blockDim.z + threadIdx.z;");
    Inside.push_back("z < nq");
    Make.Scope.push_back({"z", Q});
    Kernel.Nests.push_back({X, Y, Q});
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
