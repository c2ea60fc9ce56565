//===- OptionsFuzzer.cpp - libFuzzer target for options files and lists ---===//

#include "../../../lib/Driver/ArgumentText.h"
#include "cudaclang/Support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace cudaclang;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  // Form feeds divide the input into files named 0, 1 and so on.
  StringRef Text = toStringRef(ArrayRef(Data, Size));
  vfs::InMemoryFileSystem Files;
  unsigned Count = 0;
  for (StringRef Part : split(Text, '\f'))
    Files.addFile(Twine(Count++), 0, MemoryBuffer::getMemBufferCopy(Part));
  Words Arguments =
      expectedToOptional(expandOptionsFiles({"@0"}, Files)).value_or(Words());

  // Whatever -v prints must read back as the same words.
  if (splitWords(quoteCommand(Arguments)) != Arguments)
    abort();
  splitPaths(Text);
  splitToolOptions(Text);
  return 0;
}
