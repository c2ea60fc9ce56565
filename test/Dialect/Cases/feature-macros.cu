// Macros announcing --extended-lambda and --expt-relaxed-constexpr (build with both).
//
// RUN: %object --extended-lambda --expt-relaxed-constexpr 2>&1 | count 0

#if !defined(__CUDACC_EXTENDED_LAMBDA__) ||                                    \
    !defined(__CUDACC_RELAXED_CONSTEXPR__)
#error "feature macros are missing"
#endif
