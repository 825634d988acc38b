#include "cpp/kernel/kernel.hpp"

namespace swarmsmith {

namespace baseline {
extern const Kernel kKernel;
}
namespace avx2 {
extern const Kernel kKernel;
}
namespace avx512 {
extern const Kernel kKernel;
}

std::vector<Kernel> usable_kernels() {
  std::vector<Kernel> kernels;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    kernels.push_back(avx512::kKernel);
  }
  if (__builtin_cpu_supports("avx2")) kernels.push_back(avx2::kKernel);
#endif
  kernels.push_back(baseline::kKernel);
  return kernels;
}

}  // namespace swarmsmith
