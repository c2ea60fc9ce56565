//===- Options.td - The command line, and the text of --help --------------===//
//
// nvcc gives most options a short name with one dash and a long name with two.
// A value follows as the next argument or after '='.
//
//===----------------------------------------------------------------------===//

include "llvm/Option/OptParser.td"

class Section<string title> : OptionGroup<NAME>, HelpText<title>;
def Phases : Section<"1. What to make">;
def Language : Section<"2. Preprocessor and language">;
def Device : Section<"3. Device code">;
def Host : Section<"4. Host code and linking">;
def Messages : Section<"5. Messages">;
def Running : Section<"6. The driver">;
def Ignored : Section<"7. Accepted and ignored">;
def Unsupported : Section<"8. Refused">;

class Describe<string help, string short, string long>
    : HelpText<!if(!eq(short, long), help, help # " [--" # long # "]")>;

multiclass Switch<string short, string long, Section section, string help> {
  def NAME : Flag<["-"], short>, Group<section>, Describe<help, short, long>;
  def : Flag<["--"], long>, Alias<!cast<Option>(NAME)>;
}

multiclass Spellings<string short, string long, Option option> {
  def : Joined<["-"], short # "=">, Alias<option>;
  def : Separate<["--"], long>, Alias<option>;
  def : Joined<["--"], long # "=">, Alias<option>;
}

multiclass Value<string short, string long, string what, Section section,
                 string help> {
  def NAME : Separate<["-"], short>, Group<section>, MetaVarName<what>,
             Describe<help, short, long>;
  defm : Spellings<short, long, !cast<Option>(NAME)>;
}

// The value may also touch the short name, as in -lm.
multiclass Tight<string short, string long, string what, Section section,
                 string help> {
  def NAME : JoinedOrSeparate<["-"], short>, Group<section>, MetaVarName<what>,
             Describe<help, short, long>;
  defm : Spellings<short, long, !cast<Option>(NAME)>;
}

// Options that nvcc lacks.
class OurSwitch<string name, Section section, string help>
    : Flag<["--"], name>, Group<section>, HelpText<help>;

multiclass OurValue<string name, string what, Section section, string help> {
  def NAME : Joined<["--"], name # "=">, Group<section>, MetaVarName<what>,
             HelpText<help>;
  def : Separate<["--"], name>, Alias<!cast<Option>(NAME)>;
}

defm E : Switch<"E", "preprocess", Phases, "Preprocessed source">;
defm M : Switch<"M", "generate-dependencies", Phases, "A make rule">;
defm MM : Switch<"MM", "generate-nonsystem-dependencies", Phases,
                 "A make rule without system headers">;
defm ptx : Switch<"ptx", "ptx", Phases, "PTX">;
defm cubin : Switch<"cubin", "cubin", Phases, "Machine code for one GPU">;
defm fatbin : Switch<"fatbin", "fatbin", Phases, "Code for several GPUs">;
defm c : Switch<"c", "compile", Phases, "Objects">;
defm dc : Switch<"dc", "device-c", Phases, "Objects, with -rdc=true">;
defm dw : Switch<"dw", "device-w", Phases, "Objects, with -rdc=false">;
defm dlink : Switch<"dlink", "device-link", Phases,
                    "An object of linked relocatable device code">;
defm lib : Switch<"lib", "lib", Phases, "A static library">;
defm shared : Switch<"shared", "shared", Phases, "A shared library">;
defm link : Switch<"link", "link", Phases, "An executable (default)">;
defm run : Switch<"run", "run", Phases, "An executable, and run it">;
defm run_args : Value<"run-args", "run-args", "<args>", Phases,
                      "Arguments for -run">;
defm o : Value<"o", "output-file", "<file>", Phases, "Name the output">;
defm odir : Value<"odir", "output-directory", "<dir>", Phases,
                  "Put outputs here">;
defm MD : Switch<"MD", "generate-dependencies-with-compile", Phases,
                 "Also a make rule">;
defm MMD : Switch<"MMD", "generate-nonsystem-dependencies-with-compile", Phases,
                  "Also a make rule without system headers">;
defm MF : Tight<"MF", "dependency-output", "<file>", Phases,
                "Write the rule here">;
defm MT : Tight<"MT", "dependency-target-name", "<target>", Phases,
                "Name the rule's target">;
defm MP : Switch<"MP", "generate-dependency-targets", Phases,
                 "Add an empty rule for each header">;
defm signatures : OurValue<"signatures", "<file>", Phases,
                           "Also the kernels' signatures, as JSON">;

defm D : Tight<"D", "define-macro", "<macros>", Language, "Define macros">;
defm U : Tight<"U", "undefine-macro", "<macros>", Language, "Undefine macros">;
defm I : Tight<"I", "include-path", "<dirs>", Language, "Search for headers">;
defm isystem : Tight<"isystem", "system-include", "<dirs>", Language,
                     "Search for system headers">;
defm preinclude : Value<"include", "pre-include", "<files>", Language,
                        "Include these first">;
defm x : Tight<"x", "x", "c|c++|cu", Language, "The language of the inputs">;
defm std : Value<"std", "std", "<standard>", Language,
                 "The C++ standard (default c++17)">;
defm extended_lambda : Switch<"extended-lambda", "extended-lambda", Language,
                              "Allow __device__ lambdas">;
def : Flag<["-", "--"], "expt-extended-lambda">, Alias<extended_lambda>;
defm relaxed_constexpr
    : Switch<"expt-relaxed-constexpr", "expt-relaxed-constexpr", Language,
             "Let device code call constexpr functions">;
defm default_stream
    : Value<"default-stream", "default-stream", "legacy|per-thread", Language,
            "What stream 0 means">;
defm template_depth : Value<"ftemplate-depth", "ftemplate-depth", "<n>",
                            Language, "Limit template instantiation">;
defm noeh : Switch<"noeh", "no-exceptions", Language, "No host exceptions">;
def legacy_cuda : OurSwitch<"legacy-cuda", Language,
                            "Supply what the toolkit has removed">;

defm arch : Value<"arch", "gpu-architecture", "<arch>", Device,
                  "Like sm_90 or compute_90; or native, all, all-major">;
defm gpu_code : Value<"code", "gpu-code", "<archs>", Device,
                      "What to make of a virtual -arch">;
defm gencode : Value<"gencode", "generate-code", "arch=<a>,code=<c>", Device,
                     "Add an architecture">;
defm rdc : Value<"rdc", "relocatable-device-code", "<bool>", Device,
                 "Let device code refer to other files'">;
defm ewp : Switch<"ewp", "extensible-whole-program", Device,
                  "The same as -rdc=true">;
defm dlto : Switch<"dlto", "dlink-time-opt", Device,
                   "Link nvcc's LTO objects; ours hold machine code">;
def : Flag<["-", "--"], "lto">, Alias<dlto>;
defm G : Switch<"G", "device-debug", Device, "Debuggable, unoptimised code">;
defm dopt : Value<"dopt", "dopt", "on", Device, "Optimise in spite of -G">;
defm lineinfo : Switch<"lineinfo", "generate-line-info", Device,
                       "Source lines for profilers">;
defm maxrregcount : Value<"maxrregcount", "maxrregcount", "<n>", Device,
                          "Limit each thread's registers">;
defm fast_math : Switch<"use_fast_math", "use_fast_math", Device,
                        "Approximate math, and the fast side of the next four">;
defm ftz : Value<"ftz", "ftz", "<bool>", Device, "Flush denormals to zero">;
defm prec_div : Value<"prec-div", "prec-div", "<bool>", Device,
                      "Round division correctly">;
defm prec_sqrt : Value<"prec-sqrt", "prec-sqrt", "<bool>", Device,
                       "Round square roots correctly">;
defm fmad : Value<"fmad", "fmad", "<bool>", Device, "Fuse products and sums">;
defm entries : Value<"e", "entries", "<kernels>", Device,
                     "Assemble only these">;
defm Xptxas : Value<"Xptxas", "ptxas-options", "<options>", Device,
                    "Pass to ptxas">;
defm Xnvlink : Value<"Xnvlink", "nvlink-options", "<options>", Device,
                     "Pass to nvlink">;
defm Xfatbin : Value<"Xfatbin", "fatbin-options", "<options>", Device,
                     "Pass to fatbinary">;
defm no_compress : Switch<"no-compress", "no-compress", Device,
                          "Do not compress embedded code">;
defm compress_mode : Value<"compress-mode", "compress-mode", "<mode>", Device,
                           "How to compress embedded code">;
defm fast_paths : OurValue<"fast-paths", "off|kernel|all", Device,
    "No speculation; checks in the kernel; launch reshaping too (default)">;

defm O : Tight<"O", "optimize", "<level>", Host, "Optimise host code">;
defm g : Switch<"g", "debug", Host, "Debug information for host code">;
defm pg : Switch<"pg", "profile", Host, "Instrument host code for gprof">;
defm ccbin : Value<"ccbin", "compiler-bindir", "<path>", Host,
                   "The compiler that links and builds C and C++ files">;
defm Xcompiler : Value<"Xcompiler", "compiler-options", "<options>", Host,
                       "Options for host code">;
defm Xlinker : Value<"Xlinker", "linker-options", "<options>", Host,
                     "Pass to the linker">;
defm l : Tight<"l", "library", "<names>", Host, "Link libraries">;
defm L : Tight<"L", "library-path", "<dirs>", Host, "Search for libraries">;
defm cudart : Value<"cudart", "cudart", "static|shared|none", Host,
                    "Which CUDA runtime to link">;
defm cudadevrt : Value<"cudadevrt", "cudadevrt", "static|none", Host,
                       "Which device runtime to link">;
defm nodlink : Switch<"nodlink", "no-device-link", Host,
                      "Do not link device code">;
defm forward_to_compiler
    : Switch<"forward-unknown-to-host-compiler",
             "forward-unknown-to-host-compiler", Host,
             "Take unknown options as -Xcompiler">;
def : Flag<["-", "--"], "forward-unknown-opts">, Alias<forward_to_compiler>;
defm forward_to_linker
    : Switch<"forward-unknown-to-host-linker", "forward-unknown-to-host-linker",
             Host, "Pass unknown options to the link step">;
defm m : Value<"m", "machine", "64", Host, "Pointers have 64 bits">;
def : Flag<["-", "--"], "m64">, Alias<m>, AliasArgs<["64"]>;
def : Flag<["-", "--"], "m32">, Alias<m>, AliasArgs<["32"]>;

def explain : OurSwitch<"explain", Messages,
                        "Say what was done to each kernel, and what was not">;
defm w : Switch<"w", "disable-warnings", Messages, "No warnings">;
defm Werror : Value<"Werror", "Werror", "<kinds>", Messages,
                    "Make warnings errors: all-warnings, reorder, ...">;
defm Wreorder : Switch<"Wreorder", "Wreorder", Messages,
                       "Warn of member initialisers out of order">;
defm Wno_deprecated
    : Switch<"Wno-deprecated-declarations", "Wno-deprecated-declarations",
             Messages, "Do not warn of deprecated declarations">;
defm res_usage : Switch<"res-usage", "resource-usage", Messages,
                        "Show each kernel's registers and memory">;
defm template_backtrace
    : Value<"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", "<n>",
            Messages, "Limit the notes on instantiations">;
def color : Joined<["-"], "fdiagnostics-color=">, Group<Messages>,
            MetaVarName<"always|never|auto">, HelpText<"Colour diagnostics">;
foreach name = ["fdiagnostics-color", "fcolor-diagnostics"] in
  def : Flag<["-"], name>, Alias<color>, AliasArgs<["always"]>;
foreach name = ["fno-diagnostics-color", "fno-color-diagnostics"] in
  def : Flag<["-"], name>, Alias<color>, AliasArgs<["never"]>;

defm help : Switch<"h", "help", Running, "Show this text">;
defm version : Switch<"V", "version", Running, "Show the version">;
def doctor : OurSwitch<"doctor", Running,
                       "Show the toolkit, host compiler, driver and GPUs">;
defm list_code : Switch<"code-ls", "list-gpu-code", Running,
                        "List the real architectures">;
defm list_arch : Switch<"arch-ls", "list-gpu-arch", Running,
                        "List the virtual architectures">;
defm cuda_path : OurValue<"cuda-path", "<dir>", Running, "Use this toolkit">;
defm optf : Value<"optf", "options-file", "<files>", Running,
                  "Read options from files, as does @file">;
defm v : Switch<"v", "verbose", Running, "Show each step">;
defm dryrun : Switch<"dryrun", "dryrun", Running, "Show each step; take none">;
defm t : Tight<"t", "threads", "<n>", Running,
               "Steps to run at once (default 0: one for each core)">;
defm keep : Switch<"keep", "keep", Running, "Keep intermediate files">;
def : Flag<["-", "--"], "save-temps">, Alias<keep>;
defm keep_dir : Value<"keep-dir", "keep-dir", "<dir>", Running,
                      "Where to keep them">;
def time_trace : Flag<["-"], "ftime-trace">, Group<Running>,
                 HelpText<"Write a Chrome trace beside the output">;
def time_trace_file : Joined<["-"], "ftime-trace=">, Group<Running>,
                      MetaVarName<"<file>">, HelpText<"Write the trace here">;

// None of these changes what a correct program computes.
multiclass IgnoredSwitch<string short, string long = short>
    : Switch<short, long, Ignored, "Ignored">;
multiclass IgnoredValue<string short, string long = short>
    : Value<short, long, "<value>", Ignored, "Ignored">;

defm : IgnoredSwitch<"allow-unsupported-compiler">;
defm : IgnoredSwitch<"aug-hls", "augment-host-linker-script">;
defm : IgnoredSwitch<"err-no", "display-error-number">;
defm : IgnoredSwitch<"extra-device-vectorization">;
defm : IgnoredSwitch<"gen-opt-lto">;
defm : IgnoredSwitch<"jobserver">;
defm : IgnoredSwitch<"keep-device-functions">;
defm : IgnoredSwitch<"no-err-no", "no-display-error-number">;
defm : IgnoredSwitch<"nohdinitlist", "no-host-device-initializer-list">;
defm : IgnoredSwitch<"nohdmoveforward", "no-host-device-move-forward">;
defm : IgnoredSwitch<"noprof", "dont-use-profile">;
defm : IgnoredSwitch<"objtemp", "objdir-as-tempdir">;
defm : IgnoredSwitch<"reloc-ptx", "relocatable-ptx">;
defm : IgnoredSwitch<"restrict">;
defm : IgnoredSwitch<"src-in-ptx", "source-in-ptx">;
defm : IgnoredSwitch<"use-local-env">;
defm : IgnoredSwitch<"Wdefault-stream-launch">;
defm : IgnoredSwitch<"Wext-lambda-captures-this">;
defm : IgnoredSwitch<"Wmissing-launch-bounds">;
defm : IgnoredSwitch<"Wno-deprecated-gpu-targets">;
defm : IgnoredValue<"arbin", "archiver-binary">;
defm : IgnoredValue<"brief-diag", "brief-diagnostics">;
defm : IgnoredValue<"device-entity-has-hidden-visibility">;
defm : IgnoredValue<"diag-error">;
defm : IgnoredValue<"diag-suppress">;
defm : IgnoredValue<"diag-warn">;
defm : IgnoredValue<"fdevice-time-trace">;
defm : IgnoredValue<"frandom-seed">;
defm : IgnoredValue<"jtd", "jump-table-density">;
defm : IgnoredValue<"ldir", "libdevice-directory">;
defm : IgnoredValue<"Ofc", "Ofast-compile">;
defm : IgnoredValue<"opt-info", "optimization-info">;
defm : IgnoredValue<"split-compile">;
defm : IgnoredValue<"split-compile-extended">;
defm : IgnoredValue<"static-global-template-stub">;
defm : IgnoredValue<"time">;
defm : IgnoredValue<"Xarchive", "archive-options">;
defm : IgnoredValue<"Xcicc", "cicc-options">;
defm : IgnoredValue<"Xcudafe", "cudafe-options">;

// Ignoring these would give something other than what was asked for.
defm : Switch<"cuda", "cuda", Unsupported, "Translation to C++">;
defm : Switch<"optix-ir", "optix-ir", Unsupported, "OptiX IR">;
defm : Switch<"ltoir", "ltoir", Unsupported, "NVIDIA's LTO IR">;
defm : Switch<"clean", "clean-targets", Unsupported, "Deleting kept files">;
defm : Switch<"r", "relocatable-link", Unsupported, "Partial links">;
defm : Switch<"fdevice-syntax-only", "fdevice-syntax-only", Unsupported,
              "Objects without device code">;
defm : Value<"hls", "host-linker-script", "<kind>", Unsupported,
             "Linker scripts">;
defm : Value<"target-dir", "target-directory", "<name>", Unsupported,
             "Cross compilation">;
defm : Value<"sanitize", "sanitize", "<tool>", Unsupported,
             "Compiled-in sanitizers">;
defm : Value<"device-stack-protector", "device-stack-protector", "<bool>",
             Unsupported, "Stack canaries in device code">;
