//===- Layer.cpp - One precompiled header, and its form on disk -----------===//
//
// An entry is the image, which comes first so that it is aligned; then a table
// of everything else; then the size and the hash of that table.
//
//===----------------------------------------------------------------------===//

#include "Layer.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace cudaclang;

constexpr size_t TrailerSize = 2 * sizeof(uint64_t);

std::unique_ptr<MemoryBuffer> Layer::encode() const {
  SmallString<0> Table;
  raw_svector_ostream OS(Table);
  support::endian::Writer Out(OS, endianness::little);
  Out.write<uint64_t>(xxh3_64bits(Image));
  OS << Refusal.c_str() << '\0';
  OS << Warnings.c_str() << '\0' << char(IsColored);
  Out.write<uint32_t>(Counter);
  Out.write<uint32_t>(Lookups.size());
  for (const Lookup &Item : Lookups) {
    OS << Item.Path << '\0' << char(Item.Found);
    Out.write<uint64_t>({Item.Stamp, Item.ContentHash});
  }
  Out.write<uint32_t>(Dependencies.size());
  for (const Dependency &Item : Dependencies)
    OS << Item.Path << '\0' << char(Item.IsSystem);
  Out.write<uint32_t>(VariablesUsedByHost.size());
  Out.write<uint64_t>(ArrayRef(VariablesUsedByHost));
  Out.write<uint64_t>({Table.size(), xxh3_64bits(Table)});

  return std::make_unique<SmallVectorMemoryBuffer>(
      SmallString<0>({Image, Table}), /*RequiresNullTerminator=*/false);
}

std::optional<Layer> Layer::decode(StringRef Bytes) {
  if (Bytes.size() < TrailerSize)
    return std::nullopt;
  Bytes = Bytes.drop_back(TrailerSize);
  StringRef Table = Bytes.take_back(support::endian::read64le(Bytes.end()));
  if (xxh3_64bits(Table) != support::endian::read64le(Bytes.end() + 8))
    return std::nullopt;

  DataExtractor In(Table, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  uint64_t At = 0;
  Layer Result;
  Result.Image = Bytes.drop_back(Table.size());
  Result.ImageHash = In.getU64(&At);
  if (xxh3_64bits(Result.Image) != Result.ImageHash)
    return std::nullopt;
  Result.Refusal = In.getCStrRef(&At);
  Result.Warnings = In.getCStrRef(&At);
  Result.IsColored = In.getU8(&At);
  Result.Counter = In.getU32(&At);
  Result.Lookups.resize(In.getU32(&At));
  for (Lookup &Item : Result.Lookups)
    Item = {In.getCStrRef(&At), Lookup::Answer(In.getU8(&At)), In.getU64(&At),
            In.getU64(&At)};
  Result.Dependencies.resize(In.getU32(&At));
  for (Dependency &Item : Result.Dependencies)
    Item = {In.getCStrRef(&At).str(), In.getU8(&At) != 0};
  Result.VariablesUsedByHost.resize(In.getU32(&At));
  for (uint64_t &ID : Result.VariablesUsedByHost)
    ID = In.getU64(&At);
  return Result;
}
