#include "base/pages.hpp"

#include <new>

#include "platform/memory.hpp"

namespace hypersafe {
namespace {

using platform::kHugePage;

constexpr std::size_t kSmallestMapping = std::size_t{128} << 10;
constexpr std::align_val_t kCacheLine{64};

}  // namespace

// A page that is read before it is written faults twice, and the second time stops all cores.
Pages::Pages(std::size_t bytes) {
  grow(bytes);
  if (bytes_ >= kSmallestMapping && bytes_ < kHugePage) populate({static_cast<std::byte*>(data_), bytes_});
}

Pages::~Pages() {
  if (bytes_ >= kSmallestMapping) {
    platform::unmap_pages(data_, bytes_);
  } else {
    ::operator delete(data_, kCacheLine);
  }
}

void Pages::grow(std::size_t bytes) {
  if (bytes <= bytes_) return;
  if (bytes > PTRDIFF_MAX) throw std::bad_alloc();
  if (bytes >= kHugePage) bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  if (bytes_ >= kSmallestMapping) {
    data_ = platform::remap_pages(data_, bytes_, bytes);
    bytes_ = bytes;
  } else {
    void* block = bytes < kSmallestMapping ? std::memset(::operator new(bytes, kCacheLine), 0, bytes)
                                           : platform::map_pages(bytes);
    if (bytes_ != 0) std::memcpy(block, data_, bytes_);
    Pages old;
    swap(old);
    data_ = block;
    bytes_ = bytes;
  }
}

std::span<std::byte> Pages::claim_ahead(std::size_t offset) {
  const std::size_t next_page = (offset / kHugePage + 1) * kHugePage;
  const std::size_t first = std::max(claimed_, next_page);
  const std::size_t end = std::min(bytes_, next_page + kHugePage);
  if (offset < 2 * kHugePage || first >= end) return {};
  claimed_ = end;
  return {static_cast<std::byte*>(data_) + first, end - first};
}

void populate(std::span<std::byte> pages) {
  if (!pages.empty()) platform::populate_pages(pages.data(), pages.size());
}

void Pages::release(std::size_t offset, std::size_t bytes) {
  if (offset % kHugePage != 0 || bytes % kHugePage != 0) return;
  platform::discard_pages(static_cast<char*>(data_) + offset, bytes);
}

}  // namespace hypersafe
