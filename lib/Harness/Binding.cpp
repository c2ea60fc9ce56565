//===- Binding.cpp - A launch checked against its kernel ------------------===//

#include "cudaclang/Harness/Binding.h"
#include "Contents.h"
#include "Failure.h"
#include "Types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Endian.h"
#include <cstring>

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

using Category = SignatureType::Category;

static constexpr uint64_t PointerSize = 8;

char *BoundLaunch::slotOf(const Pointer &P) {
  return (P.Holder ? Buffers[*P.Holder].Data : Parameters).data() + P.At;
}

std::vector<uint64_t> BoundLaunch::hostAddresses() const {
  std::vector<uint64_t> Addresses;
  for (const Buffer &Next : Buffers)
    Addresses.push_back(reinterpret_cast<uint64_t>(Next.Data.data()));
  return Addresses;
}

static void addToPointers(BoundLaunch &Bound, ArrayRef<uint64_t> Addresses,
                          int Sign) {
  for (const Pointer &P : Bound.Pointers) {
    char *Slot = Bound.slotOf(P);
    support::endian::write64le(Slot, support::endian::read64le(Slot) +
                                         Sign * Addresses[P.Target]);
  }
}

void BoundLaunch::relocate(ArrayRef<uint64_t> Addresses) {
  addToPointers(*this, Addresses, 1);
}

void BoundLaunch::unrelocate(ArrayRef<uint64_t> Addresses) {
  addToPointers(*this, Addresses, -1);
}

std::vector<void *> BoundLaunch::parameterAddresses(const Dispatch &How) {
  std::vector<void *> Addresses;
  for (const SignatureField &Parameter : Kernel->Parameters)
    Addresses.push_back(Parameters.data() + Parameter.Offset);
  if (How.isVariant())
    Addresses.push_back(const_cast<uint32_t *>(How.Layout.data()));
  return Addresses;
}

static Error readExtents(StringRef What, ArrayRef<uint64_t> Given,
                         const Dim3 &Limits, Dim3 &Result) {
  if (Given.empty() || Given.size() > 3)
    return failure("give the {0} as one to three numbers", What);
  for (auto [Axis, Extent] : enumerate(Given)) {
    if (Extent == 0 || Extent > Limits[Axis])
      return failure("a {0} of {1} in {2} is impossible; it may be 1 to {3}",
                     What, Extent, "xyz"[Axis], Limits[Axis]);
    Result[Axis] = Extent;
  }
  return Error::success();
}

static Expected<Geometry> readGeometry(const Launch &From) {
  Geometry Shape;
  if (Error E =
          readExtents("grid", From.Grid, {INT32_MAX, 65535, 65535}, Shape.Grid))
    return E;
  if (Error E = readExtents("block", From.Block, {1024, 1024, 64}, Shape.Block))
    return E;
  if (volume(Shape.Block) > MaxBlockThreads)
    return failure("a block of {0} threads is impossible; it may have 1 to {1}",
                   volume(Shape.Block), MaxBlockThreads);
  if (From.SharedBytes > MaxSharedBytes)
    return failure("{0} bytes of shared memory are impossible; a block may "
                   "have 0 to {1}",
                   From.SharedBytes, MaxSharedBytes);
  Shape.SharedBytes = From.SharedBytes;
  return Shape;
}

static bool isNameCharacter(char C) { return isAlnum(C) || C == '_'; }

namespace {

/// Where a value goes, and what messages and output files call it.
struct Slot {
  std::optional<unsigned> Holder;
  uint64_t At;
  /// Like "argument 2" and "m.elements".
  std::string Owner, Name;
  std::string OutputName;

  std::string describe() const {
    return Name.empty() ? Owner : Owner + " (" + Name + ")";
  }

  Slot part(const SignatureField &Field, size_t Index) const {
    std::string Key = Field.Name.empty() ? utostr(Index) : Field.Name;
    return {Holder, At + Field.Offset, Owner, Name + "." + Key,
            OutputName.empty() ? "" : OutputName + "." + Key};
  }

  Error error(const Twine &Message) const {
    return createStringError(describe() + ": " + Message);
  }
};

class Binder {
public:
  Binder(const Launch &From, BoundLaunch &To) : From(From), To(To) {}

  Error bindArguments();
  Error bindVariables(ArrayRef<Variable> Variables);

private:
  char *address(const Slot &Place) {
    return (Place.Holder ? To.Buffers[*Place.Holder].Data : To.Parameters)
               .data() +
           Place.At;
  }

  Error store(const Node &Value, const SignatureType &Type, const Slot &Place);
  Error storeNumber(const Node &Value, const SignatureType &Type,
                    const Slot &Place);
  Error storePointer(const Node &Value, const SignatureType *Type,
                     const Slot &Place);
  Error storeParts(const Node &Value, const SignatureType &Type,
                   const Slot &Place);
  Error storeContents(const Node &Value, const SignatureType &Type,
                      const Slot &Place);
  Error storeUntyped(const Node &Value, uint64_t Size, const Slot &Place);
  Error storeRecord(ArrayRef<Node> Members, const Slot &Place);

  /// Finds or makes the buffer that \p Value names, leaving in \p Rest what
  /// follows the name.
  Expected<unsigned> findBuffer(const Node &Value, const Slot &Place,
                                StringRef &Rest);
  Expected<unsigned> addBuffer(StringRef Name, const Node &Description);

  const Launch &From;
  BoundLaunch &To;
  StringMap<unsigned> ByName;
};

} // namespace

/// The type of a member of a record like "int32 7"; nothing for a pointer.
static std::optional<ElementType> memberType(const Node &Member) {
  auto [Type, Number] = StringRef(Member.Text).split(' ');
  return Number.empty() ? std::nullopt : ElementType::fromName(Type);
}

/// The offset of each member as C lays them out, and then the size.
static SmallVector<uint64_t> layOutRecord(ArrayRef<Node> Members) {
  SmallVector<uint64_t> Offsets;
  uint64_t End = 0, Alignment = 1;
  for (const Node &Member : Members) {
    std::optional<ElementType> Type = memberType(Member);
    uint64_t Size = Type ? Type->Size : PointerSize;
    Offsets.push_back(alignTo(End, Size));
    End = Offsets.back() + Size;
    Alignment = std::max(Alignment, Size);
  }
  Offsets.push_back(alignTo(End, Alignment));
  return Offsets;
}

Error Binder::storeRecord(ArrayRef<Node> Members, const Slot &Place) {
  SmallVector<uint64_t> Offsets = layOutRecord(Members);
  for (auto [Index, Member] : enumerate(Members)) {
    Slot Part = Place.part({"", Offsets[Index], {}}, Index);
    std::optional<ElementType> Type = memberType(Member);
    StringRef Number = StringRef(Member.Text).split(' ').second.trim();
    if (Error E =
            Type ? within(Part.describe(), Type->parse(Number, address(Part)))
                 : storePointer(Member, nullptr, Part))
      return E;
  }
  return Error::success();
}

Expected<unsigned> Binder::addBuffer(StringRef Name, const Node &Description) {
  if (Error E =
          Description.checkKeys({"type", "shape", "file", "values", "fill",
                                 "ramp", "random", "seed", "record"}))
    return E;
  const Node *Type = Description.find("type");
  bool IsPointers = Type && Type->Text == "pointer";
  const Node *Members = Description.find(IsPointers ? "values" : "record");
  if (IsPointers && (!Members || any_of(Members->asList(), memberType)))
    return Description.error("a buffer of pointers needs 'values' that name "
                             "buffers");

  Expected<Array> Data =
      !Members     ? makeArray(Description, Name, From.Directory)
      : IsPointers ? Array::create({ElementType::Unsigned, PointerSize},
                                   Members->asList().size())
                   : Array::create({ElementType::Record, 1},
                                   layOutRecord(Members->asList()).back());
  if (!Data)
    return Data.takeError();
  // Known by name before its pointers are followed, which may lead back to it.
  unsigned Index = ByName[Name] = To.Buffers.size();
  To.Buffers.push_back({Name.str(), std::move(*Data)});
  if (Members)
    if (Error E = storeRecord(Members->asList(),
                              {Index, 0, "buffer", Name.str(), ""}))
      return E;
  return Index;
}

Expected<unsigned> Binder::findBuffer(const Node &Value, const Slot &Place,
                                      StringRef &Rest) {
  std::string OwnName = Place.OutputName.empty()
                            ? "buffer" + utostr(To.Buffers.size())
                            : Place.OutputName;
  if (Value.Kind == Node::Map)
    return addBuffer(OwnName, Value);
  if (StringRef(Value.Text).ends_with_insensitive(".npy")) {
    Node Description = Node::scalar("", Value.Place);
    Description.set("file", Value);
    return addBuffer(OwnName, Description);
  }

  StringRef Name = StringRef(Value.Text).take_while(isNameCharacter);
  Rest = StringRef(Value.Text).drop_front(Name.size());
  if (auto Known = ByName.find(Name); Known != ByName.end())
    return Known->second;
  if (const Node *Description = From.Buffers.find(Name))
    return addBuffer(Name, *Description);
  std::string Choices = "a .npy file or null";
  for (const Node &Description : reverse(From.Buffers.Items))
    Choices = Description.Key + ", " + Choices;
  return failure("{0} is not a buffer; give {1}",
                 Value.Kind == Node::List ? "a list" : "'" + Value.Text + "'",
                 Choices);
}

/// Applies "+N", "-N" or "[A:B]" to a pointer to the start of \p Data.
static Error applySuffix(StringRef Suffix, const Array &Data, Pointer &Result) {
  int64_t Size = Data.type().Size;
  Result.End = Data.size();
  Suffix = Suffix.trim();
  if (Suffix.empty())
    return Error::success();

  uint64_t First = 0, Last = Data.count();
  if (Suffix.consume_front("[")) {
    bool Closed = Suffix.consume_back("]") && Suffix.contains(':');
    auto [Low, High] = Suffix.split(':');
    if (!Closed || (!Low.empty() && !to_integer(Low.trim(), First, 10)) ||
        (!High.empty() && !to_integer(High.trim(), Last, 10)) || First > Last ||
        Last > Data.count())
      return failure(
          "a slice is [first:last], within the buffer's {0} elements",
          Data.count());
    Result.Offset = Result.Begin = First * Size;
    Result.End = Last * Size;
    return Error::success();
  }
  if (!is_contained("+-", Suffix.front()) ||
      !to_integer(Suffix.drop_front().trim(), First, 10) ||
      First > MaxArrayBytes / Size)
    return failure("a buffer's name may be followed by +N, -N or [first:last], "
                   "not by '{0}'",
                   Suffix);
  Result.Offset = (Suffix.front() == '-' ? -Size : Size) * int64_t(First);
  return Error::success();
}

Error Binder::storePointer(const Node &Value, const SignatureType *Type,
                           const Slot &Place) {
  if (Value.Text == "null")
    return Error::success();
  if (Type && Type->Size != PointerSize)
    return Place.error("the host cannot pass a '" + Type->Spelling + "'");
  StringRef Suffix;
  Pointer Result;
  if (Error E = findBuffer(Value, Place, Suffix).moveInto(Result.Target))
    return within(Place.describe(), std::move(E));
  const Array &Data = To.Buffers[Result.Target].Data;
  if (Type && !holds(Data.type(), *Type->Element)) {
    std::optional<ElementType> Wanted = uniformType(*Type->Element);
    return Place.error(formatv(
        "a '{0}' takes a buffer of {1}, not of {2}", Type->Spelling,
        Wanted ? Wanted->name()
               : ElementType{ElementType::Record, Type->Element->Size}.name(),
        Data.type().name()));
  }
  if (Error E = applySuffix(Suffix, Data, Result))
    return within(Place.describe(), std::move(E));

  Result.Holder = Place.Holder;
  Result.At = Place.At;
  if (Type) {
    Result.IsRestrict = Type->IsRestrict;
    Result.IsConst = Type->Element->IsConst;
    Result.Alignment = std::max<uint64_t>(Type->Element->Alignment, 1);
  }
  Result.Description = Place.describe();
  Result.OutputName = Place.OutputName;
  support::endian::write64le(address(Place), Result.Offset);
  To.Pointers.push_back(std::move(Result));
  return Error::success();
}

Error Binder::storeNumber(const Node &Value, const SignatureType &Type,
                          const Slot &Place) {
  ElementType Number = *numberType(Type);
  if (isSignless(Type) && !StringRef(Value.Text).starts_with("-"))
    Number.Kind = ElementType::Unsigned;
  Error E = Value.Kind == Node::Scalar
                ? Number.parse(Value.Text, address(Place))
                : failure("give one number");
  return within(Place.describe() + " of type '" + Type.Spelling + "'",
                std::move(E));
}

/// Copies a buffer into a struct or an array.
Error Binder::storeContents(const Node &Value, const SignatureType &Type,
                            const Slot &Place) {
  StringRef Suffix;
  Expected<unsigned> Index = findBuffer(Value, {}, Suffix);
  if (!Index)
    return within(Place.describe() + " of type '" + Type.Spelling +
                      "' takes a list, a map or a buffer's contents",
                  Index.takeError());
  const Array &Data = To.Buffers[*Index].Data;
  if (!Suffix.empty() || Data.size() > Type.Size || !holds(Data.type(), Type))
    return Place.error(formatv("a '{0}' cannot hold '{1}', which is {2} of {3}",
                               Type.Spelling, Value.Text, Data.count(),
                               Data.type().name()));
  std::memcpy(address(Place), Data.data(), Data.size());
  for (size_t I = 0, E = To.Pointers.size(); I != E; ++I)
    if (Pointer Copy = To.Pointers[I]; Copy.Holder == *Index) {
      Copy.Holder = Place.Holder;
      Copy.At += Place.At;
      To.Pointers.push_back(std::move(Copy));
    }
  return Error::success();
}

/// Orders the items of \p Values, a list or a map by name, as \p Parts are.
static Expected<std::vector<const Node *>>
matchParts(const Node &Values, ArrayRef<SignatureField> Parts, StringRef Noun) {
  auto Mismatch = [&](const Twine &Problem) {
    std::string List;
    for (const SignatureField &Part : Parts)
      List += "\n  " + Part.Type.Spelling + " " + Part.Name;
    return failure("{0}; there are {1} {2}s:{3}", Problem, Parts.size(), Noun,
                   List);
  };
  std::vector<const Node *> Ordered;
  if (Values.Kind == Node::List) {
    if (Values.Items.size() != Parts.size())
      return Mismatch(Twine(Values.Items.size()) + " values were given");
    append_range(Ordered, make_pointer_range(Values.Items));
    return Ordered;
  }
  for (const Node &Item : Values.Items)
    if (none_of(Parts, [&](auto &Part) { return Part.Name == Item.Key; }))
      return Mismatch("no " + Noun + " is named '" + Item.Key + "'");
  for (const SignatureField &Part : Parts)
    if (!Ordered.emplace_back(Values.find(Part.Name)))
      return Mismatch("no value was given for '" + Part.Name + "'");
  return Ordered;
}

Error Binder::storeParts(const Node &Value, const SignatureType &Type,
                         const Slot &Place) {
  bool IsArray = Type.Kind == Category::Array;
  if (IsArray && Value.Kind == Node::List) {
    // As in C, what a short list leaves out is zero.
    if (Value.Items.size() > Type.Count)
      return Place.error(formatv("a '{0}' cannot hold {1} values",
                                 Type.Spelling, Value.Items.size()));
    for (auto [Index, Item] : enumerate(Value.Items))
      if (Error E =
              store(Item, *Type.Element,
                    Place.part({"", Index * Type.Element->Size, {}}, Index)))
        return E;
    return Error::success();
  }
  if (IsArray || Value.Kind == Node::Scalar)
    return storeContents(Value, Type, Place);

  auto Values = matchParts(Value, Type.Fields, "field");
  if (!Values)
    return within(Place.describe(), Values.takeError());
  for (auto [Index, Field, Item] : enumerate(Type.Fields, *Values))
    if (Error E = store(*Item, Field.Type, Place.part(Field, Index)))
      return E;
  return Error::success();
}

/// Stores into a union, or into a parameter of which only the size is known.
Error Binder::storeUntyped(const Node &Value, uint64_t Size,
                           const Slot &Place) {
  double Ignored;
  if (!Value.Text.empty() && to_float(Value.Text, Ignored))
    return Place.error(formatv("its type is not known, so write one before the "
                               "number, as in 'int{0} {1}' or 'float{0} {1}'",
                               Size * 8, Value.Text));
  uint64_t Given = layOutRecord(Value.asList()).back();
  if (Given > Size)
    return Place.error(formatv("it has {0} bytes, not {1}", Size, Given));
  if (Value.Kind != Node::List && !memberType(Value))
    return storePointer(Value, nullptr, Place);
  return storeRecord(Value.asList(), Place);
}

Error Binder::store(const Node &Value, const SignatureType &Type,
                    const Slot &Place) {
  if (Type.Kind == Category::Pointer)
    return storePointer(Value, &Type, Place);
  if (Type.Kind == Category::Array || Type.Kind == Category::Struct)
    return storeParts(Value, Type, Place);
  return numberType(Type) ? storeNumber(Value, Type, Place)
                          : storeUntyped(Value, Type.Size, Place);
}

Error Binder::bindArguments() {
  ArrayRef<SignatureField> Parameters = To.Kernel->Parameters;
  auto Values = matchParts(From.Arguments, Parameters, "parameter");
  if (!Values)
    return Values.takeError();
  for (auto [Index, Parameter, Value] : enumerate(Parameters, *Values))
    if (Error E =
            store(*Value, Parameter.Type,
                  {std::nullopt, Parameter.Offset, "argument " + utostr(Index),
                   Parameter.Name, "arg" + utostr(Index)}))
      return E;
  return Error::success();
}

Error Binder::bindVariables(ArrayRef<Variable> Variables) {
  for (const Node &Given : From.Globals.Items)
    if (none_of(Variables, [&](auto &V) { return V.Name == Given.Key; })) {
      auto Names = map_range(Variables, [](auto &V) { return V.Name; });
      return Given.error("no variable is named '" + Given.Key + "'; " +
                         (Variables.empty()
                              ? "the module has none"
                              : "the variables are " + join(Names, ", ")));
    }

  for (const Variable &Next : Variables) {
    // An address in the module differs from one build or run to the next.
    const Node *Given = From.Globals.find(Next.Name);
    if (!Given && containsPointer(Next.Type))
      continue;
    std::optional<ElementType> Type = uniformType(Next.Type);
    if (!Type || Type->Size > sizeof(uint64_t))
      Type = ElementType{ElementType::Record, 1};
    Expected<Array> Data = Array::create(*Type, Next.Type.Size / Type->Size);
    if (!Data)
      return within("variable '" + Next.Name + "'", Data.takeError());
    unsigned Index = To.Buffers.size();
    To.Buffers.push_back(
        {Next.Name, std::move(*Data), Next.Symbol, Given != nullptr});
    if (Given)
      if (Error E =
              store(*Given, Next.Type, {Index, 0, "variable", Next.Name, ""}))
        return E;
  }
  return Error::success();
}

static Expected<BoundLaunch> bindKernel(const Launch &Description,
                                        const KernelSignature &Kernel,
                                        ArrayRef<Variable> Variables) {
  Expected<Geometry> Shape = readGeometry(Description);
  if (!Shape)
    return Shape.takeError();
  uint64_t Size = 0;
  for (const SignatureField &Parameter : Kernel.Parameters)
    Size = std::max(Size, SaturatingAdd(Parameter.Offset, Parameter.Type.Size));
  if (Size > MaxParameterBytes)
    return failure("its parameters take {0} bytes, of at most {1}", Size,
                   MaxParameterBytes);
  Expected<Array> Parameters = Array::create({}, Size);
  if (!Parameters)
    return Parameters.takeError();

  BoundLaunch Bound{&Kernel, *Shape, std::move(*Parameters), {}, {}};
  Binder Steps(Description, Bound);
  if (Error E = Steps.bindArguments())
    return E;
  if (Error E = Steps.bindVariables(Variables))
    return E;
  return Bound;
}

Expected<BoundLaunch> harness::bind(const Launch &Description,
                                    const Interface &Module) {
  Expected<const KernelSignature *> Kernel =
      Module.findKernel(Description.Kernel);
  if (!Kernel)
    return Kernel.takeError();
  Expected<BoundLaunch> Bound =
      bindKernel(Description, **Kernel, Module.Variables);
  if (!Bound)
    return within("kernel '" + (*Kernel)->Name + "'", Bound.takeError());
  return Bound;
}
