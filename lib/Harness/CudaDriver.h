//===- CudaDriver.h - The part of the driver API that we call -------------===//
//
// Declared here so that building needs no CUDA headers.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_HARNESS_CUDADRIVER_H
#define CUDACLANG_LIB_HARNESS_CUDADRIVER_H

#include "llvm/Support/Error.h"

namespace cudaclang::harness {

struct CudaDriver {
  using Status = int;
  using Handle = void *;
  using Address = uint64_t;

  enum { Success = 0, NotFound = 500 };
  enum DeviceAttribute {
    MultiprocessorCount = 16,
    MaxThreadsPerMultiprocessor = 39,
    CapabilityMajor = 75,
    CapabilityMinor = 76
  };
  enum FunctionAttribute {
    MaxThreadsPerBlock = 0,
    LocalSizeBytes = 3,
    NumRegisters = 4,
    MaxDynamicSharedBytes = 8
  };
  enum JitOption { ErrorLogBuffer = 5, ErrorLogBufferSize = 6 };
  enum JitInput { PTX = 1 };

// The member, the symbol, and the parameters.
#define CUDACLANG_DRIVER_CALLS(CALL)                                           \
  CALL(Init, cuInit, unsigned)                                                 \
  CALL(GetErrorString, cuGetErrorString, Status, const char **)                \
  CALL(DeviceGet, cuDeviceGet, int *, int)                                     \
  CALL(DeviceGetName, cuDeviceGetName, char *, int, int)                       \
  CALL(DeviceGetAttribute, cuDeviceGetAttribute, int *, DeviceAttribute, int)  \
  CALL(RetainContext, cuDevicePrimaryCtxRetain, Handle *, int)                 \
  CALL(SetContext, cuCtxSetCurrent, Handle)                                    \
  CALL(Synchronize, cuCtxSynchronize, void)                                    \
  CALL(LinkCreate, cuLinkCreate_v2, unsigned, JitOption *, void **, Handle *)  \
  CALL(LinkAddData, cuLinkAddData_v2, Handle, JitInput, const void *, size_t,  \
       const char *, unsigned, JitOption *, void **)                           \
  CALL(LinkComplete, cuLinkComplete, Handle, const char **, size_t *)          \
  CALL(LinkDestroy, cuLinkDestroy, Handle)                                     \
  CALL(LoadModule, cuModuleLoadData, Handle *, const void *)                   \
  CALL(UnloadModule, cuModuleUnload, Handle)                                   \
  CALL(GetFunction, cuModuleGetFunction, Handle *, Handle, const char *)       \
  CALL(GetGlobal, cuModuleGetGlobal_v2, Address *, size_t *, Handle,           \
       const char *)                                                           \
  CALL(GetAttribute, cuFuncGetAttribute, int *, FunctionAttribute, Handle)     \
  CALL(SetAttribute, cuFuncSetAttribute, Handle, FunctionAttribute, int)       \
  CALL(ResidentBlocks, cuOccupancyMaxActiveBlocksPerMultiprocessor, int *,     \
       Handle, int, size_t)                                                    \
  CALL(Allocate, cuMemAlloc_v2, Address *, size_t)                             \
  CALL(Free, cuMemFree_v2, Address)                                            \
  CALL(Upload, cuMemcpyHtoD_v2, Address, const void *, size_t)                 \
  CALL(Download, cuMemcpyDtoH_v2, void *, Address, size_t)                     \
  CALL(Copy, cuMemcpyDtoD_v2, Address, Address, size_t)                        \
  CALL(LaunchKernel, cuLaunchKernel, Handle, unsigned, unsigned, unsigned,     \
       unsigned, unsigned, unsigned, unsigned, Handle, void **, void **)       \
  CALL(CreateEvent, cuEventCreate, Handle *, unsigned)                         \
  CALL(DestroyEvent, cuEventDestroy_v2, Handle)                                \
  CALL(RecordEvent, cuEventRecord, Handle, Handle)                             \
  CALL(ElapsedTime, cuEventElapsedTime, float *, Handle, Handle)

// Null in drivers older than CUDA 12.4.
#define CUDACLANG_NEWER_DRIVER_CALLS(CALL)                                     \
  CALL(CountFunctions, cuModuleGetFunctionCount, unsigned *, Handle)           \
  CALL(ListFunctions, cuModuleEnumerateFunctions, Handle *, unsigned, Handle)  \
  CALL(LoadFunction, cuFuncLoad, Handle)                                       \
  CALL(GetName, cuFuncGetName, const char **, Handle)                          \
  CALL(GetParameter, cuFuncGetParamInfo, Handle, size_t, size_t *, size_t *)

#define CUDACLANG_DECLARE(MEMBER, SYMBOL, ...)                                 \
  Status (*MEMBER)(__VA_ARGS__) = nullptr;
  CUDACLANG_DRIVER_CALLS(CUDACLANG_DECLARE)
  CUDACLANG_NEWER_DRIVER_CALLS(CUDACLANG_DECLARE)
#undef CUDACLANG_DECLARE

  static llvm::Expected<CudaDriver> load();

  /// Turns a status into an error that says what we were \p Doing.
  llvm::Error check(Status Result, const llvm::Twine &Doing) const;
};

} // namespace cudaclang::harness

#endif // CUDACLANG_LIB_HARNESS_CUDADRIVER_H
