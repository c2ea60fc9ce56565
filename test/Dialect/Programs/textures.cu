// Surfaces are written, then read back as surfaces and as textures.
#include "check.h"

struct Image {
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
};

template <class T> Image make_image(cudaExtent size, unsigned flags = 0) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaMalloc3DArray(&resource.res.array.array, &format, size,
                    flags | cudaArraySurfaceLoadStore);
  cudaTextureDesc sampling = {};
  Image image;
  cudaCreateTextureObject(&image.texture, &resource, &sampling, nullptr);
  cudaCreateSurfaceObject(&image.surface, &resource);
  return image;
}

__global__ void paint(Image line, Image plane, Image layers, Image volume,
                      Image cube) {
  int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  surf1Dwrite((short)-x, line.surface, x * 2);
  surf2Dwrite(make_uchar4(x, y, 200, 9), plane.surface, x * 4, y);
  surf2DLayeredwrite(make_float2(x + 10 * y, z), layers.surface, x * 8, y, z);
  surf3Dwrite(x + 10 * y + 100 * z, volume.surface, x * 4, y, z);
  surfCubemapwrite(float(z), cube.surface, x * 4, y, z);
}

__global__ void sample(Image line, Image plane, Image layers, Image volume,
                       Image cube, cudaTextureObject_t linear, int channel,
                       float *out) {
  *out++ = tex1D<short>(line.texture, 3.5f);
  *out++ = tex2D<uchar4>(plane.texture, 1.5f, 2.5f).z;
  *out++ = tex2Dgather<uchar4>(plane.texture, 2, 3, channel).x;
  *out++ = tex2DLayered<float2>(layers.texture, 1.5f, 2.5f, 3).x;
  *out++ = tex2DLayeredLod<float2>(layers.texture, 1.5f, 2.5f, 3, 0).y;
  *out++ = tex3DGrad<int>(volume.texture, 1.5f, 2.5f, 3.5f, {}, {});
  *out++ = texCubemap<float>(cube.texture, 0, -1, 0);
  *out++ = tex1Dfetch<float>(linear, 31);
  *out++ = surf1Dread<short>(line.surface, 4);
  *out++ = surf3Dread<int>(volume.surface, 400, 1, 2, cudaBoundaryModeClamp);
  *out++ = surf3Dread<int>(volume.surface, 400, 1, 2, cudaBoundaryModeZero);
  bool resident = false;
  *out++ = tex2D<uchar4>(plane.texture, 1.5f, 2.5f, &resident).y;
  *out++ = resident;
}

int main() {
  Image line = make_image<short>({4, 0, 0});
  Image plane = make_image<uchar4>({4, 4, 0}, cudaArrayTextureGather);
  Image layers = make_image<float2>({4, 4, 6}, cudaArrayLayered);
  Image volume = make_image<int>({4, 4, 6});
  Image cube = make_image<float>({4, 4, 6}, cudaArrayCubemap);
  float *out = shared_array<float>(32);
  out[31] = 42;
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {out, cudaCreateChannelDesc<float>(), 128};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t linear;
  cudaCreateTextureObject(&linear, &resource, &sampling, nullptr);

  paint<<<1, dim3(4, 4, 6)>>>(line, plane, layers, volume, cube);
  sample<<<1, 1>>>(line, plane, layers, volume, cube, linear, 1, out);
  EXPECT(finished());
  for (float wanted : {-3, 200, 3, 21, 3, 321, 3, 42, -2, 213, 0, 2, 1}) {
    if (EXPECT(*out == wanted))
      printf("%g is not %g\n", *out, wanted);
    ++out;
  }
  return verdict();
}
