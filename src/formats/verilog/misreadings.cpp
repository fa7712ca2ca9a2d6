#include "formats/verilog/misreadings.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string.hpp>

#include "formats/verilog/source_text.hpp"

namespace hypersafe::verilog {
namespace {

/// Whether an expression may have other bits when it is computed more widely.
bool may_grow(std::string_view expression) {
  static const boost::regex kOperator(R"([-+*~]|<<|>>>)");
  static const boost::regex kIndex(R"(\[[^\[\]]*\])");
  return boost::regex_search(boost::regex_replace(std::string(expression), kIndex, ""), kOperator);
}

Error signed_index(const Span& span, const std::string& memory) {
  return {span, fmt::format("Yosys reads a signed index of '{}' as unsigned; write it with $unsigned if that is meant",
                            memory)};
}

/// Yosys turns some memories into registers, and then keeps only as many bits of an index as their last address has.
void refuse_short_index(const Wire& address, Places& places) {
  static const boost::regex kName(R"(\$mem2reg_(?:rd|wr)\$\\(.*?)\$(.*:\d+)\$\d+_ADDR)");
  boost::smatch parts;
  if (!address.local_name.starts_with("$mem2reg_") || !boost::regex_match(address.local_name, parts, kName)) return;
  const Span line = places.span_of(parts.str(2));
  const Passage statement = passage_from(places, line, ";");
  const std::vector<std::string_view> indices = indices_in(statement.text, parts[1]);
  const auto too_wide = [&](const Span& span) {
    return Error(span,
                 fmt::format("Yosys keeps only {} bits of this index of '{}', which may have more; use a wire of that "
                             "width as the index",
                             address.bits.size(), parts.str(1)));
  };
  if (indices.empty()) throw too_wide(line);
  static const boost::regex kNumber(R"(\s*\d+\s*)");
  for (const std::string_view index : indices) {
    if (boost::regex_match(index.begin(), index.end(), kNumber)) continue;
    const Shapes::Shape shape = Shapes(*address.module).of(index);
    if (shape.width > address.bits.size()) throw too_wide(statement.span_of(index));
    if (shape.is_signed) throw signed_index(statement.span_of(index), parts[1]);
  }
}

/// A negative index is harmless if its bits, read as unsigned, are no address either.
bool may_wrap_into(const Memory& memory, std::size_t index_bits) {
  return index_bits > 0 && index_bits < 32 && (std::size_t{1} << (index_bits - 1)) < memory.first + memory.size;
}

/// read_verilog computes what it writes to a part of a word in its own width, and not in that of the part.
void refuse_narrow_write(const Memory& memory, Places& places) {
  const Passage module = passage_from(places, places.span_of(place_of(*memory.json)), "endmodule");
  const boost::regex form =
      pattern_for(identifier_of(memory.local_name), R"(\s*\[[^;]*?\]\s*\[([^\];]*:[^\];]*)\]\s*<=([^;]*))");
  const Shapes shapes(*memory.module);
  for (Matches write(module.text.begin(), module.text.end(), form); write != Matches(); ++write) {
    const std::string_view value((*write)[2].first, (*write)[2].second);
    const std::optional<std::size_t> narrowest = shapes.narrowest_operand(value, !may_grow(value));
    if (!narrowest || *narrowest >= shapes.width_of_range((*write)[1]).value_or(memory.width)) continue;
    throw Error(module.span_of(value),
                "Yosys may compute this value too narrowly, since it goes to a part of a word at a variable index; "
                "assign it to a wire first");
  }
}

void refuse_signed_index(const Memory& memory, Places& places) {
  const Passage module = passage_from(places, places.span_of(place_of(*memory.json)), "endmodule");
  for (const std::string_view index : indices_in(module.text, memory.local_name)) {
    const bool is_cast = boost::trim_left_copy(std::string(index)).starts_with("$signed");
    const Shapes::Shape shape = Shapes(*memory.module).of(is_cast ? index.substr(index.find('(') + 1) : index);
    if ((is_cast || shape.is_signed) && may_wrap_into(memory, shape.width))
      throw signed_index(module.span_of(index), memory.local_name);
  }
}

/// Yosys 0.23 masks what it writes to a variable part of a vector, and so computes it as unsigned, in the width of the
/// whole vector.
void refuse_masked_write(const Wire& mask, Places& places) {
  static const boost::regex kName(R"(\$bitselwrite\$mask\$(.*:\d+)\$\d+)");
  static const boost::regex kWrite(R"(\[(?![\s\d:]*\])[^;=]*?(?:[-+]:\s*(\w+)\s*)?\]\s*<?=(?!=)([^;]*))");
  static const boost::regex kReadsHighBits(R"([/%]|>>|\*\*)");
  boost::smatch parts;
  if (!mask.local_name.starts_with("$bitselwrite$") || !boost::regex_match(mask.local_name, parts, kName)) return;
  const Passage statement = passage_from(places, places.span_of(parts.str(1)), ";");
  const Shapes shapes(*mask.module);
  for (Matches write(statement.text.begin(), statement.text.end(), kWrite); write != Matches(); ++write) {
    const std::string_view value((*write)[2].first, (*write)[2].second);
    const std::optional<std::size_t> narrowest = shapes.narrowest_operand(value, true);
    const Value width = (*write)[1].matched ? shapes.value_of((*write)[1]).value_or(Shapes::kUnknown) : 1;
    const bool reads_high_bits = boost::regex_search(value.begin(), value.end(), kReadsHighBits);
    const bool loses_sign = narrowest && (static_cast<Value>(*narrowest) < width || reads_high_bits);
    if (!loses_sign && !(reads_high_bits && may_grow(value))) continue;
    throw Error(statement.span_of(value),
                "Yosys may compute this value in another width or sign, since it goes to a variable index; assign it "
                "to a wire first");
  }
}

/// read_verilog finds the width of `v[i +: 8]` by setting every wire in `i` to 0, which fails for a divisor.
void refuse_divisor_in_part(const Cell& cell, Places& places) {
  static const boost::regex kPart(R"(\[(?:[^\[\];]|\[[^\[\];]*\])*[/%](?:[^\[\];]|\[[^\[\];]*\])*[-+]:)");
  if (cell.type != "$div" && cell.type != "$mod") return;
  if (std::all_of(cell["B"].begin(), cell["B"].end(), [](Bit bit) { return bit <= kOne; })) return;
  const Passage statement = passage_from(places, places.span_of(cell.place()), ";");
  if (Match part; boost::regex_search(statement.text.begin(), statement.text.end(), part, kPart))
    throw Error(statement.span_of({part[0].first, part[0].second}),
                "Yosys gets the width of this part wrong, since its index divides; use a wire as the index");
}

/// Slang makes a constant of a register that only its asynchronous reset assigns.
void refuse_lost_registers(const Declarations& declarations, const Netlist& netlist) {
  for (const Wire& wire : netlist.wires) {
    const Declarations::Variable* const declared = wire.is_named ? declarations.find(wire.name) : nullptr;
    const auto is_constant = [&](Bit bit) { return netlist.source_of(bit) <= kFloating; };
    if (declared != nullptr && declared->has_reset_block &&
        std::any_of(wire.bits.begin(), wire.bits.end(), is_constant))
      throw Error(fmt::format(
          "Yosys drops the bits of '{0}' that are only reset; add '{0} <= {0};' to the other branch", wire.name));
  }
}

void refuse_bind(const Elaboration& elaboration, Places& places) {
  static const boost::regex kBind(R"((?<![\w$\\`])bind\s(?=\s*[A-Za-z_\\]))");
  if (!boost::regex_search(without_comments(elaboration.preprocessed), kBind)) return;
  Span span;
  for (const SourceFile* file : places.files()) {
    const std::string_view code = places.code_of(*file);
    if (Match match; span.file == nullptr && boost::regex_search(code.begin(), code.end(), match, kBind))
      span = Passage{file, code}.span_of({match[0].first, match[0].second - 1});
  }
  throw Error(span, "Yosys would ignore this 'bind'");
}

void refuse_implicit(const Wire& wire, const Span& use, const Netlist& netlist) {
  if (boost::contains(wire.local_name, "."))
    throw Error(use, fmt::format("Yosys cannot follow the hierarchical name '{}'", wire.local_name));
  const auto is_driven = [&](Bit bit) { return !netlist.nets[bit].drivers.empty(); };
  if (std::none_of(wire.bits.begin(), wire.bits.end(), is_driven))
    throw Error(use, fmt::format("'{}' is not declared, and nothing drives it", wire.local_name));
}

/// The first place where a block reads the wire after it has assigned it with `=`, other than to assign it again.
std::optional<Span> read_after_assignment(const Wire& wire, Places& places) {
  static const boost::regex kBoundary(R"((?<![\w$])(?:always\w*|assign|initial|function|task)(?![\w$])|\z)");
  const Passage module = passage_from(places, places.span_of(place_of(*wire.json)), "endmodule");
  const boost::regex use = pattern_for(identifier_of(wire.local_name),
                                       R"(((?:\s*\[[^;=]*\])*(?:[\s\w,:\[\]]*\})?\s*[-+&|^]?=(?!=)[^;]*;)?)");
  std::vector<std::string_view::const_iterator> bounds;
  for (Matches match(module.text.begin(), module.text.end(), kBoundary); match != Matches(); ++match)
    bounds.push_back((*match)[0].first);
  for (std::size_t i = 0; i + 1 < bounds.size(); ++i) {
    const std::string_view block(bounds[i], bounds[i + 1]);
    bool is_assigned = false;
    for (Matches match(block.begin(), block.end(), use); block.starts_with("always") && match != Matches(); ++match) {
      if (is_assigned && !(*match)[1].matched) return module.span_of({(*match)[0].first, (*match)[0].second});
      is_assigned |= (*match)[1].matched;
    }
  }
  return {};
}

}  // namespace

void refuse_misreadings(const Elaboration& elaboration, const Netlist& netlist, Places& places) {
  if (is_slang(elaboration.frontend)) {
    refuse_lost_registers(elaboration.declarations, netlist);
    for (const Memory& memory : netlist.memories) {
      const Declarations::Variable* const declared = elaboration.declarations.find(memory.name);
      if (declared != nullptr && may_wrap_into(memory, declared->signed_index_bits))
        throw signed_index(places.span_of(place_of(*memory.json)), memory.name);
    }
    return;
  }
  refuse_bind(elaboration, places);
  for (const Cell& cell : netlist.cells) refuse_divisor_in_part(cell, places);
  std::set<const Json*> seen;
  for (const Wire& wire : netlist.wires) {
    const auto implicit = elaboration.implicit_wires.find(wire.local_name);
    if (implicit != elaboration.implicit_wires.end() && !wire.module->at("ports").contains(wire.local_name))
      refuse_implicit(wire, implicit->second, netlist);
    if (!seen.insert(wire.json).second) continue;
    refuse_short_index(wire, places);
    refuse_masked_write(wire, places);
  }
  for (const Memory& memory : netlist.memories) {
    if (!seen.insert(memory.json).second) continue;
    refuse_signed_index(memory, places);
    refuse_narrow_write(memory, places);
  }
}

void refuse_uncuttable_secrets(std::span<const SecretName> secrets, const Elaboration& elaboration,
                               const Netlist& netlist, Places& places) {
  for (const Wire& wire : netlist.wires) {
    const auto is_cut = [&](const SecretName& secret) {
      return secret.covers(wire.name) || secret.name.starts_with(wire.name + '[');
    };
    if (!wire.is_named || wire.is_input || std::none_of(secrets.begin(), secrets.end(), is_cut)) continue;
    const Declarations::Variable* const declared = elaboration.declarations.find(wire.name);
    const std::optional<Span> use = read_after_assignment(wire, places);
    if (!use && (declared == nullptr || !declared->is_read_after_assignment)) continue;
    throw Error(use.value_or(Span()),
                fmt::format("the secret '{}' is read in the block that assigns it with '=', where it cannot be cut "
                            "from its driver; name what it is computed from",
                            wire.name));
  }
}

}  // namespace hypersafe::verilog
