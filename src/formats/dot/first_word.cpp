#include <boost/algorithm/string/predicate.hpp>

#include "formats/dot/dot.hpp"
#include "formats/scanner.hpp"

namespace hypersafe::automata {

std::size_t after_comments(std::string_view text) {
  for (std::size_t at = 0;;) {
    at = std::min(text.find_first_not_of(" \t\n", at), text.size());
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//") || rest.starts_with('#')) {
      at = text.find('\n', at);
    } else if (const std::size_t end = rest.starts_with("/*") ? rest.find("*/", 2) : std::string_view::npos;
               end != std::string_view::npos) {
      at += end + 2;
    } else {
      return at;
    }
  }
}

bool is_dot(const SourceFile& file) {
  const std::string_view rest = file.text().substr(after_comments(file.text()));
  const std::string_view first = rest.substr(0, plain_name_length(rest));
  return file.name().ends_with(".dot") || file.name().ends_with(".gv") || boost::iequals(first, "digraph") ||
         boost::iequals(first, "strict");
}

}  // namespace hypersafe::automata
