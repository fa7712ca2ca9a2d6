#pragma once

#include <algorithm>
#include <vector>

namespace hypersafe {

template <class T>
void sort_unique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <class T, class Range>
void append(std::vector<T>& items, const Range& more) {
  items.insert(items.end(), more.begin(), more.end());
}

template <class Range>
auto to_vector(const Range& range) {
  return std::vector(range.begin(), range.end());
}

template <class Range, class T>
bool contains(const Range& range, const T& item) {
  return std::find(range.begin(), range.end(), item) != range.end();
}

template <class Range, class Other>
bool are_equal(const Range& range, const Other& other) {
  return std::equal(range.begin(), range.end(), other.begin(), other.end());
}

/// Steps `digits` through all tuples with digits[i] < size_of(i), the last fastest. False after the last tuple.
template <class Digit, class SizeOf>
bool next_tuple(std::vector<Digit>& digits, SizeOf size_of) {
  for (std::size_t i = digits.size(); i-- > 0;) {
    if (++digits[i] < size_of(i)) return true;
    digits[i] = 0;
  }
  return false;
}

}  // namespace hypersafe
