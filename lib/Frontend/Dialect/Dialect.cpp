//===- Dialect.cpp - Where nvcc's language differs from Clang's -----------===//

#include "Dialect.h"
#include "ExecutionSpace.h"
#include "Lowering.h"
#include "cudaclang/Support/Tool.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::dialect;

/// What g++ and nvcc accept and Clang by default refuses, and what only Clang
/// would remark upon.
static constexpr StringRef Leniencies[] = {
    "-Wno-error=c++11-narrowing",
    "-Wno-c++11-narrowing-const-reference",
    "-Wno-error=address-of-temporary",
    "-Wno-error=elaborated-enum-base",
    "-Wno-error=non-pod-varargs",
    "-Wno-invalid-constexpr",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-cuda-compat",
    "-Wno-deprecated-literal-operator",
    "-Wno-duplicate-decl-specifier",
    "-Wno-vla-cxx-extension"};

static void addMacros(const FrontendOptions &Options, Side Which,
                      std::vector<std::string> &Arguments) {
  auto Define = [&](const Twine &Name, unsigned Value = 1) {
    Arguments.push_back(("-D" + Name + "=" + Twine(Value)).str());
  };
  // Code that sees __CUDA__ works around a Clang that this is not.
  Arguments.push_back("-U__CUDA__");
  Define("__CUDACLANG__");
  Define("__CUDACC__");
  Define("__NVCC__");
  Define("__NVCC_DIAG_PRAGMA_SUPPORT__");
  const VersionTuple &Release = Options.Cuda.Version;
  for (StringRef Prefix : {"__CUDACC_VER_", "__CUDA_API_VER_"}) {
    Define(Prefix + "MAJOR__", Release.getMajor());
    Define(Prefix + "MINOR__", Release.getMinor().value_or(0));
  }
  Define("__CUDACC_VER_BUILD__", Release.getSubminor().value_or(0));
  for (auto [Name, IsOn] :
       {std::pair("__CUDACC_EXTENDED_LAMBDA__", Options.ExtendedLambda),
        std::pair("__CUDACC_RELAXED_CONSTEXPR__", Options.RelaxedConstexpr),
        std::pair("__CUDACC_DEVICE_ATOMIC_BUILTINS__",
                  Release >= VersionTuple(12, 8)),
        std::pair("__CUDACC_RDC__", Options.Relocatable),
        std::pair("__CUDACC_DEBUG__", Options.DeviceDebugInfo),
        std::pair("__CUDACLANG_LEGACY__", Options.LegacyCuda)})
    if (IsOn)
      Define(Name);
  if (Which == Side::Host)
    return;

  Define("CUDA_DOUBLE_MATH_FUNCTIONS");
  StringRef Suffix = StringRef(Options.Arch).split('_').second;
  unsigned Number = 0;
  Suffix.consumeInteger(10, Number);
  if (Suffix == "a")
    Define("__CUDA_ARCH_SPECIFIC__", Number * 10);
  if (!Suffix.empty())
    Define("__CUDA_ARCH_FAMILY_SPECIFIC__", Number * 10);
}

void dialect::addArguments(const FrontendOptions &Options, Side Which,
                           std::vector<std::string> &Arguments) {
  registerQualifiers();
  addMacros(Options, Which, Arguments);
  for (StringRef Flag : Leniencies)
    Arguments.push_back(Flag.str());
  if (Options.LegacyCuda)
    Arguments.push_back("-Wno-deprecated-declarations");
  Arguments.insert(Arguments.end(), {"-include", "__cudaclang/runtime.h"});
}

/// Adds the folder of GCC's own headers, like omp.h and quadmath.h. Clang found
/// libstdc++'s headers from there.
static void addGCCHeaders(clang::HeaderSearchOptions &Search) {
  for (const auto &Entry : Search.UserEntries) {
    auto [GCC, Rest] = StringRef(Entry.Path).rsplit("/../../../../include/c++");
    if (!Rest.empty())
      return Search.AddPath((GCC + "/include").str(), clang::frontend::After,
                            /*IsFramework=*/false, /*IgnoreSysRoot=*/true);
  }
}

void dialect::adjustInvocation(const FrontendOptions &Options, Side Which,
                               clang::CompilerInvocation &Invocation) {
  clang::HeaderSearchOptions &Search = Invocation.getHeaderSearchOpts();
  // Clang's wrappers of standard headers overload by execution space.
  erase_if(Search.UserEntries, [](const auto &Entry) {
    return sys::path::filename(Entry.Path) == "cuda_wrappers";
  });
  // Last, so that a program's own cutil.h is preferred.
  Search.AddPath(resourcePath("include"), clang::frontend::After, false, true);
  addGCCHeaders(Search);

  clang::LangOptions &Language = Invocation.getLangOpts();
  for (auto &[Macro, IsUndefined] : Invocation.getPreprocessorOpts().Macros)
    if (StringRef(Macro).split('=').first ==
        "CUDA_API_PER_THREAD_DEFAULT_STREAM")
      Language.GPUDefaultStream =
          IsUndefined ? clang::LangOptions::GPUDefaultStreamKind::Legacy
                      : clang::LangOptions::GPUDefaultStreamKind::PerThread;

  // Under nvcc, a program survives passing on a value that it never set, and
  // running off the end of a function whose result it ignores.
  clang::CodeGenOptions &Code = Invocation.getCodeGenOpts();
  Code.EnableNoundefAttrs = false;
  Code.StrictReturn = false;
  if (Which == Side::Device) {
    // This keeps sinf and the like as calls, to be sent to libdevice.
    Language.MathErrno = true;
    Language.ThreadsafeStatics = false;
  }
}

void dialect::addConsumers(
    const FrontendOptions &, Side Which, clang::CompilerInstance &,
    std::vector<std::unique_ptr<clang::ASTConsumer>> &Consumers) {
  Consumers.push_back(createParsingConsumer(Which));
}

/// Turns the annotations of __cudaclang/qualifiers.h into attributes of \p
/// Kernel.
static void applyKernelAnnotations(Function &Kernel, const clang::Decl &D) {
  for (const auto *A :
       D.getMostRecentDecl()->specific_attrs<clang::AnnotateAttr>()) {
    StringRef Name = A->getAnnotation();
    if (!Name.starts_with("nvvm."))
      continue;
    SmallVector<std::string> Values;
    for (const clang::Expr *Argument : A->args())
      if (auto Value = Argument->getIntegerConstantExpr(D.getASTContext()))
        Values.push_back(toString(*Value, 10));
    // Without sizes, the launch gives them.
    if (Name == "nvvm.cluster_dim")
      Values.resize(3, Values.empty() ? "0" : "1");
    Kernel.addFnAttr(Name, join(Values, ","));
  }
}

static SmallVector<GlobalVariable *>
managedVariables(clang::CodeGenerator &Generator) {
  return filter_to_vector(
      to_vector(make_pointer_range(Generator.GetModule()->globals())),
      [&](GlobalVariable *Variable) {
        const clang::Decl *D =
            Generator.GetDeclForMangledName(Variable->getName());
        return D && findMark(*D, mark::Managed);
      });
}

static void applyAnnotations(clang::CodeGenerator &Generator) {
  Module &M = *Generator.GetModule();
  for (Function &F : M)
    if (F.getCallingConv() == CallingConv::PTX_Kernel && !F.isDeclaration())
      if (const clang::Decl *D = Generator.GetDeclForMangledName(F.getName()))
        applyKernelAnnotations(F, *D);

  LLVMContext &Context = M.getContext();
  for (GlobalVariable &Variable : M.globals()) {
    const auto *D = dyn_cast_or_null<clang::VarDecl>(
        Generator.GetDeclForMangledName(Variable.getName()));
    const auto *Space = D ? D->getAttr<clang::CUDAConstantAttr>() : nullptr;
    // Clang puts whatever is const in constant memory, which is small, and slow
    // when threads read different places. nvcc does so only when asked.
    bool IsCopyOfConstexpr = Variable.getName().ends_with(".const");
    if (IsCopyOfConstexpr ||
        (Variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST &&
         (!Space || Space->isImplicit())))
      Variable.setSection(".global");
    // The host cannot set a constant that is on the device only by being used.
    if (D && (D->isConstexpr() || (Space && Space->isImplicit() &&
                                   !D->hasAttr<clang::CUDADeviceAttr>())))
      Variable.setExternallyInitialized(false);
  }
  for (GlobalVariable *Variable : managedVariables(Generator))
    M.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(
            Context,
            {ValueAsMetadata::get(Variable), MDString::get(Context, "managed"),
             ValueAsMetadata::get(
                 ConstantInt::get(Type::getInt32Ty(Context), 1))}));
}

/// Clang's table of annotations would keep everything in it alive.
static void eraseAnnotations(Module &M) {
  GlobalVariable *Table = M.getNamedGlobal("llvm.global.annotations");
  if (!Table)
    return;
  Table->eraseFromParent();
  for (GlobalValue &Value : M.global_values())
    Value.removeDeadConstantUsers();
  for (GlobalVariable &Text : make_early_inc_range(M.globals()))
    if (Text.getSection() == "llvm.metadata" && Text.hasPrivateLinkage() &&
        Text.use_empty())
      Text.eraseFromParent();
}

void dialect::finishModule(const FrontendOptions &Options, Side Which,
                           clang::CompilerInstance &Compiler,
                           clang::CodeGenerator &Generator) {
  Module &M = *Generator.GetModule();
  eraseAnnotations(M);
  lowerVariables(M, Which, Options.Relocatable);
  if (Which == Side::Device) {
    applyAnnotations(Generator);
    simplifyAssembly(M);
    lowerLaunches(M);
    lowerBuiltins(M, Options);
    adjustArithmetic(M, Options.Math);
  } else {
    adjustRegistration(M, managedVariables(Generator));
  }
  checkCrossings(Which, Compiler.getSema(), Generator);
}
