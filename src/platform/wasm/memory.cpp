#include "platform/memory.hpp"

#include <emscripten/heap.h>
#include <malloc.h>

#include <cstdlib>
#include <cstring>
#include <new>

// The heap never shrinks, so its size says nothing of what is in use. The blocks are counted as they come and go.
namespace {

constexpr std::align_val_t kCacheLine{64};

std::size_t allocated_bytes = 0;

void* counted(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  allocated_bytes += malloc_usable_size(block);
  return block;
}

}  // namespace

void* operator new(std::size_t bytes) { return counted(std::malloc(bytes)); }

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return counted(memalign(static_cast<std::size_t>(alignment), bytes));
}

void operator delete(void* block) noexcept {
  allocated_bytes -= malloc_usable_size(block);
  std::free(block);
}

void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { ::operator delete(block); }

namespace hypersafe::platform {

std::size_t available_bytes() { return emscripten_get_heap_max(); }

std::size_t resident_bytes() { return allocated_bytes; }

bool trim_heap() { return false; }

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
