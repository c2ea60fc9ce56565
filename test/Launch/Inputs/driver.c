// Stands in for the CUDA driver and runtime, and prints each launch.
#include <stddef.h>
#include <stdio.h>

typedef struct {
  unsigned X, Y, Z;
} Dim3;

int Capturing, Carveout = -1, ClusterWidth, Context = 1, Multiprocessors = 132;

static struct {
  const void *Handle;
  const char *Name;
} Kernels[8];
static int NumKernels;
static Dim3 Grid, Block;
static size_t Shared;

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.
void **__cudaRegisterFatBinary(void *Image) { return Image; }
void __cudaRegisterFatBinaryEnd(void **Module) {}
void __cudaUnregisterFatBinary(void **Module) {}

int __cudaRegisterFunction(void **Module, const void *Handle,
                           const char *Name) {
  Kernels[NumKernels].Handle = Handle;
  Kernels[NumKernels++].Name = Name;
  return 0;
}

unsigned __cudaPushCallConfiguration(Dim3 G, Dim3 B, size_t Bytes) {
  Grid = G, Block = B, Shared = Bytes;
  return 0;
}

int __cudaPopCallConfiguration(Dim3 *G, Dim3 *B, size_t *Bytes, void **Stream) {
  *G = Grid, *B = Block, *Bytes = Shared, *Stream = NULL;
  return 0;
}
// NOLINTEND(readability-identifier-naming)

int cudaLaunchKernel(const void *Handle, Dim3 G, Dim3 B) {
  for (int K = 0; K < NumKernels; ++K)
    if (Kernels[K].Handle == Handle)
      printf("%s %u x %u\n", Kernels[K].Name, G.X, B.X);
  return 0;
}

int cudaGetFuncBySymbol(const void **Function, const void *Handle) {
  *Function = Handle;
  return 0;
}

int cuCtxGetId(void *Current, unsigned long long *ID) {
  *ID = Context;
  return 0;
}

int cuCtxGetDevice(int *Device) { return *Device = 0; }

int cuDeviceGetAttribute(int *Value) {
  *Value = Multiprocessors;
  return 0;
}

int cuFuncGetAttribute(int *Value, int Attribute) {
  const int Values[12] = {[0] = 1024, [9] = Carveout, [11] = ClusterWidth};
  *Value = Values[Attribute];
  return 0;
}

int cuStreamIsCapturing(void *Stream, int *Status) {
  *Status = Capturing;
  return 0;
}
