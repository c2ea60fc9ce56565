//===- Npy.cpp - NumPy's .npy files ---------------------------------------===//
//
// A file is a magic string, a version, the length of the header, the header
// and the elements. The header is a Python literal such as
//   {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
//
//===----------------------------------------------------------------------===//

#include "cudaclang/Harness/Npy.h"
#include "Failure.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MemoryBuffer.h"
#include <cstring>

using namespace llvm;
using namespace cudaclang::harness;

static constexpr StringLiteral Magic = "\x93NUMPY";
static constexpr size_t MaxHeaderBytes = 1 << 20;
static constexpr unsigned MaxHeaderDepth = 32;

namespace {

/// A Python string, word, list, tuple or dictionary.
struct Literal {
  /// A string without its quotes; anything else as it was written.
  StringRef Text;
  bool IsContainer = false;
  /// Keys and values alternate in a dictionary.
  std::vector<Literal> Items;
};

struct Header {
  ElementType Type;
  bool BigEndian = false;
  bool ColumnMajor = false;
  SmallVector<uint64_t, 4> Shape;
};

} // namespace

/// Takes one literal from the front of \p Rest.
static std::optional<Literal> takeLiteral(StringRef &Rest, unsigned Depth) {
  StringRef Start = Rest = Rest.ltrim();
  if (Rest.empty() || Depth > MaxHeaderDepth)
    return std::nullopt;
  Literal Result;
  if (Rest.front() == '\'' || Rest.front() == '"') {
    size_t End = Rest.find(Rest.front(), 1);
    if (End == StringRef::npos)
      return std::nullopt;
    Result.Text = Rest.slice(1, End);
    Rest = Rest.drop_front(End + 1);
    return Result;
  }

  size_t Bracket = StringRef("([{").find(Rest.front());
  if (Bracket == StringRef::npos) {
    Result.Text = Rest.take_while(isAlnum);
    Rest = Rest.drop_front(Result.Text.size());
    return Result.Text.empty() ? std::nullopt : std::optional(Result);
  }

  Result.IsContainer = true;
  Rest = Rest.drop_front().ltrim();
  while (!Rest.consume_front(StringRef(")]}").substr(Bracket, 1))) {
    std::optional<Literal> Item = takeLiteral(Rest, Depth + 1);
    if (!Item)
      return std::nullopt;
    Result.Items.push_back(std::move(*Item));
    Rest = Rest.ltrim(" \t\r\n,:");
  }
  Result.Text = Start.drop_back(Rest.size());
  return Result;
}

static Error readShape(const Literal &Tuple, SmallVectorImpl<uint64_t> &Shape) {
  bool Valid = Tuple.IsContainer;
  // Python 2 wrote an L after long integers.
  for (const Literal &Extent : Tuple.Items)
    Valid &= !Extent.Text.rtrim('L').getAsInteger(10, Shape.emplace_back());
  return Valid ? Error::success() : failure("its shape is not valid");
}

/// Reads a type like "<f4".
static Error readScalarType(StringRef Text, Header &Result) {
  Result.BigEndian = Text.starts_with(">");
  StringRef Code = Text.ltrim("<>|=");
  uint64_t Size = 0;
  Code.substr(1).getAsInteger(10, Size);
  char Kind = Code.empty() ? 0 : Code.front() == 'S' ? 'V' : Code.front();
  bool Known = Kind == 'b'   ? Size == 1
               : Kind == 'f' ? is_contained({2u, 4u, 8u}, Size)
               : Kind == 'c' ? is_contained({8u, 16u}, Size)
               : Kind == 'V' ? Size != 0
                             : (Kind == 'i' || Kind == 'u') && Size <= 8 &&
                                   isPowerOf2_64(Size);
  if (!Known)
    return failure("a kernel cannot use its element type '{0}'",
                   Text.take_front(20));
  Result.Type = {ElementType::Category(Kind), Size};
  return Error::success();
}

/// Reads a scalar type, or a list of fields (name, type[, shape]).
static Error readType(const Literal &Description, Header &Result) {
  if (!Description.IsContainer)
    return readScalarType(Description.Text, Result);
  uint64_t Size = 0;
  for (const Literal &Field : Description.Items) {
    if (Field.Items.size() != 2 && Field.Items.size() != 3)
      return failure("its fields are not valid");
    Header Member;
    if (Error E = readType(Field.Items[1], Member))
      return E;
    if (Member.BigEndian)
      return failure("a kernel cannot use records with big-endian fields");
    if (Field.Items.size() == 3)
      if (Error E = readShape(Field.Items[2], Member.Shape))
        return E;
    Expected<uint64_t> MemberSize = arraySize(Member.Type, Member.Shape);
    if (!MemberSize)
      return MemberSize.takeError();
    Size += *MemberSize;
  }
  if (Size == 0)
    return failure("its records are empty");
  Result.Type = {ElementType::Record, Size, Description.Text.str()};
  return Error::success();
}

static Expected<Header> readHeader(StringRef Text) {
  std::optional<Literal> Dictionary = takeLiteral(Text, 0);
  auto Find = [&](StringRef Key) -> const Literal * {
    for (size_t I = 0; Dictionary && I + 1 < Dictionary->Items.size(); I += 2)
      if (Dictionary->Items[I].Text == Key)
        return &Dictionary->Items[I + 1];
    return nullptr;
  };
  const Literal *Type = Find("descr"), *Order = Find("fortran_order"),
                *Shape = Find("shape");
  if (!Type || !Order || !Shape ||
      (Order->Text != "True" && Order->Text != "False"))
    return failure("its header is damaged");

  Header Result;
  Result.ColumnMajor = Order->Text == "True";
  if (Error E = readType(*Type, Result))
    return E;
  if (Error E = readShape(*Shape, Result.Shape))
    return E;
  return Result;
}

static void copyColumnMajor(const char *From, Array &To) {
  ArrayRef<uint64_t> Shape = To.shape();
  uint64_t Size = To.type().Size;
  for (uint64_t I = 0, E = To.count(); I != E; ++I) {
    uint64_t Rest = I, Target = 0;
    for (uint64_t Extent : Shape) {
      Target = Target * Extent + Rest % Extent;
      Rest /= Extent;
    }
    std::memcpy(To.data() + Target * Size, From + I * Size, Size);
  }
}

Expected<Array> cudaclang::harness::parseNpy(StringRef Contents) {
  if (Contents.starts_with("PK"))
    return failure("it is a .npz archive; save one array with numpy.save");
  if (!Contents.consume_front(Magic))
    return failure("it is not a .npy file");
  if (Contents.size() < 6)
    return failure("it ends in its header");
  unsigned Version = uint8_t(Contents[0]);
  if (Version < 1 || Version > 3)
    return failure("version {0} of the .npy format is unknown", Version);
  size_t Length = Version == 1 ? support::endian::read16le(Contents.data() + 2)
                               : support::endian::read32le(Contents.data() + 2);
  Contents = Contents.drop_front(Version == 1 ? 4 : 6);
  if (Length > Contents.size())
    return failure("it ends in its header");
  if (Length > MaxHeaderBytes)
    return failure("its header is longer than {0} MiB", MaxHeaderBytes >> 20);

  Expected<Header> Format = readHeader(Contents.take_front(Length));
  if (!Format)
    return Format.takeError();
  Contents = Contents.drop_front(Length);
  Expected<uint64_t> Size = arraySize(Format->Type, Format->Shape);
  if (!Size)
    return Size.takeError();
  if (Contents.size() < *Size)
    return failure("it is truncated: {0} of its {1} bytes of data are there",
                   Contents.size(), *Size);

  Expected<Array> Result = Array::create(Format->Type, Format->Shape);
  if (!Result)
    return Result;
  if (Format->ColumnMajor)
    copyColumnMajor(Contents.data(), *Result);
  else
    std::memcpy(Result->data(), Contents.data(), *Size);
  if (Format->BigEndian && Format->Type.Kind != ElementType::Record)
    for (uint64_t At = 0, Step = Format->Type.component().Size; At < *Size;
         At += Step)
      std::reverse(Result->data() + At, Result->data() + At + Step);
  return Result;
}

Expected<Array> cudaclang::harness::readNpy(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  Expected<Array> Result =
      File ? parseNpy((*File)->getBuffer()) : errorCodeToError(File.getError());
  if (!Result)
    return within("cannot read '" + Path + "'", Result.takeError());
  return Result;
}

void cudaclang::harness::writeNpy(const Array &Data, raw_ostream &OS) {
  const ElementType &Type = Data.type();
  std::string Text = "{'descr': ";
  bool HasOrder = Type.Size > 1 && Type.Kind != ElementType::Record;
  Text += !Type.Fields.empty() ? Type.Fields
                               : formatv("'{0}{1}{2}'", HasOrder ? '<' : '|',
                                         char(Type.Kind), Type.Size)
                                     .str();
  Text += ", 'fortran_order': False, 'shape': (";
  for (uint64_t Extent : Data.shape())
    Text += utostr(Extent) + ", ";
  Text += "), }";

  // Version 3 has room for a long header, and its field names are UTF-8.
  bool IsLong = Text.size() > 60000 || !isASCII(Text);
  size_t LengthSize = IsLong ? 4 : 2, Preamble = Magic.size() + 2 + LengthSize;
  Text.resize(alignTo(Preamble + Text.size() + 1, 64) - Preamble - 1, ' ');
  Text += '\n';
  char Length[4];
  support::endian::write32le(Length, Text.size());
  OS << Magic << char(IsLong ? 3 : 1) << '\0' << StringRef(Length, LengthSize)
     << Text << Data.bytes();
}
