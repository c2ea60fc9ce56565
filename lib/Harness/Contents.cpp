//===- Contents.cpp - Filling buffers from their descriptions -------------===//

#include "Contents.h"
#include "Failure.h"
#include "cudaclang/Harness/Launch.h"
#include "cudaclang/Harness/Npy.h"
#include "cudaclang/Harness/Random.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <cstring>

using namespace llvm;
using namespace cudaclang::harness;

/// Calls \p Next for each element of an array of integers, in order.
template <typename Generator>
static void fillIntegers(Array &Data, Generator Next) {
  auto Fill = [&](auto Zero) {
    std::generate_n(reinterpret_cast<decltype(Zero) *>(Data.data()),
                    Data.count(), Next);
  };
  uint64_t Size = Data.type().Size;
  Size == 1   ? Fill(uint8_t())
  : Size == 2 ? Fill(uint16_t())
  : Size == 4 ? Fill(uint32_t())
              : Fill(uint64_t());
}

template <typename Generator>
static void fillFloats(Array &Data, Generator Next) {
  const ElementType &Type = Data.type();
  if (Type.Size == sizeof(float))
    std::generate_n(reinterpret_cast<float *>(Data.data()), Data.count(), Next);
  else
    for (uint64_t At = 0; At < Data.size(); At += Type.Size)
      Type.storeFloat(Next(), Data.data() + At);
}

/// Reads the two numbers of "ramp" or "random".
template <typename T> static Error readPair(const Node &Pair, T (&Result)[2]) {
  if (Pair.Kind != Node::List || Pair.Items.size() != 2)
    return Pair.error("'" + Pair.Key + "' takes a list of two numbers");
  ElementType Type{std::is_integral_v<T> ? ElementType::Signed
                                         : ElementType::Float,
                   sizeof(T)};
  for (auto [Item, Value] : zip(Pair.Items, Result))
    if (Error E = Type.parse(Item.Text, reinterpret_cast<char *>(&Value)))
      return within(Item.Place, std::move(E));
  return Error::success();
}

static Error fillRamp(const Node &Ramp, Array &Data) {
  uint64_t Index = 0;
  if (Data.type().Kind == ElementType::Float) {
    double Line[2];
    if (Error E = readPair(Ramp, Line))
      return E;
    fillFloats(Data, [&] { return Line[0] + Line[1] * Index++; });
    return Error::success();
  }
  int64_t Line[2];
  if (Error E = readPair(Ramp, Line))
    return E;
  fillIntegers(Data, [&] { return Line[0] + Line[1] * Index++; });
  return Error::success();
}

static Error fillRandom(const Node &Range, uint64_t Seed, Array &Data) {
  Random Source(Seed);
  const ElementType &Type = Data.type();
  if (Type.Kind == ElementType::Float) {
    double Ends[2];
    if (Error E = readPair(Range, Ends))
      return E;
    fillFloats(Data,
               [&] { return Ends[0] + (Ends[1] - Ends[0]) * Source.unit(); });
    return Error::success();
  }
  int64_t Ends[2];
  if (Error E = readPair(Range, Ends))
    return E;
  if (Ends[0] >= Ends[1])
    return Range.error("'random' takes [low, high) with low below high");
  char Element[8];
  for (int64_t Extreme : {Ends[0], Ends[1] - 1})
    if (Error E = Type.parse(itostr(Extreme), Element))
      return within(Range.Place, std::move(E));
  uint64_t Span = uint64_t(Ends[1]) - Ends[0];
  fillIntegers(Data, [&] { return Ends[0] + Source.below(Span); });
  return Error::success();
}

/// Repeats \p Values until \p Data is full.
static Error fillValues(const Node &Values, Array &Data) {
  ArrayRef<Node> Items = Values.asList();
  if (Items.size() > Data.count() || (Items.empty() && Data.count() != 0))
    return Values.error(formatv("there are {0} values for {1} elements",
                                Items.size(), Data.count()));
  uint64_t Done = 0;
  for (const Node &Item : Items) {
    if (Error E = Data.type().parse(Item.Text, Data.data() + Done))
      return within(Item.Place, std::move(E));
    Done += Data.type().Size;
  }
  for (; Done < Data.size(); Done *= 2)
    std::memcpy(Data.data() + Done, Data.data(),
                std::min(Done, Data.size() - Done));
  return Error::success();
}

static Expected<ElementType> readType(const Node &Description,
                                      const Array *Like) {
  const Node *Name = Description.find("type");
  if (!Name && Like)
    return Like->type();
  if (Name)
    if (std::optional<ElementType> Type = ElementType::fromName(Name->Text))
      return *Type;
  return (Name ? *Name : Description)
      .error("a buffer needs a 'file', a 'record', or a 'type' among " +
             join(ElementType::names(), ", ") + " and pointer");
}

static Expected<Array> readNamedFile(const Node &Description,
                                     StringRef Directory) {
  std::string File;
  if (Error E = Description.read("file", File))
    return E;
  for (StringRef Key : {"type", "shape"})
    if (const Node *Extra = Description.find(Key))
      return Extra->error("a file gives its own " + Key);
  return readNpy(resolvePath(Directory, File));
}

Expected<Array> cudaclang::harness::makeArray(const Node &Description,
                                              StringRef Name,
                                              StringRef Directory,
                                              const Array *Like) {
  const Node *Source = nullptr;
  for (StringRef Key : {"file", "values", "fill", "ramp", "random"})
    if (const Node *Found = Description.find(Key)) {
      if (Source)
        return Found->error("give only one of '" + Source->Key + "' and '" +
                            Key + "'");
      Source = Found;
    }
  if (Source && Source->Key == "file")
    return readNamedFile(Description, Directory);

  Expected<ElementType> Type = readType(Description, Like);
  if (!Type)
    return Type.takeError();
  SmallVector<uint64_t, 4> Shape;
  if (Like)
    append_range(Shape, Like->shape());
  else if (Source && Source->Key == "values")
    Shape.push_back(Source->asList().size());
  else if (!Description.find("shape"))
    return Description.error("this buffer needs a 'shape'");
  uint64_t Seed = xxh3_64bits(Name);
  Error Problems[] = {Description.read("shape", Shape),
                      Description.read("seed", Seed)};
  if (Error E = firstOf(Problems))
    return E;

  Expected<Array> Data = Array::create(*Type, Shape);
  if (!Data)
    return within(Description.Place, Data.takeError());
  if (!Source)
    return Data;
  if (Type->Kind == ElementType::Complex ||
      (Type->Kind == ElementType::Record && Type->Size != 1))
    return Source->error("the values of " + Type->name() +
                         " must come from a file");
  if (Error E = Source->Key == "ramp"     ? fillRamp(*Source, *Data)
                : Source->Key == "random" ? fillRandom(*Source, Seed, *Data)
                                          : fillValues(*Source, *Data))
    return E;
  return Data;
}
