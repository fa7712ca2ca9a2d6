#pragma once

#include <cstdlib>

namespace hypersafe {

/// Calls `work`, compiled for AVX2 if the processor has it and HYPERSAFE_PORTABLE is not set.
#if defined(__x86_64__)
inline bool uses_avx2() {
  static const bool kUses =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && std::getenv("HYPERSAFE_PORTABLE") == nullptr;
  return kUses;
}

template <class Work>
[[gnu::target("avx2,bmi,bmi2,popcnt,prfchw"), gnu::flatten]] void with_avx2(Work work) {
  work();
}

template <class Work>
void with_best_vectors(Work work) {
  uses_avx2() ? with_avx2(work) : work();
}
#else
template <class Work>
void with_best_vectors(Work work) {
  work();
}
#endif

}  // namespace hypersafe
