#include "formats/verilog/slang/type_reader.hpp"

#include <fmt/core.h>

#include "formats/verilog/slang/constants.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

/// Sums and small multiples of widths below this do not overflow.
constexpr Width kWidestType = Width{1} << 40;

struct IntegerType {
  std::string_view name;
  Width width;
  bool is_signed;
  bool is_four_state;
};

constexpr auto kIntegerTypes = std::to_array<IntegerType>({{"logic", 1, false, true},
                                                           {"reg", 1, false, true},
                                                           {"bit", 1, false, false},
                                                           {"byte", 8, true, false},
                                                           {"shortint", 16, true, false},
                                                           {"int", 32, true, false},
                                                           {"longint", 64, true, false},
                                                           {"integer", 32, true, true},
                                                           {"time", 64, false, true}});

bool take_word(std::string_view& rest, std::string_view word) {
  const bool is_there = rest.starts_with(word) &&
                        (rest.size() == word.size() || std::string_view(" [{$").find(rest[word.size()]) != rest.npos);
  if (is_there) rest.remove_prefix(word.size());
  return is_there;
}

/// A path such as `top.lanes[2].word_t` ends where dimensions or a member's name begin.
std::string_view take_path(std::string_view& rest) {
  std::size_t end = 0;
  for (; end < rest.size() && rest[end] != ' ' && !rest.substr(end).starts_with("$["); ++end) {
    if (rest[end] == '[' && !rest.substr(std::min(rest.find(']', end), rest.size())).starts_with("].")) break;
  }
  const std::string_view path = rest.substr(0, end);
  rest.remove_prefix(end);
  return path;
}

}  // namespace

std::optional<Range> take_range(std::string_view& rest) {
  std::string_view text = rest;
  const auto take_number = [&](char before, Value& number) {
    std::int32_t own = 0;
    if (!text.starts_with(before)) return false;
    const auto [end, failure] = std::from_chars(text.data() + 1, text.data() + text.size(), own);
    text.remove_prefix(end - text.data());
    number = own;
    return failure == std::errc();
  };
  Range range;
  if (!take_number('[', range.left) || !take_number(':', range.right) || !text.starts_with(']')) return {};
  rest = text.substr(1);
  return range;
}

TypeReader::TypeReader(Tree& tree)
    : tree_(tree), other_(keep({})), real_(keep({DataType::Kind::Real})), string_(keep({DataType::Kind::String})) {}

void TypeReader::declare(Json declaration, const Body& body) {
  const std::string_view name = text_at(declaration, "name");
  Declaration& own = declarations_[declaration["addr"]] = {declaration, name, &body};
  by_name_.try_emplace({&body, name}, &own);
}

const DataType* TypeReader::read(std::string_view text) {
  if (const auto known = by_text_.find(text); known != by_text_.end()) return known->second;
  std::string_view rest = text;
  const DataType* const type = take_type(rest);
  return by_text_[text] = rest.empty() ? type : other_;
}

const DataType* TypeReader::take_type(std::string_view& rest) {
  if (++depth_ > limits::kModuleNesting)
    throw Error(fmt::format("types are nested more deeply than the limit of {}", limits::kModuleNesting));
  const bool is_named = address_in(rest) != 0;
  const DataType* type = take_base(rest);
  type = take_dimensions(rest, type, true, type->is_signed && !is_named && type->members.empty());
  if (rest.starts_with("$[")) {
    rest.remove_prefix(1);
    type = take_dimensions(rest, type, false, false);
  }
  --depth_;
  return type;
}

const DataType* TypeReader::take_base(std::string_view& rest) {
  if (const Address address = address_in(rest); address != 0) {
    rest = name_in(rest);
    return resolve(address, take_path(rest));
  }
  for (const IntegerType& integer : kIntegerTypes) {
    if (!take_word(rest, integer.name)) continue;
    const bool is_signed = take_word(rest, " signed") || (!take_word(rest, " unsigned") && integer.is_signed);
    const DataType* const element = bit(is_signed, integer.is_four_state);
    return integer.width == 1 ? element : array(element, {static_cast<Value>(integer.width) - 1, 0}, true, is_signed);
  }
  if (take_word(rest, "struct")) return take_record(rest, DataType::Kind::Struct);
  if (take_word(rest, "union")) return take_record(rest, DataType::Kind::Union);
  if (take_word(rest, "real") || take_word(rest, "realtime")) return real_;
  if (take_word(rest, "string")) return string_;
  take_path(rest);
  return other_;
}

const DataType* TypeReader::take_record(std::string_view& rest, DataType::Kind kind) {
  const std::string_view start = rest;
  DataType record{.kind = kind, .is_packed = take_word(rest, " packed")};
  record.is_signed = take_word(rest, " signed");
  // An unpacked or a tagged union holds one member at a time, and not a view of the same bits.
  bool has_bits = !take_word(rest, " tagged") && (record.is_packed || kind == DataType::Kind::Struct);
  if (!rest.starts_with('{')) return other_;
  for (rest.remove_prefix(1); !rest.starts_with('}');) {
    const DataType* const type = take_type(rest);
    const std::size_t end = rest.find(';');
    if (!rest.starts_with(' ') || end == rest.npos) return other_;
    record.members.push_back({std::string(rest.substr(1, end - 1)), type});
    has_bits &= type->has_bits();
    rest.remove_prefix(end + 1);
  }
  rest.remove_prefix(1);
  take_path(rest);
  for (auto member = record.members.rbegin(); member != record.members.rend(); ++member) {
    member->offset = kind == DataType::Kind::Struct ? record.width : 0;
    record.width = std::max(record.width, member->offset + member->type->width);
    record.is_four_state |= member->type->is_four_state;
    has_bits &= record.width <= kWidestType;
  }
  if (!has_bits) return other_;
  const DataType*& known = records_[start.substr(0, start.size() - rest.size())];
  return known = known != nullptr ? known : keep(std::move(record));
}

const DataType* TypeReader::take_dimensions(std::string_view& rest, const DataType* element, bool is_packed,
                                            bool is_signed) {
  std::vector<Range> ranges;
  while (const std::optional<Range> range = take_range(rest)) ranges.push_back(*range);
  if (rest.starts_with('[') || ranges.size() > limits::kModuleNesting) return other_;
  for (auto range = ranges.rbegin(); range != ranges.rend(); ++range)
    element = array(element, *range, is_packed, is_signed);
  return element;
}

// A link to a type parameter holds the address of a hidden typedef, which slang allocates right after the parameter.
// That fails at the end of a block of its memory and in a body that is shared, where the name decides.
TypeReader::Declaration* TypeReader::find(Address address, std::string_view path) {
  constexpr Address kLargestSymbol = 256;
  const std::string_view name = path.substr(path.find_last_of(".:") + 1);
  if (auto before = declarations_.upper_bound(address); before != declarations_.begin()) {
    auto& [own_address, declaration] = *--before;
    if (own_address == address || (address - own_address <= kLargestSymbol && declaration.name == name &&
                                   text_at(declaration.json, "kind") == "TypeParameter"))
      return &declaration;
  }
  for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
    const auto found = by_name_.find({*scope, name});
    if (found != by_name_.end() && path == fmt::format("{}.{}", (*scope)->module, name)) return found->second;
  }
  return nullptr;
}

const DataType* TypeReader::resolve(Address address, std::string_view path) {
  Declaration* const declaration = find(address, path);
  if (declaration == nullptr && tree_.has_shared_bodies) throw NeedsOwnBodies();
  if (declaration == nullptr) return other_;
  if (declaration->type == nullptr) {
    // A type that contains itself has no fixed bits.
    declaration->type = other_;
    const std::string_view kind = text_at(declaration->json, "kind");
    scopes.push_back(declaration->body);
    if (kind == "EnumType") declaration->type = enum_type(declaration->json);
    if (kind == "TypeAlias") declaration->type = read(text_at(declaration->json, "target"));
    scopes.pop_back();
    if (kind == "TypeParameter") declaration->type = read(text_at(declaration->json, "type"));
  }
  return declaration->type;
}

const DataType* TypeReader::enum_type(Json declaration) {
  DataType type = *read(text_at(declaration, "baseType"));
  for (const Json value : list_at(declaration, "members")) {
    std::optional<std::string> digits = digits_of_constant(text_at(value, "value"));
    if (!digits || digits->size() != type.width) return other_;
    type.labels.push_back({std::string(text_at(value, "name")), std::move(*digits)});
  }
  return keep(std::move(type));
}

const DataType* TypeReader::bit(bool is_signed, bool is_four_state) {
  const DataType*& known = bits_[{is_signed, is_four_state}];
  return known = known != nullptr ? known : keep({DataType::Kind::Bit, 1, true, is_signed, is_four_state});
}

// `signed` stands with the bits, but means the whole array. An array of a named type is unsigned.
const DataType* TypeReader::array(const DataType* element, Range range, bool is_packed, bool is_signed) {
  if (!element->has_bits() || range.size() > kWidestType / element->width) return other_;
  const DataType*& known = arrays_[{element, range, is_packed, is_signed}];
  if (known != nullptr) return known;
  DataType type{DataType::Kind::Array,
                element->width * range.size(),
                is_packed,
                is_signed,
                element->is_four_state,
                range,
                element};
  type.has_unclear_sign = is_signed && element->kind == DataType::Kind::Array;
  return known = keep(std::move(type));
}

}  // namespace hypersafe::verilog
