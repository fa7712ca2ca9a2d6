#include "formats/verilog/bits/naming.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "formats/circuit/signals.hpp"

namespace hypersafe::verilog {
namespace {

constexpr std::size_t kMostDriversToSearch = 64;

/// The value of digits that are all 0 or 1, if 64 bits hold it.
std::optional<Value> number_in(std::string_view digits, bool is_signed) {
  if (digits.empty() || digits.find_first_of("xz") != digits.npos) return {};
  const char fill = is_signed ? digits.back() : '0';
  if (digits.find_first_not_of(fill, 64) != digits.npos) return {};
  std::uint64_t number = 0;
  for (std::size_t bit = 0; bit < 64; ++bit)
    number |= std::uint64_t{(bit < digits.size() ? digits[bit] : fill) == '1'} << bit;
  return static_cast<Value>(number);
}

bool has_named_parts(const DataType& type) {
  return !type.members.empty() || !type.labels.empty() || (type.element != nullptr && has_named_parts(*type.element));
}

}  // namespace

// The level of the clock that gives the steps is no variable, unless logic reads it or it leaves the design.
void Naming::lower_bits(SignalId id, const BitRange& bits) {
  const bool may_skip = netlist_.signals[id].is_top_input || !netlist_.signals[id].is_top_output;
  for (Width bit = bits.offset; bit < bits.end(); ++bit) {
    if (!may_skip || !nets_.is_step_clock(id, bit)) nets_.value(id, bit);
  }
}

void Naming::lower(SignalId id, bool is_whole) {
  const Signal& signal = netlist_.signals[id];
  if (nets_.memories().has_whole_words(id)) return lower_bits(id, {0, 1});
  refuse_if_too_large(signal);
  const std::function<void(const Part&)> visit = [&](const Part& part) {
    if (is_whole || wanted_.has(part.name) || part.is_leaf()) {
      lower_bits(id, part.bits());
    } else {
      part.for_each_child([&](const Part& child) {
        if (wanted_.has_part_of(child.name)) visit(child);
      });
    }
  };
  visit(Part::of(signal));
  if (wanted_.is_all() || !wanted_.has(signal.name) || signal.type->is_unpacked_array()) return;
  for (const AssignmentSite& site : signal.sites) {
    if (!site.is_clocked) sites_of_wires_.emplace_back(id, &site);
  }
}

void Naming::lower_what_is_shown() {
  const auto add_statement = [&](const std::string& owner, const AssignmentSite& site) {
    const ExprId runs = nets_.gates().known_bit(site.runs);
    if (runs == kFalse || runs == kNoExpr) return;
    model_.statements.push_back(
        {site.is_clocked ? CaseArm::Place::Step : CaseArm::Place::Always, owner, site.place.span(), runs});
  };
  nets_.variables().finish();
  for (std::size_t index = 0; index < nets_.declared_leaves().size(); ++index) {
    const auto [id, leaf] = nets_.declared_leaves()[index];
    if (netlist_.signals[id].symbol != nullptr) lower_bits(id, leaf.bits());
    nets_.variables().finish();
  }
  std::map<SignalId, std::map<Width, const Part*>> leaves;
  for (const auto& [id, leaf] : nets_.declared_leaves()) leaves[id][leaf.bits().end()] = &leaf;
  for (const auto& [id, by_end] : leaves) {
    const Signal& signal = netlist_.signals[id];
    for (const AssignmentSite& site :
         signal.writes.empty() ? std::span(signal.sites) : std::span<const AssignmentSite>()) {
      if (site.is_clocked && netlist_.has_sampled_clocks) continue;
      for (auto leaf = by_end.upper_bound(site.bits.offset);
           leaf != by_end.end() && leaf->second->bits().meets(site.bits); ++leaf)
        add_statement(leaf->second->name, site);
    }
  }
  for (const auto& [id, site] : sites_of_wires_) {
    if (!leaves.contains(id)) add_statement(netlist_.signals[id].name, *site);
  }
}

void Naming::name_all() {
  std::vector<SignalId> named;
  for (SignalId id = 0; id < netlist_.signals.size(); ++id) {
    if (netlist_.signals[id].symbol != nullptr && netlist_.signals[id].width != 0) named.push_back(id);
  }
  // Where an escaped name spells a real path or element, the latter replaces it.
  std::stable_partition(named.begin(), named.end(),
                        [&](SignalId id) { return netlist_.signals[id].symbol->is_escaped; });
  bool has_index_in_name = false;
  for (const SignalId id : named) {
    const Signal& signal = netlist_.signals[id];
    has_index_in_name |= signal.name.ends_with(']');
    const bool is_clock = signal.width == 1 && nets_.is_step_clock(id, 0);
    if (nets_.is_touched(id) || is_clock) {
      nets_.memories().has_whole_words(id) ? name_words(id, Part::of(signal)) : void(name_part(id, Part::of(signal)));
    }
    model_.names.try_emplace(signal.name, Named{Named::Kind::Module});
  }
  // A netlist writes a vector as escaped names such as `\q[0] `.
  if (has_index_in_name) circuit::name_groups(exprs_, model_);
  name_constants();
  for (CaseArm& statement : model_.statements) statement.owner = model_.outermost_vector(statement.owner);
  for (const auto& [id, leaf] : nets_.declared_leaves()) note_flat_names(netlist_.signals[id], leaf);
  // A spec may equate the undefined values, also in a design that has none.
  Word undefined;
  for (const Variable& variable : model_.variables) {
    if (variable.is_undefined) undefined.push_back(variable.now);
  }
  if (undefined.empty()) circuit::name_bit(model_, "$x", kFalse);
  if (!undefined.empty()) circuit::name_bus(exprs_, model_, "$x", undefined, {0, std::ssize(undefined) - 1});
}

void Naming::note_flat_names(const Signal& signal, const Part& leaf) {
  const DataType& word = signal.type->word();
  std::size_t end = signal.name.size();
  for (const DataType* type = signal.type; type != &word; type = type->element) end = leaf.name.find(']', end) + 1;
  for (Width bit = leaf.offset; leaf.type != &word && bit < leaf.bits().end(); ++bit)
    model_.flat_names[leaf.bit_name(bit)] = fmt::format("{}[{}]", leaf.name.substr(0, end), bit % word.width);
}

Word Naming::name_leaf(SignalId id, const Part& leaf) {
  Word bits;
  for (Width bit = leaf.offset; bit < leaf.bits().end(); ++bit) {
    const bool is_clock = !nets_.is_known(id, bit) && nets_.is_step_clock(id, bit);
    if (!is_clock && !nets_.is_known(id, bit)) return {};
    const auto [clock, index] = netlist_.sole_clock.value_or(std::pair(id, bit));
    bits.push_back(!is_clock                      ? nets_.value(id, bit)
                   : nets_.is_known(clock, index) ? nets_.value(clock, index)
                                                  : kFalse);
  }
  for (Width bit = leaf.offset; bit < leaf.bits().end(); ++bit)
    circuit::name_bit(model_, leaf.bit_name(bit), bits[bit - leaf.offset]).stored_in = nets_.register_behind(id, bit);
  if (bits.size() > 1) name_vector(leaf, bits);
  if (bits.size() == 1 && leaf.type->kind == DataType::Kind::Array)
    circuit::name_bit(model_, fmt::format("{}[{}]", leaf.name, leaf.range().right), bits[0]);
  const Signal& signal = netlist_.signals[id];
  const auto drives_leaf = [&](const Driver& own) { return own.bits.meets(leaf.bits()) && own.place.file != nullptr; };
  // To look through the drivers of each word of a memory would take quadratic time.
  const auto drivers = std::span(signal.drivers).first(std::min(signal.drivers.size(), kMostDriversToSearch));
  const auto driver = std::find_if(drivers.begin(), drivers.end(), drives_leaf);
  model_.names.at(leaf.name).span = (driver != drivers.end() ? driver->place : signal.place).span();
  if (leaf.type->labels.empty() || bits.size() > 64) return bits;
  std::shared_ptr<const std::map<Value, std::string>>& labels = labels_[leaf.type];
  if (labels == nullptr) {
    std::map<Value, std::string> own;
    for (const auto& [name, digits] : leaf.type->labels) {
      if (const std::optional<Value> value = number_in(digits, false)) own[*value] = name;
    }
    labels = std::make_shared<const std::map<Value, std::string>>(std::move(own));
  }
  model_.names.at(leaf.name).labels = labels;
  return bits;
}

void Naming::name_vector(const Part& part, Word bits) {
  circuit::name_bus(exprs_, model_, part.name, std::move(bits), part.range().indices());
  model_.names.at(part.name).is_ascending = part.range().is_ascending();
}

Word Naming::name_part(SignalId id, const Part& part) {
  if (part.is_leaf()) return name_leaf(id, part);
  const DataType& type = *part.type;
  const bool is_vector = !type.is_unpacked_array() || type.element->width == 1;
  Word bits(is_vector ? type.width : 0, kNoExpr);
  std::vector<std::string> members;
  part.for_each_child([&](const Part& child) {
    const Word own = name_part(id, child);
    if (is_vector)
      std::copy(own.begin(), own.end(), bits.begin() + static_cast<std::ptrdiff_t>(child.offset - part.offset));
    if (is_vector && (type.kind != DataType::Kind::Union || members.empty())) members.push_back(child.name);
    model_.names.try_emplace(child.name, Named{Named::Kind::Module});
  });
  if (type.is_unpacked_array()) model_.names[part.name] = {Named::Kind::Array, {}, part.range().indices()};
  if (bits.empty() || contains(bits, kNoExpr)) return {};
  // An unpacked array of bits can be read as a number, whose lowest bit has the lowest index.
  if (type.is_unpacked_array()) {
    const bool is_ascending = part.range().is_ascending();
    circuit::name_bus(exprs_, model_, part.name, is_ascending ? Word(bits.rbegin(), bits.rend()) : bits,
                      part.range().indices());
    return bits;
  }
  if (bits.size() == 1) return circuit::name_bit(model_, part.name, bits[0]), bits;
  name_vector(part, bits);
  if (has_named_parts(type)) model_.names.at(part.name).members = std::move(members);
  // An index that names no element counts bits.
  for (Width bit = 0; wanted_.has(part.name) && bit < bits.size(); ++bit) {
    if (type.kind != DataType::Kind::Array || !part.range().indices().contains(static_cast<Value>(bit)))
      circuit::name_bit(model_, fmt::format("{}[{}]", part.name, bit), bits[bit]);
  }
  return bits;
}

void Naming::name_words(SignalId id, const Part& part) {
  if (part.type->is_unpacked_array()) {
    part.for_each_child([&](const Part& child) { name_words(id, child); });
    model_.names[part.name] = {Named::Kind::Array, {}, part.range().indices()};
    return;
  }
  if (!wanted_.has(part.name) || (!wanted_.has_two_indices() && part.is_leaf())) return;
  // The word keeps its one variable, and only its parts get names.
  const Named word = model_.names.at(part.name);
  lower_bits(id, part.bits());
  name_part(id, part);
  model_.names[part.name] = word;
}

// A constant of a package or an instance also has its bare name, unless that would be ambiguous.
void Naming::name_constants() {
  std::map<std::string, std::optional<Value>> by_bare_name;
  const auto name = [&](const std::string& own, Value value) {
    model_.names.try_emplace(own, Named{.term = {kInteger, exprs_.constant(value), {}}});
  };
  for (const auto& [full, symbol] : netlist_.constants) {
    const std::string bare = full.substr(full.find_last_of(".:") + 1);
    if (!wanted_.has(bare) || symbol->value == nullptr || !symbol->type->is_packed) continue;
    const std::optional<Value> value = number_in(symbol->value->digits, symbol->type->is_signed);
    if (value) name(full, *value);
    if (const auto [known, is_new] = by_bare_name.try_emplace(bare, value); known->second != value)
      known->second.reset();
  }
  for (const auto& [bare, value] : by_bare_name) {
    if (value) name(bare, *value);
  }
}

}  // namespace hypersafe::verilog
