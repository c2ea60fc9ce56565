// The traits of extended lambdas, in templates too.
//
// RUN: %object --extended-lambda 2>&1 | count 0

template <class F> constexpr int kind(F) {
  return __nv_is_extended_device_lambda_closure_type(F) +
         2 * __nv_is_extended_host_device_lambda_closure_type(F) +
         4 * __nv_is_extended_device_lambda_with_preserved_return_type(F);
}

template <class T> void host(T) {
  auto plain = [] {};
  auto device = [] __device__(auto x) { return x; };
  auto both = [] __host__ __device__() {};
  auto typed = [] __device__() -> T { return 0; };
  static_assert(kind(1) == 0 && kind(plain) == 0 && kind(device) == 1);
  static_assert(kind(both) == 2 && kind(typed) == 5);
}
template void host(int);

__global__ void kernel() {
  auto inner = [] __device__() {};
  static_assert(kind(inner) == 0);
}
