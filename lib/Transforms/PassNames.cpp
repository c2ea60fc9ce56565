//===- PassNames.cpp - Our passes in opt's pipeline syntax ----------------===//

#include "Passes.h"
#include "cudaclang/Transforms/Pipeline.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace cudaclang;

/// Applies one parameter, like "O2" or "fast-paths=off", if it is valid.
static bool applyParameter(StringRef Parameter, PipelineOptions &Options) {
  auto [Key, Value] = Parameter.split('=');
  static const std::pair<StringRef, OptimizationLevel> Levels[] = {
      {"O0", OptimizationLevel::O0},
      {"O1", OptimizationLevel::O1},
      {"O2", OptimizationLevel::O2},
      {"O3", OptimizationLevel::O3}};
  for (auto [Name, Level] : Levels)
    if (Parameter == Name) {
      Options.Level = Level;
      return true;
    }
  if (Parameter == "relocatable" || Parameter == "whole-program")
    Options.Relocatable = Parameter == "relocatable";
  else if (Parameter == "no-fmad")
    Options.FuseMultiplyAdd = false;
  else if (Key == "libdevice")
    Options.LibDevice = Value;
  else if (Key == "fast-paths" && parseFastPathLevel(Value))
    Options.FastPaths.Level = *parseFastPathLevel(Value);
  else if (parseSpaceName(Key) && !Value.empty())
    Options.Spaces[Value] = *parseSpaceName(Key);
  else
    return false;
  return true;
}

/// If \p Text is \p Name, alone or with valid parameters as in "name<a;b>",
/// returns the options that they make of \p Options.
static std::optional<PipelineOptions> match(StringRef Text, StringRef Name,
                                            const PipelineOptions &Defaults) {
  if (!PassBuilder::checkParametrizedPassName(Text, Name))
    return std::nullopt;
  PipelineOptions Options = Defaults;
  for (StringRef Parameter :
       split(Text.drop_front(Name.size()).trim("<>"), ';'))
    if (!Parameter.empty() && !applyParameter(Parameter, Options))
      return std::nullopt;
  return Options;
}

/// Lets -print-after and -print-pipeline-passes use our names.
static void registerClassNames(PassInstrumentationCallbacks &Callbacks,
                               const PipelineOptions &Options) {
#define MODULE_PASS(NAME, CREATE)                                              \
  Callbacks.addClassToPassName(decltype(CREATE)::name(), NAME);
#define FUNCTION_PASS(NAME, CREATE) MODULE_PASS(NAME, CREATE)
#include "PassRegistry.def"
}

void cudaclang::printPassNames(raw_ostream &OS) {
  OS << "cudaclang<On>\n";
#define MODULE_PASS(NAME, CREATE) OS << NAME "\n";
#define FUNCTION_PASS(NAME, CREATE) MODULE_PASS(NAME, CREATE)
#include "PassRegistry.def"
}

void cudaclang::registerPasses(PassBuilder &Builder,
                               const PipelineOptions &Defaults) {
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks())
    registerClassNames(*Callbacks, Defaults);

  using Elements = ArrayRef<PassBuilder::PipelineElement>;
#define ADD_IF_NAMED(NAME, CREATE)                                             \
  if (auto Parsed = match(Text, NAME, Defaults)) {                             \
    [[maybe_unused]] const PipelineOptions &Options = *Parsed;                 \
    Passes.addPass(CREATE);                                                    \
    return true;                                                               \
  }
  Builder.registerPipelineParsingCallback(
      [&Builder, Defaults](StringRef Text, ModulePassManager &Passes,
                           Elements) {
        ADD_IF_NAMED("cudaclang", buildPipeline(Builder, Options))
#define MODULE_PASS(NAME, CREATE) ADD_IF_NAMED(NAME, CREATE)
#define FUNCTION_PASS(NAME, CREATE)                                            \
  ADD_IF_NAMED(NAME, createModuleToFunctionPassAdaptor(CREATE))
#include "PassRegistry.def"
        return false;
      });
  Builder.registerPipelineParsingCallback(
      [Defaults](StringRef Text, FunctionPassManager &Passes, Elements) {
#define FUNCTION_PASS(NAME, CREATE) ADD_IF_NAMED(NAME, CREATE)
#include "PassRegistry.def"
        return false;
      });
#undef ADD_IF_NAMED
}
