//===- NoPolly.cpp - An empty plugin in Polly's place ---------------------===//
//
// Clang's back end calls this if LLVM was built with Polly, whose archives are
// packaged apart and whose passes we never ask for.
//
//===----------------------------------------------------------------------===//

#include "llvm/Plugins/PassPlugin.h"

llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder &) {}};
}
