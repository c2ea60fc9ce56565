#!/usr/bin/env bash
# Runs the hazard programs, compares each launch file's optimised code with its
# unoptimised code, and times the examples beside nvcc's builds of them.
# Needs the NVIDIA driver and the CUDA Toolkit. Arguments go to cudaclang-bench,
# as in --runs=3 --jobs=8. The figures are also written to results/.
set -uo pipefail
cd "$(dirname "$0")" || exit

nvcc=$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)
toolkit=${CUDA_HOME:-$(dirname "$(realpath "$nvcc")")/..}
export LD_LIBRARY_PATH=$toolkit/lib64:$toolkit/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
read -ra flags <flags.txt
status=0

for program in hazards/*; do
  printf '%-32s' "$program"
  timeout 60 "$program" || status=1
done

for launch in kernels/*.yaml; do
  bin/cudaclang-replay "$launch" "${launch%.yaml}.pack" --compare --repeat 0 || status=1
done

mkdir -p results
for suite in kernels/suites/*.yaml; do
  bin/cudaclang-bench "$suite" "${flags[@]}" --reuse --work-dir=programs \
    --json="results/$(basename "$suite" .yaml).json" "$@" || status=1
done
exit $status
