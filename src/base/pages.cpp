#include "base/pages.hpp"

#include <sys/mman.h>

#include <new>

namespace hypersafe {
namespace {

constexpr std::size_t kSmallestMapping = std::size_t{128} << 10;
constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::align_val_t kCacheLine{64};

}  // namespace

// A page that is read before it is written faults twice, and the second time stops all cores.
Pages::Pages(std::size_t bytes) {
  grow(bytes);
  if (bytes_ >= kSmallestMapping && bytes_ < kHugePage) populate({static_cast<std::byte*>(data_), bytes_});
}

Pages::~Pages() {
  if (bytes_ >= kSmallestMapping) {
    munmap(data_, bytes_);
  } else {
    ::operator delete(data_, kCacheLine);
  }
}

void Pages::grow(std::size_t bytes) {
  if (bytes <= bytes_) return;
  if (bytes >= kHugePage) bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  if (bytes_ >= kSmallestMapping) {
    void* moved = mremap(data_, bytes_, bytes, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED) throw std::bad_alloc();
    data_ = moved;
    bytes_ = bytes;
  } else {
    void* block = bytes < kSmallestMapping
                      ? std::memset(::operator new(bytes, kCacheLine), 0, bytes)
                      : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) throw std::bad_alloc();
    if (bytes_ != 0) std::memcpy(block, data_, bytes_);
    Pages old;
    swap(old);
    data_ = block;
    bytes_ = bytes;
  }
  if (bytes_ >= kHugePage) madvise(data_, bytes_, MADV_HUGEPAGE);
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
  if (!pages.empty()) madvise(pages.data(), pages.size(), MADV_POPULATE_WRITE);
}

void Pages::release(std::size_t offset, std::size_t bytes) {
  if (offset % kHugePage != 0 || bytes % kHugePage != 0) return;
  madvise(static_cast<char*>(data_) + offset, bytes, MADV_DONTNEED);
}

}  // namespace hypersafe
