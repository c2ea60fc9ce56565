//===- Link.cpp - Jobs that combine objects -------------------------------===//

#include "Link.h"
#include "Commands.h"
#include "HostObject.h"
#include "cudaclang/Support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace cudaclang;

static Words pathsOf(ArrayRef<Product> Files) {
  Words Paths;
  for (const Product &File : Files)
    Paths.push_back(File.Path);
  return Paths;
}

static JobList jobsOf(ArrayRef<Product> Files) {
  JobList Jobs;
  for (const Product &File : Files)
    append_range(Jobs, File.After);
  return Jobs;
}

/// nvlink lists each module as "DEFINE_REGISTER_FUNC(name)".
static Words parseModuleList(StringRef Text) {
  Words Names;
  for (StringRef Rest : drop_begin(split(Text, "DEFINE_REGISTER_FUNC(")))
    Names.emplace_back(Rest.split(')').first);
  return Names;
}

static Error writeDeviceLinkObject(Workspace &Work, StringRef ModuleList,
                                   StringRef Fatbin, const Destination &To) {
  std::string List, Code;
  if (Error E = readFile(ModuleList).moveInto(List))
    return E;
  if (Error E = readFile(Fatbin).moveInto(Code))
    return E;
  auto Object = makeDeviceLinkObject(parseModuleList(List), Code);
  if (!Object)
    return Object.takeError();
  return Work.write(To, StringRef(Object->data(), Object->size()));
}

Product cudaclang::planDeviceLink(Workspace &Work, ArrayRef<Product> Inputs,
                                  Goal Make, const Destination &To) {
  const Settings &S = Work.S;
  Words Machines;
  for (const DeviceCode &Code : S.Code)
    for (const std::string &Machine : Code.Machines)
      if (!is_contained(Machines, Machine))
        Machines.push_back(Machine);

  std::vector<Image> Images;
  JobList Linked;
  std::string ModuleList;
  for (const std::string &Machine : Machines) {
    ModuleList = Work.intermediate("a_dlink", "." + Machine + ".reg.c");
    std::string Cubin = Work.intermediate("a_dlink", "." + Machine + ".cubin");
    Linked.push_back(Work.addCommand(
        nvlinkCommand(S, Machine, pathsOf(Inputs), ModuleList, Cubin),
        jobsOf(Inputs)));
    Images.push_back({/*IsPTX=*/false, Machine, Cubin});
  }
  // With PTX alone, the NVIDIA driver links the modules when the program
  // starts.
  if (Machines.empty()) {
    ModuleList = Work.intermediate("a_dlink", ".reg.c");
    Linked.push_back(Work.addCommand(
        nvlinkCommand(S, virtualName(S.Code.back().Arch), pathsOf(Inputs),
                      ModuleList, Work.intermediate("a_dlink", ".cubin")),
        jobsOf(Inputs)));
  }
  if (Make == Goal::Cubin)
    return {To.Path, {Work.addCopy({Images.front().Path, Linked}, To)}};

  std::string Fatbin = Work.intermediate("a_dlink", ".fatbin");
  JobID Packed =
      Work.addLocalCommand(fatbinaryCommand(S, Images, "", Fatbin), Linked);
  if (Make == Goal::Fatbin)
    return {To.Path, {Work.addCopy({Fatbin, {Packed}}, To)}};
  return {To.Path,
          {Work.Jobs.add({"Register linked code",
                          "[register] " +
                              quoteCommand({ModuleList, Fatbin, "-o", To.Path}),
                          {Packed},
                          [=, &Work](raw_ostream &) {
                            return writeDeviceLinkObject(Work, ModuleList,
                                                         Fatbin, To);
                          }})}};
}

Error cudaclang::planHostLink(Workspace &Work, ArrayRef<Product> Inputs,
                              const Destination &To) {
  Expected<std::string> Output = Work.pathForProgram(To);
  if (!Output)
    return Output.takeError();
  Work.addCommand(hostLinkCommand(Work.S, pathsOf(Inputs), *Output),
                  jobsOf(Inputs));
  return Error::success();
}

static Error writeArchiveOf(Workspace &Work, const Words &Paths,
                            const Destination &To) {
  std::vector<NewArchiveMember> Members;
  for (const std::string &Path : Paths) {
    Expected<NewArchiveMember> Member =
        NewArchiveMember::getFile(Path, /*Deterministic=*/true);
    if (!Member)
      return createFileError(Path, Member.takeError());
    Member->MemberName = sys::path::filename(Path);
    Members.push_back(std::move(*Member));
  }
  auto Archive = writeArchiveToBuffer(Members, SymtabWritingMode::NormalSymtab,
                                      object::Archive::K_GNU,
                                      /*Deterministic=*/true, /*Thin=*/false);
  if (!Archive)
    return Archive.takeError();
  return Work.write(To, (*Archive)->getBuffer());
}

void cudaclang::planArchive(Workspace &Work, ArrayRef<Product> Members,
                            const Destination &To) {
  Words Paths = pathsOf(Members);
  Work.Jobs.add(
      {"Archive",
       "[archive] " + quoteCommand(Paths) + " -o " + quoteForShell(To.Path),
       jobsOf(Members),
       [=, &Work](raw_ostream &) { return writeArchiveOf(Work, Paths, To); }});
}
