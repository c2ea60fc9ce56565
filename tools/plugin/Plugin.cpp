//===- Plugin.cpp - Our passes for stock opt and clang++ ------------------===//

#include "cudaclang/Transforms/Pipeline.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Plugins/PassPlugin.h"

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cudaclang", LLVM_VERSION_STRING,
          [](llvm::PassBuilder &Builder) {
            cudaclang::PipelineOptions Options;
            // What is visible outside the module is the host program's choice.
            Options.Relocatable = true;
            cudaclang::registerPasses(Builder, Options);
            cudaclang::extendDefaultPipeline(Builder, Options);
          }};
}
