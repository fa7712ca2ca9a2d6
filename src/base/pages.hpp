#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

namespace hypersafe {

/// Where a size has 32 bits, one that does not fit must not wrap around to a small one.
constexpr std::size_t clamped_size(std::uint64_t size) {
  return static_cast<std::size_t>(std::min<std::uint64_t>(size, SIZE_MAX));
}

/// Zeroed, cache-line aligned memory. Large blocks use huge pages and grow without being copied.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes);
  Pages(Pages&& other) noexcept { swap(other); }
  Pages& operator=(Pages&& other) noexcept {
    Pages(std::move(other)).swap(*this);
    return *this;
  }
  ~Pages();

  void* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }
  /// Keeps the contents. Throws std::bad_alloc.
  void grow(std::size_t bytes);
  /// Gives a range that is no longer needed back to the system, if the block is large.
  void release(std::size_t offset, std::size_t bytes);
  /// What soon follows `offset` in a large block, as far as no earlier call gave it.
  std::span<std::byte> claim_ahead(std::size_t offset);

 private:
  void swap(Pages& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    std::swap(claimed_, other.claimed_);
  }

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
  std::size_t claimed_ = 0;
};

/// Has the system clear these pages now, and not while other threads wait for the one that first writes to them. It
/// does no harm if the block has moved since.
void populate(std::span<std::byte> pages);

/// A vector for the arrays that grow with the state space: growth never holds two copies.
template <class T>
class PageVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  PageVector() = default;
  /// `size` zeroed elements. If they are many, their pages are touched only on first use.
  explicit PageVector(std::size_t size) : pages_(bytes_for(size)), size_(size) {}
  PageVector(PageVector&& other) noexcept : pages_(std::move(other.pages_)), size_(std::exchange(other.size_, 0)) {}
  PageVector& operator=(PageVector&& other) noexcept {
    pages_ = std::move(other.pages_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return static_cast<T*>(pages_.data()); }
  const T* data() const { return static_cast<const T*>(pages_.data()); }
  T& operator[](std::size_t i) { return data()[i]; }
  const T& operator[](std::size_t i) const { return data()[i]; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  std::span<const T> view(std::size_t first, std::size_t count) const { return {data() + first, count}; }

  void clear() { size_ = 0; }
  void release(std::size_t first, std::size_t count) { pages_.release(first * sizeof(T), count * sizeof(T)); }
  std::span<std::byte> claim_ahead() { return pages_.claim_ahead(size_ * sizeof(T)); }
  /// Adds `count` elements for the caller to fill.
  T* extend(std::size_t count) {
    if (count > pages_.bytes() / sizeof(T) - size_)
      pages_.grow(std::max(bytes_for(std::uint64_t{size_} + count), pages_.bytes() * 2));
    size_ += count;
    return data() + (size_ - count);
  }
  void push_back(T value) { *extend(1) = value; }
  void append(std::span<const T> values) { std::copy(values.begin(), values.end(), extend(values.size())); }
  void grow_to(std::size_t size, T fill) {
    if (size <= size_) return;
    const std::size_t added = size - size_;
    std::fill_n(extend(added), added, fill);
  }

 private:
  static std::size_t bytes_for(std::uint64_t count) { return clamped_size(count * sizeof(T)); }

  Pages pages_;
  std::size_t size_ = 0;
};

}  // namespace hypersafe
