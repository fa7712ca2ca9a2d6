#include "platform/memory.hpp"

#include <emscripten/heap.h>
#include <malloc.h>
#include <unistd.h>

#include <cstring>
#include <new>

namespace hypersafe::platform {
namespace {

constexpr std::align_val_t kCacheLine{64};

// The heap never shrinks, so its size is only a bound on what is in use. An exact count walks all blocks. It is made
// where the bound is not enough, and stands until the heap takes more memory from the browser.
std::size_t counted_heap = 0;
std::size_t counted_bytes = 0;

std::size_t heap_bytes() { return reinterpret_cast<std::size_t>(sbrk(0)); }

}  // namespace

std::size_t available_bytes() { return emscripten_get_heap_max(); }

std::size_t resident_bytes() { return heap_bytes() == counted_heap ? counted_bytes : heap_bytes(); }

bool trim_heap() {
  counted_heap = heap_bytes();
  counted_bytes = counted_heap - static_cast<std::size_t>(mallinfo().fordblks);
  return true;
}

void* map_pages(std::size_t bytes) { return std::memset(::operator new(bytes, kCacheLine), 0, bytes); }

void* remap_pages(void* block, std::size_t bytes, std::size_t new_bytes) {
  void* const larger = std::memcpy(map_pages(new_bytes), block, bytes);
  unmap_pages(block, bytes);
  return larger;
}

void unmap_pages(void* block, std::size_t /*bytes*/) { ::operator delete(block, kCacheLine); }

void populate_pages(void* /*first*/, std::size_t /*bytes*/) {}

void discard_pages(void* /*first*/, std::size_t /*bytes*/) {}

}  // namespace hypersafe::platform
