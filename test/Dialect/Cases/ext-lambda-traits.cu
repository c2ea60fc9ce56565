// The extended-lambda type traits (build with --extended-lambda).
//
// RUN: %object --extended-lambda --expt-relaxed-constexpr 2>&1 | count 0

void go() {
  auto f = [] __device__(int i) { return i; };
  static_assert(__nv_is_extended_device_lambda_closure_type(decltype(f)), "");
}
