#include "platform/threads.hpp"

#include <emscripten/emscripten.h>
#include <emscripten/stack.h>

#include <new>

// Threads would need shared memory, which a browser allows only if the server sends special headers.
namespace hypersafe::platform {

bool has_threads() { return false; }

unsigned available_cores() { return 1; }

double thread_seconds() { return emscripten_get_now() / 1000; }

struct ThreadPool::Threads {};

ThreadPool::ThreadPool(unsigned /*size*/) {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(unsigned count, const std::function<void(unsigned)>& work) {
  for (unsigned worker = 0; worker < count; ++worker) work(worker);
}

// The browser's own stack, which holds the calls, mostly ends first. That is a trap, and ends the instance.
bool stack_is_low() {
  constexpr std::size_t kSafetyMargin = std::size_t{256} << 10;
  return emscripten_stack_get_free() < kSafetyMargin;
}

void run_on_new_stack(const std::function<void()>& /*work*/) { throw std::bad_alloc(); }

}  // namespace hypersafe::platform
