//===- HostObject.cpp - Putting device code into host objects -------------===//

#include "HostObject.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace cudaclang;

Error cudaclang::spliceFatbinary(SmallVectorImpl<char> &Object,
                                 StringRef Fatbin) {
  auto File =
      object::ELF64LEFile::create(StringRef(Object.data(), Object.size()));
  if (!File)
    return File.takeError();
  auto Sections = File->sections();
  if (!Sections)
    return Sections.takeError();
  for (const object::ELF64LE::Shdr &Section : *Sections) {
    Expected<StringRef> Name = File->getSectionName(Section);
    if (!Name)
      return Name.takeError();
    if (*Name != ".nv_fatbin" && *Name != "__nv_relfatbin")
      continue;
    // The section holds nothing else and code refers only to its start, so it
    // can move to the end of the file and grow there.
    auto &Header = const_cast<object::ELF64LE::Shdr &>(Section);
    size_t Offset = alignTo(Object.size(), 8);
    Header.sh_offset = Offset;
    Header.sh_size = alignTo(Fatbin.size(), 8);
    Object.resize(Offset);
    Object.append(Fatbin.begin(), Fatbin.end());
    Object.resize(alignTo(Object.size(), 8));
    break;
  }
  return Error::success();
}

/// Each relocatable object's constructor calls a function named for its module.
/// The last of {0} to arrive registers the linked code, and then has each
/// object register its kernels and variables. {1} is {0} + 1.
static constexpr char SharedCode[] = R"(
@image = private constant [8 x i8] zeroinitializer, section ".nv_fatbin", align 8
@wrapper = internal constant {{i32, i32, ptr, ptr}
  {{i32 u0x466243B1, i32 2, ptr @image, ptr @parts}, section ".nvFatBinSegment", align 8
@parts = internal global [{1} x ptr] zeroinitializer
@callbacks = internal global [{0} x ptr] zeroinitializer
@arrived = internal global i64 0
@handle = internal global ptr null

declare ptr @__cudaRegisterFatBinary(ptr)
declare void @__cudaRegisterFatBinaryEnd(ptr)
declare void @__cudaUnregisterFatBinary(ptr)
declare i32 @atexit(ptr)

define internal void @unregister() uwtable {{
  %handle = load ptr, ptr @handle
  call void @__cudaUnregisterFatBinary(ptr %handle)
  ret void
}

define internal void @arrive(ptr %callback, ptr %wrapper) uwtable {{
entry:
  %index = load i64, ptr @arrived
  %part.field = getelementptr i8, ptr %wrapper, i64 8
  %part = load ptr, ptr %part.field
  %part.slot = getelementptr ptr, ptr @parts, i64 %index
  store ptr %part, ptr %part.slot
  %callback.slot = getelementptr ptr, ptr @callbacks, i64 %index
  store ptr %callback, ptr %callback.slot
  %count = add i64 %index, 1
  store i64 %count, ptr @arrived
  %is.last = icmp eq i64 %count, {0}
  br i1 %is.last, label %register, label %exit
register:
  %handle = call ptr @__cudaRegisterFatBinary(ptr @wrapper)
  store ptr %handle, ptr @handle
  call i32 @atexit(ptr @unregister)
  br label %each
each:
  %i = phi i64 [0, %register], [%next, %each]
  %slot = getelementptr ptr, ptr @callbacks, i64 %i
  %register.contents = load ptr, ptr %slot
  call void %register.contents(ptr %handle)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, {0}
  br i1 %more, label %each, label %finish
finish:
  call void @__cudaRegisterFatBinaryEnd(ptr %handle)
  br label %exit
exit:
  ret void
}
)";

/// For module {0}. The "def" string, of {1} bytes, tells a later nvlink that
/// the module is linked already. Naming the wrapper pulls its object out of an
/// archive.
static constexpr char ModuleCode[] = R"(
@"def{0}" = internal constant [{1} x i8] c"def {0}\00", section "__nv_module_id"
@"__fatbinwrap{0}" = external constant i8

define void @"__cudaRegisterLinkedBinary{0}"(ptr %callback) uwtable {{
  call void @arrive(ptr %callback, ptr @"__fatbinwrap{0}")
  ret void
}
)";

Expected<SmallVector<char, 0>>
cudaclang::makeDeviceLinkObject(ArrayRef<std::string> Modules,
                                StringRef Fatbin) {
  std::string Text = "source_filename = \"device-link\"\n";
  if (!Modules.empty())
    Text += formatv(SharedCode, Modules.size(), Modules.size() + 1);
  for (const std::string &Name : Modules)
    Text += formatv(ModuleCode, Name, Name.size() + sizeof "def ");
  LLVMContext Context;
  SMDiagnostic Failure;
  std::unique_ptr<Module> M = parseAssemblyString(Text, Failure, Context);
  if (!M)
    return createStringError(
        "cannot register the modules that nvlink listed: " +
        Failure.getMessage());

  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  Triple Host(sys::getProcessTriple());
  std::string Ignored;
  std::unique_ptr<TargetMachine> Machine(
      TargetRegistry::lookupTarget(Host, Ignored)
          ->createTargetMachine(Host, "", "", TargetOptions(), Reloc::PIC_,
                                std::nullopt, CodeGenOptLevel::None));
  M->setTargetTriple(Host);
  M->setDataLayout(Machine->createDataLayout());
  SmallVector<char, 0> Object;
  raw_svector_ostream Stream(Object);
  legacy::PassManager Passes;
  Machine->addPassesToEmitFile(Passes, Stream, nullptr,
                               CodeGenFileType::ObjectFile);
  Passes.run(*M);
  if (Error E = spliceFatbinary(Object, Fatbin))
    return E;
  return Object;
}
