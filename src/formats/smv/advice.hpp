#pragma once

#include <functional>

#include "formats/scanner.hpp"

// What to write in place of notation from other languages. It is asked only once there is an error.
namespace hypersafe::smv {

/// For a name that means nothing here.
std::optional<std::string> advice_for_word(std::string_view word, bool is_spec);
/// For a name such as `n-1`, which was meant as a difference.
std::optional<std::string> advice_for_dashes(std::string_view name,
                                             const std::function<bool(std::string_view)>& is_known);
/// For a syntax error at the scanner's next token.
std::optional<std::string> advice_at(const Scanner& scanner, bool is_spec);

inline constexpr const char* kTracesNeedSpecFile =
    "these specs speak of one run; put a formula about several, with its forall and exists, after HYPERSPEC or in a "
    "spec file (*.hq)";

}  // namespace hypersafe::smv
