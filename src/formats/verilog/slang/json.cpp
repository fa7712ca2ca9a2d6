#include "formats/verilog/slang/json.hpp"

#include <boost/nowide/utf/utf.hpp>

namespace hypersafe::verilog {

std::string as_utf8(std::string json) {
  if (simdjson::validate_utf8(json)) return json;
  // The library's own conversion would also drop the byte after a bad one, which may be the closing quote.
  std::string valid;
  for (auto first = json.cbegin(); first != json.cend();) {
    auto end = first;
    const bool is_valid =
        boost::nowide::utf::is_valid_codepoint(boost::nowide::utf::utf_traits<char>::decode(end, json.cend()));
    valid += is_valid ? std::string_view(first, end) : "\uFFFD";
    first = is_valid ? end : first + 1;
  }
  return valid;
}

// The keys of the place come first in a node, or right after its name and kind.
Place place_of(Json node, SourceFiles& files) {
  Place place;
  std::string_view file;
  bool ends_in_same_file = true;
  for (const auto [key, value] : simdjson::dom::object(node)) {
    const auto number = [own = value] { return static_cast<std::uint32_t>(own.get_uint64().value()); };
    if (key == "source_file" || key == "source_file_start") {
      file = value;
    } else if (key == "source_file_end") {
      ends_in_same_file = value.get_string().value() == file;
    } else if (key == "source_line" || key == "source_line_start") {
      place.line = number();
    } else if (key == "source_column" || key == "source_column_start") {
      place.column = number();
    } else if (key == "source_line_end") {
      place.end_line = ends_in_same_file ? number() : 0;
    } else if (key == "source_column_end") {
      place.end_column = number();
    } else if (key != "name" && key != "kind") {
      break;
    }
  }
  if (!file.empty()) place.file = files.named(file);
  return place;
}

}  // namespace hypersafe::verilog
