//===- Plan.cpp - From settings to jobs, and from jobs to outputs ---------===//

#include "Plan.h"
#include "Depfile.h"
#include "DeviceUnit.h"
#include "Link.h"
#include "Preprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"
#include <map>

using namespace llvm;
using namespace cudaclang;

static StringRef extensionOf(Goal Make) {
  switch (Make) {
  case Goal::PTX:
    return ".ptx";
  case Goal::Cubin:
    return ".cubin";
  case Goal::Fatbin:
    return ".fatbin";
  case Goal::Archive:
    return ".a";
  case Goal::Program:
    return ".out";
  default:
    return ".o";
  }
}

static std::string inOutputDir(const Settings &S, const Twine &Name) {
  return (S.OutputDir.empty() ? Name : S.OutputDir + "/" + Name).str();
}

static std::string withExtension(StringRef Path, StringRef Extension) {
  SmallString<128> Result = Path;
  sys::path::replace_extension(Result, Extension);
  return std::string(Result);
}

std::string cudaclang::linkedOutput(const Settings &S) {
  if (!S.Output.empty())
    return S.Output;
  return inOutputDir(S, (S.DeviceLinkOnly ? "a_dlink" : "a") +
                            extensionOf(S.Make));
}

namespace {
class Planner {
public:
  explicit Planner(Workspace &Work)
      : Work(Work), S(Work.S), Frontend(S.Frontend) {}

  Error plan();
  /// Adds the outputs that sum up several jobs.
  Error finish();

private:
  /// Part of a file of text, known once the jobs have run.
  struct Passage {
    std::string Path;
    unique_function<std::string()> Text;
  };

  bool links() const { return S.DeviceLinkOnly || S.Make > Goal::Object; }
  bool mayHaveRelocatableCode() const;
  Error checkInput(const Input &File) const;
  Error claimOutput(StringRef Path);
  Error addPassage(StringRef Path, unique_function<std::string()> Text);
  std::string outputOf(const Input &File, Goal Make) const;
  std::string ruleFileOf(const Input &File) const;
  std::string ruleTargetOf(const Input &File) const;
  Words hostRuleFlags(const Input &File) const;

  Error prepareFrontend();
  Error saveStandardInput(Input &File);
  Error planText(const Input &File);
  Expected<Product> planHostSource(const Input &File, const Destination &To);
  Expected<Product> planSource(const Input &File);
  Error planLink(std::vector<Product> Parts);

  Workspace &Work;
  const Settings &S;
  FrontendOptions Frontend;
  std::deque<DeviceUnit> Units;
  std::deque<PreprocessedUnit> Preprocessed;
  /// What the host compiler printed.
  std::deque<std::string> Captured;
  std::vector<Passage> Passages;
  StringSet<> Claimed;
};
} // namespace

Error Planner::checkInput(const Input &File) const {
  auto Fault = [&](const Twine &Cause) {
    return createStringError("'" + File.Path + "' " + Cause);
  };
  if (File.Path != "-" && !S.DryRun) {
    sys::fs::file_status Status;
    if (std::error_code EC = sys::fs::status(File.Path, Status))
      return createStringError("cannot read '" + File.Path +
                               "': " + EC.message());
    if (sys::fs::is_directory(Status))
      return Fault("is a folder");
  }
  switch (File.Kind) {
  case InputKind::CUDA:
  case InputKind::Linkable:
    return Error::success();
  case InputKind::C:
  case InputKind::CXX:
    if (S.Make >= Goal::PTX && S.Make <= Goal::Fatbin && !links())
      return Fault("has no device code; if it is CUDA source, add '-x cu'");
    return Error::success();
  case InputKind::IR:
  case InputKind::PTX:
  case InputKind::Cubin:
    Goal First = File.Kind == InputKind::IR    ? Goal::PTX
                 : File.Kind == InputKind::PTX ? Goal::Cubin
                                               : Goal::Fatbin;
    if (S.DeviceLinkOnly || (S.Make >= First && S.Make <= Goal::Fatbin))
      return Error::success();
    return Fault(Twine("holds only device code; it can be given ") +
                 (First <= Goal::PTX ? "-ptx, " : "") +
                 (First <= Goal::Cubin ? "-cubin, " : "") +
                 "-fatbin or -dlink");
  }
  llvm_unreachable("unknown kind of input");
}

Error Planner::claimOutput(StringRef Path) {
  bool Exists = sys::fs::exists(Path);
  if (Path == "-" || (Exists && !sys::fs::is_regular_file(Path)))
    return Error::success();
  if (Exists)
    for (const Input &File : S.Inputs)
      if (sys::fs::equivalent(File.Path, Path))
        return createStringError("the output '" + Path + "' is also an input");
  if (!Claimed.insert(Path).second)
    return createStringError("two outputs would both be '" + Path + "'");
  return Error::success();
}

Error Planner::addPassage(StringRef Path, unique_function<std::string()> Text) {
  bool IsNew =
      none_of(Passages, [&](const Passage &P) { return P.Path == Path; });
  Passages.push_back({Path.str(), std::move(Text)});
  return IsNew ? claimOutput(Path) : Error::success();
}

std::string Planner::outputOf(const Input &File, Goal Make) const {
  if (!S.Output.empty() && Make == S.Make)
    return S.Output;
  return inOutputDir(S, sys::path::stem(File.Path) + extensionOf(Make));
}

std::string Planner::ruleTargetOf(const Input &File) const {
  if (links())
    return linkedOutput(S);
  return outputOf(File, S.Make < Goal::PTX ? Goal::Object : S.Make);
}

std::string Planner::ruleFileOf(const Input &File) const {
  if (!S.Rule.File.empty())
    return S.Rule.File;
  if (S.Make == Goal::Rule)
    return S.Output.empty() ? "-" : S.Output;
  return withExtension(S.Output.empty() || S.Output == "-"
                           ? outputOf(File, Goal::Object)
                           : S.Output,
                       ".d");
}

/// Flags with which the host compiler prints the rule on its standard output.
Words Planner::hostRuleFlags(const Input &File) const {
  Words Flags = {std::string(S.Rule.SystemHeaders ? "-M" : "-MM") +
                     (S.Make >= Goal::Object ? "D" : ""),
                 "-MF", "-"};
  Flags += S.Rule.Targets.empty() ? Words{"-MQ", ruleTargetOf(File)}
                                  : Words{"-MT", join(S.Rule.Targets, " ")};
  if (S.Rule.PhonyHeaders)
    Flags.emplace_back("-MP");
  return Flags;
}

Error Planner::prepareFrontend() {
  size_t Sources = count_if(
      S.Inputs, [](const Input &File) { return File.Kind == InputKind::CUDA; });
  Frontend.LeakMemory = Sources * S.Code.size() == 1;
  if (!Sources)
    return Error::success();
  Expected<std::string> Library = findHostLibrary(S.HostCompiler);
  if (!Library)
    return Library.takeError();
  Frontend.HostArguments.insert(Frontend.HostArguments.begin(),
                                "--gcc-install-dir=" + *Library);
  return Error::success();
}

/// Each side reads the source anew.
Error Planner::saveStandardInput(Input &File) {
  auto Text = MemoryBuffer::getSTDIN();
  if (!Text)
    return createStringError("cannot read '-': " + Text.getError().message());
  File.Path = Work.intermediate("stdin", ".cu");
  Frontend.Arguments += {"-iquote", "."};
  return Work.write({File.Path},
                    "#line 1 \"<stdin>\"\n" + (*Text)->getBuffer().str());
}

Error Planner::planText(const Input &File) {
  bool WantsText = S.Make == Goal::Preprocessed;
  bool WantsRule = !WantsText || S.Rule.OnTheSide;
  unique_function<std::string()> Text, Rule;
  if (File.Kind == InputKind::CUDA) {
    const PreprocessedUnit &Unit =
        Preprocessed.emplace_back(Work, File, Frontend);
    Text = [&Unit] { return Unit.text(); };
    Rule = [this, &Unit, File] {
      return formatRule(S.Rule, ruleTargetOf(File), Unit.dependencies());
    };
  } else {
    auto AskHostCompiler = [&](const Words &Flags) {
      Words Command = hostCompileCommand(S, File);
      std::string &Answer = Captured.emplace_back();
      Work.addCommand(Command += Flags, {}, &Answer);
      return [&Answer] { return Answer; };
    };
    if (WantsText)
      Text = AskHostCompiler({"-E"});
    if (WantsRule)
      Rule = AskHostCompiler(hostRuleFlags(File));
  }
  if (WantsText)
    if (Error E =
            addPassage(S.Output.empty() ? "-" : S.Output, std::move(Text)))
      return E;
  return WantsRule ? addPassage(ruleFileOf(File), std::move(Rule))
                   : Error::success();
}

Expected<Product> Planner::planHostSource(const Input &File,
                                          const Destination &To) {
  Expected<std::string> Object = Work.pathForProgram(To);
  if (!Object)
    return Object.takeError();
  Words Command = hostCompileCommand(S, File);
  Command += {"-c", "-o", *Object};
  std::string *Rule = nullptr;
  if (S.Rule.OnTheSide) {
    Command += hostRuleFlags(File);
    Rule = &Captured.emplace_back();
    if (Error E = addPassage(ruleFileOf(File), [Rule] { return *Rule; }))
      return E;
  }
  return Product{To.Path, {Work.addCommand(Command, {}, Rule)}};
}

Expected<Product> Planner::planSource(const Input &File) {
  bool HasHostCode =
      is_contained({InputKind::CUDA, InputKind::C, InputKind::CXX}, File.Kind);
  Goal Make = !links() ? S.Make : HasHostCode ? Goal::Object : Goal::Fatbin;
  Destination To = {links() ? Work.intermediate(File.Path, extensionOf(Make))
                            : outputOf(File, Make),
                    /*IsOutput=*/!links()};
  if (To.IsOutput)
    if (Error E = claimOutput(To.Path))
      return E;
  if (HasHostCode && File.Kind != InputKind::CUDA)
    return planHostSource(File, To);

  DeviceUnit &Unit = Units.emplace_back(Work, File, Frontend);
  if (S.Rule.OnTheSide)
    if (Error E = addPassage(ruleFileOf(File), [this, &Unit, File] {
          return formatRule(S.Rule, ruleTargetOf(File), Unit.dependencies());
        }))
      return E;
  return Product{To.Path, {Unit.plan(Make, To)}};
}

bool Planner::mayHaveRelocatableCode() const {
  return Frontend.Relocatable || !S.Libraries.empty() ||
         any_of(S.Inputs, [](const Input &File) {
           return File.Kind == InputKind::Linkable;
         });
}

Error Planner::planLink(std::vector<Product> Parts) {
  Destination To = {linkedOutput(S), /*IsOutput=*/true};
  if (Error E = claimOutput(To.Path))
    return E;
  if (S.Make == Goal::Archive) {
    planArchive(Work, Parts, To);
    return Error::success();
  }
  // Device code is never linked out of a shared library.
  std::vector<Product> DeviceParts = Parts;
  erase_if(DeviceParts, [](const Product &Part) {
    StringRef Name = sys::path::filename(Part.Path);
    return Part.After.empty() &&
           (Name.ends_with(".so") || Name.contains(".so."));
  });
  if (S.DeviceLinkOnly) {
    planDeviceLink(Work, DeviceParts, S.Make, To);
    return Error::success();
  }
  if (S.LinkDeviceCode && !DeviceParts.empty() && mayHaveRelocatableCode())
    Parts.insert(Parts.begin(),
                 planDeviceLink(Work, DeviceParts, Goal::Object,
                                {Work.intermediate("a_dlink", ".o")}));
  return planHostLink(Work, Parts, To);
}

Error Planner::plan() {
  for (const Input &File : S.Inputs)
    if (Error E = checkInput(File))
      return E;
  size_t Sources = count_if(S.Inputs, [](const Input &File) {
    return File.Kind != InputKind::Linkable;
  });
  if (!links() && !Sources)
    return createStringError(
        "no source files; objects and libraries can only be linked");
  if (!links() && Sources > 1 && !S.Output.empty())
    return createStringError("-o names one output, but there are " +
                             Twine(Sources) + " sources and no link");
  if (Error E = prepareFrontend())
    return E;

  std::vector<Product> Parts;
  for (Input File : S.Inputs) {
    if (File.Path == "-" && File.Kind == InputKind::CUDA)
      if (Error E = saveStandardInput(File))
        return E;
    if (File.Kind == InputKind::Linkable ||
        (File.Kind == InputKind::Cubin && links()))
      Parts.push_back({File.Path, {}});
    else if (Error E = S.Make < Goal::PTX
                           ? planText(File)
                           : planSource(File).moveInto(Parts.emplace_back()))
      return E;
  }
  if (!S.Signatures.empty())
    if (Error E = addPassage(S.Signatures, [this] {
          std::vector<KernelSignature> Kernels;
          for (const DeviceUnit &Unit : Units)
            append_range(Kernels, Unit.kernels());
          std::string Text;
          raw_string_ostream OS(Text);
          writeSignatures(Kernels, OS);
          return Text;
        }))
      return E;
  if (S.TimeTrace) {
    std::string Beside = ruleTargetOf(S.Inputs.front());
    if (Error E =
            addPassage(S.TimeTrace->empty() ? withExtension(Beside, ".json")
                                            : *S.TimeTrace,
                       [] {
                         SmallString<0> Text;
                         raw_svector_ostream OS(Text);
                         timeTraceProfilerWrite(OS);
                         return std::string(Text);
                       }))
      return E;
  }
  return links() ? planLink(std::move(Parts)) : Error::success();
}

Error Planner::finish() {
  if (S.Explain)
    for (const DeviceUnit &Unit : Units)
      Unit.explanation().print(errs());
  std::map<std::string, std::string> Files;
  for (Passage &Part : Passages)
    Files[Part.Path] += Part.Text();
  for (const auto &[Path, Text] : Files)
    if (Error E = Work.Outputs.add(Path, Text))
      return E;
  return Work.Outputs.commit();
}

Error cudaclang::build(const Settings &S) {
  if (S.TimeTrace)
    timeTraceProfilerInitialize(TraceGranularity, "cudaclang");
  Expected<std::unique_ptr<Workspace>> Work = Workspace::create(S);
  if (!Work)
    return Work.takeError();
  // Never destroyed: freeing modules at the end would only keep the user
  // waiting.
  Planner &Plan = *new Planner(**Work);
  if (Error E = Plan.plan())
    return E;
  if (S.DryRun) {
    (*Work)->Jobs.describe(errs());
    return Error::success();
  }
  if (Error E = (*Work)->Jobs.run(S.Threads, S.Verbose, errs()))
    return E;
  return Plan.finish();
}
