//===- ProbeLog.h - What the probe tells cudaclang-bench ------------------===//
//
// The probe appends these lines to the log as the measured process exits:
//
//   kernel SECTION LAUNCHES NANOSECONDS SYMBOL
//   copies DIGEST
//   device NAME
//   error MESSAGE
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_BENCH_PROBELOG_H
#define CUDACLANG_LIB_BENCH_PROBELOG_H

namespace cudaclang::bench {

/// The environment variable that names the log.
inline constexpr char ProbeLogVariable[] = "CUDACLANG_BENCH_LOG";

/// If set, names the file whose lock a process holds while it uses the GPU.
inline constexpr char ProbeLockVariable[] = "CUDACLANG_BENCH_LOCK";

} // namespace cudaclang::bench

#endif // CUDACLANG_LIB_BENCH_PROBELOG_H
