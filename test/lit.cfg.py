# ruff: noqa: F821
"""How lit runs the tests. lit itself defines `config` and `lit_config`."""

import os

import lit.formats

config.name = "cudaclang"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_root, "test")
config.test_exec_root = os.path.join(config.build_root, "test")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_root, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
config.environment["CUDACLANG_CACHE_DIR"] = os.path.join(config.build_root, "cache")

config.substitutions += [
    ("%plugin", os.path.join(config.build_root, "lib", "libCudaclangPlugin.so")),
    ("%kernels", os.path.join(config.source_root, "kernels")),
    ("%root", config.source_root),
]
