//===- Workspace.cpp - The jobs and files of one run ----------------------===//

#include "Workspace.h"
#include "cudaclang/Support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace cudaclang;

Expected<std::unique_ptr<Workspace>> Workspace::create(const Settings &S) {
  std::unique_ptr<Workspace> Work(new Workspace(S));
  if (S.KeepDir) {
    if (!sys::fs::is_directory(*S.KeepDir))
      return createStringError("-keep-dir '" + *S.KeepDir +
                               "' is not a folder");
    Work->Folder = *S.KeepDir;
    for (const Input &File : S.Inputs)
      Work->UsedNames.insert(sys::path::filename(File.Path));
  } else if (S.Make > Goal::PTX || any_of(S.Inputs, [](const Input &File) {
               return File.Path == "-";
             })) {
    Expected<TemporaryFolder> Folder = TemporaryFolder::create();
    if (!Folder)
      return Folder.takeError();
    Work->Folder = Work->Scratch.emplace(std::move(*Folder)).path();
  }
  return Work;
}

std::string Workspace::intermediate(StringRef Source, const Twine &Suffix) {
  // fatbinary reads commas and quotes in a path as syntax.
  std::string Stem = sys::path::stem(Source).take_front(128).str();
  for (char &C : Stem)
    if (!isAlnum(C) && C != '-' && C != '.')
      C = '_';
  std::string Name = (Stem + Suffix).str();
  for (unsigned Count = 2; !UsedNames.insert(Name).second; ++Count)
    Name = (Stem + "-" + Twine(Count) + Suffix).str();
  return Folder + "/" + Name;
}

Error Workspace::write(const Destination &To, StringRef Bytes) {
  if (To.IsOutput)
    return Outputs.add(To.Path, Bytes);
  return writeScratchFile(To.Path, Bytes);
}

Expected<std::string> Workspace::pathForProgram(const Destination &To) {
  if (!To.IsOutput || S.DryRun)
    return To.Path;
  Expected<std::string> Path = Outputs.stage(To.Path);
  if (Path)
    Staged.emplace_back(*Path, To.Path);
  return Path;
}

JobID Workspace::addCopy(const Product &From, const Destination &To) {
  return Jobs.add({"Copy", quoteCommand({"cp", From.Path, To.Path}), From.After,
                   [this, From, To](raw_ostream &) -> Error {
                     Expected<std::string> Bytes = readFile(From.Path);
                     return Bytes ? write(To, *Bytes) : Bytes.takeError();
                   }});
}

static std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  return join(split(Text, Old), New);
}

std::string Workspace::withOutputNames(std::string Text) const {
  for (const auto &[Path, Output] : Staged)
    Text = replaceAll(Text, Path, Output);
  return Text;
}

Error Workspace::runCommand(const Words &Command, raw_ostream &Log,
                            std::string *Out, const std::string &Where) const {
  std::string Messages;
  Expected<int> Status = runProgram(Command, Out, &Messages, Where);
  if (Scratch)
    Messages = replaceAll(Messages, Folder + "/", "");
  Log << withOutputNames(Messages);
  if (!Status)
    return Status.takeError();
  if (*Status)
    return createStringError(sys::path::filename(Command.front()) +
                             " failed with exit status " + Twine(*Status));
  return Error::success();
}

JobID Workspace::addCommand(Words Command, JobList After, std::string *Out) {
  Words Shown;
  for (const std::string &Word : Command)
    Shown.push_back(withOutputNames(Word));
  std::string Name = sys::path::filename(Command.front()).str();
  return Jobs.add({Name, quoteCommand(Shown), std::move(After),
                   [this, Command = std::move(Command), Out](raw_ostream &Log) {
                     return runCommand(Command, Log, Out);
                   }});
}

JobID Workspace::addLocalCommand(Words Command, JobList After) {
  std::string Name = sys::path::filename(Command.front()).str();
  std::string Shown =
      "(cd " + quoteForShell(Folder) + " && " + quoteCommand(Command) + ")";
  return Jobs.add({Name, Shown, std::move(After),
                   [this, Command = std::move(Command)](raw_ostream &Log) {
                     return runCommand(Command, Log, nullptr, Folder);
                   }});
}
