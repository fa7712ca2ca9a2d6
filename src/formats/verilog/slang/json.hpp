#pragma once

#include <simdjson.h>

#include <charconv>

#include "formats/verilog/slang/place.hpp"

// Access to slang's JSON. A key that is missing or has another type throws simdjson_error, unless it is optional.
namespace hypersafe::verilog {

using Json = simdjson::dom::element;
/// slang identifies each symbol by its address.
using Address = std::uint64_t;

inline std::optional<Json> optional_at(Json object, std::string_view key) {
  Json value;
  return object[key].get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

inline std::string_view text_at(Json object, std::string_view key) { return object[key].get_string(); }

inline std::string_view optional_text_at(Json object, std::string_view key) {
  const std::optional<Json> value = optional_at(object, key);
  return value ? value->get_string().value() : "";
}

inline bool flag_at(Json object, std::string_view key) {
  const std::optional<Json> value = optional_at(object, key);
  return value && value->get_bool();
}

/// slang leaves out a list that is empty.
inline std::vector<Json> list_at(Json object, std::string_view key) {
  std::vector<Json> items;
  if (const std::optional<Json> list = optional_at(object, key)) {
    for (const Json item : simdjson::dom::array(*list)) items.push_back(item);
  }
  return items;
}

/// slang marks all that holds `$global_clock` as invalid, unless the design declares that clock. Any other cause of
/// that mark is an error, which has ended the run by now. Only the body of a recursive property has nothing inside.
inline Json without_invalid_marks(Json json) {
  while (text_at(json, "kind") == "Invalid" && optional_at(json, "child")) json = json["child"];
  return json;
}

/// A link is an address, a blank and a name.
inline Address address_in(std::string_view link) {
  Address address = 0;
  std::from_chars(link.data(), link.data() + link.size(), address);
  return address;
}

inline std::string_view name_in(std::string_view link) { return link.substr(link.find(' ') + 1); }

/// slang copies the bytes of strings, which an old file may hold in any encoding. Those that are no UTF-8 become
/// U+FFFD.
std::string as_utf8(std::string json);

Place place_of(Json node, SourceFiles& files);

}  // namespace hypersafe::verilog
