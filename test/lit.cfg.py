"""How lit runs the tests. lit itself defines `config` and `lit_config`."""

import ctypes
import os
import shutil
import site

import lit.formats

config.name = "cudaclang"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_root, "test")
config.test_exec_root = os.path.join(config.build_root, "test")
site.addsitedir(config.test_source_root)

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_root, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
config.environment["CUDACLANG_CACHE_DIR"] = os.path.join(config.build_root, "cache")

config.substitutions += [
    ("%plugin", os.path.join(config.build_root, "lib", "libCudaclangPlugin.so")),
    ("%kernels", os.path.join(config.source_root, "kernels")),
    ("%root", config.source_root),
]

for name in ("CUDA_HOME", "CUDA_PATH", "CUDA_VISIBLE_DEVICES", "CONDA_PREFIX"):
    if name in os.environ:
        config.environment[name] = os.environ[name]


def has_gpu():
    try:
        return ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        return False


features = {
    "gpu": has_gpu(),
    "nvcc": shutil.which("nvcc"),
    "ccache": shutil.which("ccache"),
    "cupti": os.path.exists(
        os.path.join(config.build_root, "lib", "libCudaclangProbe.so")
    ),
}
config.available_features.update(name for name, found in features.items() if found)
