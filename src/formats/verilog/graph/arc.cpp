#include "formats/verilog/graph/arc.hpp"

namespace hypersafe::verilog {
namespace {

std::uint64_t sum_or_most(std::uint64_t a, std::uint64_t b) { return a + b < a ? UINT64_MAX : a + b; }

std::uint64_t product_or_most(std::uint64_t a, std::uint64_t b) {
  std::uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

}  // namespace

Arc Arc::of(unsigned width, std::uint64_t low, std::uint64_t extent) {
  return extent >= low_mask(width) ? all(width) : Arc{width, low & low_mask(width), extent};
}

Arc::Bounds Arc::bounds(bool is_signed) const {
  const std::uint64_t mask = low_mask(width);
  const std::uint64_t first = (low + (is_signed ? mask / 2 + 1 : 0)) & mask;
  return extent > mask - first ? Bounds{0, mask} : Bounds{first, first + extent};
}

Arc Arc::plus(const Arc& other) const { return of(width, low + other.low, sum_or_most(extent, other.extent)); }

// (a + i)(b + j) is ab + ib + j(a + i), and neither of the last two terms is negative.
Arc Arc::times(const Arc& other) const {
  const std::uint64_t spread = product_or_most(other.extent, sum_or_most(low, extent));
  return of(width, low * other.low, sum_or_most(product_or_most(extent, other.low), spread));
}

Arc Arc::hull(const Arc& other) const {
  const auto from = [&](const Arc& first, const Arc& second) {
    const std::uint64_t distance = (second.low - first.low) & low_mask(width);
    return of(width, first.low, std::max(first.extent, sum_or_most(distance, second.extent)));
  };
  const Arc one = from(*this, other);
  const Arc another = from(other, *this);
  return one.extent <= another.extent ? one : another;
}

Arc Arc::resized(unsigned new_width, bool is_signed) const {
  if (new_width <= width) return of(new_width, low, extent);
  const auto [least, greatest] = bounds(is_signed);
  return of(new_width, least - (is_signed ? low_mask(width) / 2 + 1 : 0), greatest - least);
}

std::optional<bool> is_less(const Arc& a, const Arc& b, bool is_signed) {
  if (a.bounds(is_signed).greatest < b.bounds(is_signed).least) return true;
  if (a.bounds(is_signed).least >= b.bounds(is_signed).greatest) return false;
  return {};
}

}  // namespace hypersafe::verilog
