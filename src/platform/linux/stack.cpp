#include <pthread.h>

#include <cstdint>
#include <exception>
#include <new>

#include "platform/threads.hpp"

namespace hypersafe::platform {
namespace {

constexpr std::size_t kNewStackBytes = std::size_t{16} << 20;
constexpr std::size_t kSafetyMargin = std::size_t{256} << 10;

std::uintptr_t lowest_stack_address() {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  std::size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<std::uintptr_t>(lowest);
}

struct Call {
  const std::function<void()>& work;
  std::exception_ptr failure;
};

void* enter(void* argument) {
  auto& call = *static_cast<Call*>(argument);
  try {
    call.work();
  } catch (...) {
    call.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

bool stack_is_low() {
  thread_local const std::uintptr_t lowest = lowest_stack_address();
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < lowest + kSafetyMargin;
}

void run_on_new_stack(const std::function<void()>& work) {
  Call call{work, nullptr};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kNewStackBytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, enter, &call);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::bad_alloc();
  pthread_join(thread, nullptr);
  if (call.failure) std::rethrow_exception(call.failure);
}

}  // namespace hypersafe::platform
