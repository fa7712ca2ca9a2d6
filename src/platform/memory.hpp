#pragma once

#include <cstddef>

namespace hypersafe::platform {

/// What the machine has, or the tightest limit on this process.
std::size_t available_bytes();
/// What this process and its counted children hold.
std::size_t resident_bytes();
/// Takes freed memory out of that count. False if nothing can have changed.
bool trim_heap();

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// A large block of zeroes, aligned to a cache line at least. Throws std::bad_alloc.
void* map_pages(std::size_t bytes);
/// Adds zeroes to a block, which may move. Throws std::bad_alloc, and leaves the block as it was.
void* remap_pages(void* block, std::size_t bytes, std::size_t new_bytes);
void unmap_pages(void* block, std::size_t bytes);
/// A hint that these pages will soon be written. It does no harm if their block has moved since.
void populate_pages(void* first, std::size_t bytes);
/// A hint that these pages will not be read again.
void discard_pages(void* first, std::size_t bytes);

}  // namespace hypersafe::platform
