//===- CudaDriver.cpp - The part of the driver API that we call -----------===//

#include "CudaDriver.h"
#include "Failure.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;
using namespace cudaclang::harness;

Expected<CudaDriver> CudaDriver::load() {
  auto Library = sys::DynamicLibrary::getPermanentLibrary("libcuda.so.1");
  if (!Library.isValid())
    return failure("the NVIDIA driver (libcuda.so.1) is not installed");
  CudaDriver Driver;
#define FIND(MEMBER, SYMBOL, ...)                                              \
  Driver.MEMBER = reinterpret_cast<decltype(Driver.MEMBER)>(                   \
      Library.getAddressOfSymbol(#SYMBOL));
#define REQUIRE(MEMBER, SYMBOL, ...)                                           \
  if (!Driver.MEMBER)                                                          \
    return failure("the NVIDIA driver is too old: it lacks " #SYMBOL);
  CUDACLANG_DRIVER_CALLS(FIND)
  CUDACLANG_NEWER_DRIVER_CALLS(FIND)
  CUDACLANG_DRIVER_CALLS(REQUIRE)
#undef FIND
#undef REQUIRE
  return Driver;
}

Error CudaDriver::check(Status Result, const Twine &Doing) const {
  if (Result == Success)
    return Error::success();
  const char *Text = nullptr;
  GetErrorString(Result, &Text);
  return failure("{0}: {1} (CUDA error {2})", Doing, Text ? Text : "failed",
                 Result);
}
