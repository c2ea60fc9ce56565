#!/bin/bash
# builds.sh N [FLAGS...]: compiles k.cu to k.ptx, and fails unless that took
# precompiling N layers of headers.
set -eu
expected=$1
shift
"${COMPILER:-cudaclang}" -arch=sm_90 -ptx k.cu -ftime-trace=trace.json "$@"
actual=$({ grep -o '"name":"PrecompileHeaders"' trace.json || true; } | wc -l)
if [ "$actual" != "$expected" ]; then
  echo "precompiled $actual layers, not $expected" >&2
  exit 1
fi
