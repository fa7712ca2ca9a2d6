#pragma once

#include <string_view>

// In a pattern, `*` stands for an index or for a part of one name. It does not reach across `.` or a bracket.
namespace hypersafe {

inline bool is_pattern(std::string_view text) { return text.find('*') != std::string_view::npos; }
bool matches(std::string_view pattern, std::string_view name);

/// The start of `path` that has as many members and indices as `other`: `a.b[2].c` and `x.y` give `a.b`.
std::string_view head_like(std::string_view path, std::string_view other);

}  // namespace hypersafe
