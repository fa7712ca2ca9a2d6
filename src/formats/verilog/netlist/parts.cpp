#include "formats/verilog/netlist/parts.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/patterns.hpp"

namespace hypersafe::verilog {
namespace {

Part element_of(const Part& array, Width position) {
  return {fmt::format("{}[{}]", array.name, array.range().index_at(position)), array.type->element,
          array.offset + position * array.type->element->width};
}

Part member_of(const Part& record, const DataType::Member& member) {
  return {record.name + '.' + member.name, member.type, record.offset + member.offset};
}

std::optional<BitRange> bits_at(const Part& part, Interval indices) {
  const Range range = part.range();
  const std::optional<Interval> bits =
      positions_of(indices, range.indices(), range.is_ascending(), part.type->width, !part.type->is_unpacked_array());
  if (!bits) return {};
  return BitRange{part.offset + static_cast<Width>(bits->low), bits->width() + 1};
}

/// The name of the secret starts with that of the part.
std::optional<BitRange> bits_of_secret(const Part& part, const SecretName& secret) {
  const std::string_view rest = std::string_view(secret.name).substr(part.name.size());
  if (rest.empty()) return secret.indices ? bits_at(part, *secret.indices) : part.bits();
  if (rest[0] == '.') {
    const DataType::Member* const member = part.type->member(rest.substr(1, rest.find_first_of(".[", 1) - 1));
    return member != nullptr ? bits_of_secret(member_of(part, *member), secret) : std::nullopt;
  }
  Value index = 0;
  if (rest[0] != '[' || std::from_chars(rest.data() + 1, rest.data() + rest.size(), index).ec != std::errc()) return {};
  if (part.type->kind != DataType::Kind::Array || !part.range().indices().contains(index))
    return rest.find(']') + 1 == rest.size() ? bits_at(part, {index, index}) : std::nullopt;
  const Part element = element_of(part, static_cast<Width>(std::abs(index - part.range().right)));
  return secret.name.starts_with(element.name) ? bits_of_secret(element, secret) : std::nullopt;
}

std::optional<BitRange> bits_named(const Signal& signal, const SecretName& name) {
  return signal.width != 0 && name.name.starts_with(signal.name) ? bits_of_secret(Part::of(signal), name)
                                                                 : std::nullopt;
}

void add_matching_bits(const Part& part, const SecretName& pattern, std::vector<BitRange>& found) {
  const std::string_view head = head_like(pattern.name, part.name);
  if (!matches(head, part.name)) return;
  const std::string rest = pattern.name.substr(head.size());
  if (is_pattern(rest)) {
    part.for_each_child([&](const Part& child) { add_matching_bits(child, pattern, found); });
  } else if (const std::optional<BitRange> bits = bits_of_secret(part, {part.name + rest, pattern.indices})) {
    found.push_back(*bits);
  }
}

}  // namespace

Range Part::range() const {
  const bool is_indexed = type->kind == DataType::Kind::Array && (type->labels.empty() || type->is_vector());
  return is_indexed ? type->range : Range{static_cast<Value>(type->width) - 1, 0};
}

void Part::for_each_child(const std::function<void(const Part&)>& visit) const {
  for (const DataType::Member& member : type->members) visit(member_of(*this, member));
  const Width count = type->kind == DataType::Kind::Array ? type->range.size() : 0;
  for (Width index = 0; index < count; ++index)
    visit(element_of(*this, type->range.is_ascending() ? count - 1 - index : index));
}

Part Part::leaf_at(Width bit) const {
  if (is_leaf()) return *this;
  if (type->kind == DataType::Kind::Array) return element_of(*this, (bit - offset) / type->element->width).leaf_at(bit);
  const auto holds = [&](const DataType::Member& own) {
    return BitRange{offset + own.offset, own.type->width}.contains(bit);
  };
  return member_of(*this, *std::find_if(type->members.begin(), type->members.end(), holds)).leaf_at(bit);
}

std::string Part::bit_name(Width bit) const {
  return type->width == 1 ? name : fmt::format("{}[{}]", name, range().index_at(bit - offset));
}

std::pair<SignalId, Width> input_bit_named(const Netlist& netlist, const char* option, const std::string& name) {
  for (SignalId id = 0; id < netlist.signals.size(); ++id) {
    const std::optional<BitRange> bits =
        netlist.signals[id].is_top_input ? bits_named(netlist.signals[id], {name}) : std::nullopt;
    if (bits && bits->width == 1) return {id, bits->offset};
  }
  throw Error(fmt::format("{} needs inputs of one bit, and {} has none named '{}'", option, netlist.top, name));
}

void mark_secrets(Netlist& netlist, std::span<const SecretName> secrets) {
  for (Signal& signal : netlist.signals) {
    for (const SecretName& secret : signal.width != 0 ? secrets : std::span<const SecretName>()) {
      signal.is_in_secret_instance |= secret.resolved_by(signal.name).holds_member(signal.name);
      if (is_pattern(secret.name)) {
        add_matching_bits(Part::of(signal), secret, signal.secret_bits);
      } else if (const std::optional<BitRange> bits = bits_named(signal, secret)) {
        signal.secret_bits.push_back(*bits);
      }
    }
  }
}

}  // namespace hypersafe::verilog
