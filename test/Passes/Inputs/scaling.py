"""Times each pass on made-up modules of two sizes, to show how its time grows.

Run it with cudaclang-opt on the PATH. The test suite does not.
"""

import argparse
import re
import subprocess
from collections.abc import Callable

TILE = "@tile = internal addrspace(3) global [8192 x float] undef\n"
GENERIC_TILE = "ptr addrspacecast (ptr addrspace(3) @tile to ptr)"
BARRIER = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)\n"


def kernel(body: str) -> str:
    return (
        "define ptx_kernel void @k(ptr noalias %out, ptr noalias %in, i32 %x) {\n"
        f"{body}ret void\n}}\n"
    )


def accesses(count: int) -> str:
    """One block of loads and stores, shared and global, after a barrier."""
    steps = (
        f"%i{n} = add i32 %x, {n}\n"
        f"%j{n} = zext i32 %i{n} to i64\n"
        f"%p{n} = getelementptr float, {GENERIC_TILE if n % 2 else 'ptr %in'}, "
        f"i64 %j{n}\n"
        f"%v{n} = load float, ptr %p{n}\n"
        f"%q{n} = getelementptr float, ptr %out, i64 %j{n}\n"
        f"store float %v{n}, ptr %q{n}\n"
        for n in range(count // 2)
    )
    return TILE + kernel(BARRIER + "".join(steps))


def chain(count: int) -> str:
    """Each address comes from the last, through a slot in memory."""
    steps = (
        f"store ptr %p{n}, ptr %slot\n"
        f"%q{n} = load ptr, ptr %slot\n"
        f"%p{n + 1} = getelementptr float, ptr %q{n}, i32 %x\n"
        f"store float 0.0, ptr %p{n + 1}\n"
        for n in range(count // 3)
    )
    start = f"%slot = alloca ptr\n%p0 = getelementptr float, {GENERIC_TILE}, i32 %x\n"
    return TILE + kernel(start + "".join(steps))


def calls(count: int) -> str:
    """Many callees, each called with shared and with global memory."""
    callees = (
        f"define internal void @f{n}(ptr %to, ptr %from) noinline {{\n"
        "%v = load float, ptr %from\nstore float %v, ptr %to\nret void\n}\n"
        for n in range(count // 2)
    )
    steps = (
        f"call void @f{n}(ptr %out, {GENERIC_TILE})\n"
        f"call void @f{n}(ptr %out, ptr %in)\n"
        for n in range(count // 2)
    )
    return TILE + "".join(callees) + kernel("".join(steps))


def nested_calls(count: int) -> str:
    """One chain of calls, with an access at each level."""
    callees = (
        f"define internal void @f{n}(ptr %p) noinline {{\nstore float 0.0, ptr %p\n"
        + (f"call void @f{n + 1}(ptr %p)\n" if n + 1 < count else "")
        + "ret void\n}\n"
        for n in reversed(range(count))
    )
    return TILE + "".join(callees) + kernel(f"call void @f0({GENERIC_TILE})\n")


def milliseconds(module: str, name: str) -> float:
    """The least CPU time that the passes took in three runs."""
    command = ["cudaclang-opt", "-disable-output", "-time-passes", f"-passes={name}"]
    times = []
    for _ in range(3):
        report = subprocess.run(
            command, input=module, capture_output=True, text=True, check=True
        ).stderr
        times.append(sum(map(float, re.findall(r"Time: (\S+) seconds", report))))
    return 1000 * min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passes", nargs="+")
    shapes: list[Callable[[int], str]] = [accesses, chain, calls, nested_calls]
    for name in parser.parse_args().passes:
        for shape in shapes:
            small, large = (milliseconds(shape(n), name) for n in (1000, 10000))
            print(f"{name:26} {shape.__name__:14} {small:8.1f} ms {large:8.1f} ms")


if __name__ == "__main__":
    main()
