#include "query/leak/secret_parts.hpp"

#include <fmt/core.h>

#include <set>

#include "base/collections.hpp"
#include "base/patterns.hpp"
#include "spec/trace_names.hpp"

namespace hypersafe::query {
namespace {

Value index_at(const smv::Tree& tree, smv::NodeId id) {
  const smv::Node& node = tree[id];
  const bool is_negative = node.kind == smv::Kind::Minus;
  const smv::Node& number = is_negative ? tree[node.children[0]] : node;
  if (number.kind != smv::Kind::Literal || number.type != kInteger) throw Error(node.span, "a number is needed here");
  return is_negative ? -number.value : number.value;
}

class PartFinder {
 public:
  PartFinder(const Exprs& exprs, const Model& model, const Span& span) : exprs_(exprs), model_(model), span_(span) {}

  std::vector<SecretPart> parts;

  void add(const std::string& name, std::optional<Interval> slice) {
    const auto found = model_.names.find(name);
    if (found == model_.names.end() || found->second.kind == Named::Kind::Module) return add_members(name, slice);
    const Named& named = found->second;
    if (!named.bits.empty()) {
      const std::optional<Interval> positions = named.positions_at(slice.value_or(named.indices));
      if (!positions) within(name, slice.value(), named.indices);
      for (Value i = positions.value().low; i <= positions.value().high; ++i)
        parts.push_back({variable_in(name, named.bits[i])});
      return;
    }
    if (named.parts != nullptr) {
      if (slice) throw Error(span_, fmt::format("'{}' has no slices", name));
      if (!named.is_compound()) parts.push_back({variable_in(name, named.term.value)});
      for (const std::string& suffix : named.suffixes()) add(name + suffix, {});
      return;
    }
    if (named.kind == Named::Kind::Array) {
      const Interval indices = within(name, slice.value_or(named.indices), named.indices);
      for (Value i = indices.low; i <= indices.high; ++i) add(smv::element_name(name, i), {});
      return;
    }
    SecretPart& part = parts.emplace_back(SecretPart{variable_in(name, named.term.value)});
    if (!slice) return;
    const Type type = named.term.type;
    if (!type.is_word() && type != kBoolean)
      throw Error(span_, fmt::format("'{}' is no word, so it has no slices", name));
    const Value top = std::max(type.width, 1U) - 1;
    const Interval bits = within(name, *slice, {0, top});
    // The bits above the top one follow it.
    const std::uint64_t above = bits.high == top ? 0 : ~std::uint64_t{0} << (bits.high + 1);
    part.mask = static_cast<Value>((~std::uint64_t{0} << bits.low) & ~above);
  }

  /// An instance without state may fit the pattern too.
  void add_matching(const SecretName& pattern) {
    is_matching_ = true;
    for (const std::string& name : names_matching(exprs_, model_, pattern.name)) add(name, pattern.indices);
    if (parts.empty()) throw Error(span_, fmt::format("no signal of {} fits '{}'", model_.name, pattern.name));
  }

 private:
  VarId variable_in(const std::string& name, ExprId value) const {
    if (value != kNoExpr && is_variable(exprs_[value].op)) return exprs_[value].variable();
    throw Error(span_, fmt::format("the secret '{}' is computed; name the input or register that it comes from", name));
  }

  Interval within(const std::string& name, Interval wanted, Interval declared) const {
    if (wanted.within(declared)) return wanted;
    throw Error(span_, fmt::format("'{}' has only the indices {} to {}", name, declared.low, declared.high));
  }

  /// The variables of a module instance; of a design's, the registers.
  void add_members(const std::string& name, std::optional<Interval> slice) {
    const SecretName instance{name, slice};
    const std::size_t before = parts.size();
    std::vector<bool> is_replaced(model_.variables.size());
    for (const Cut& cut : model_.cuts) {
      if (cut.stored) is_replaced[*cut.stored] = true;
    }
    for (VarId id = 0; id < model_.variables.size(); ++id) {
      if (instance.holds_member(model_.variables[id].name) && !is_replaced[id]) parts.push_back({id});
    }
    if (parts.size() != before || is_matching_) return;
    NearestName nearest(name);
    for (const auto& entry : model_.names) nearest.consider(entry.first);
    throw Error(span_, fmt::format("'{}' is not defined in {}{}", name, model_.name, nearest.hint()));
  }

  const Exprs& exprs_;
  const Model& model_;
  Span span_;
  bool is_matching_ = false;
};

}  // namespace

SecretName secret_name_at(const smv::Tree& tree, smv::NodeId target) {
  SecretName secret;
  if (const smv::Node& slice = tree[target]; slice.kind == smv::Kind::Slice) {
    const auto [low, high] = std::minmax({index_at(tree, slice.children[1]), index_at(tree, slice.children[2])});
    secret.indices = {low, high};
    target = slice.children[0];
  }
  for (; tree[target].kind != smv::Kind::Name; target = tree[target].children[0]) {
    const smv::Node& node = tree[target];
    if (node.kind != smv::Kind::Member && node.kind != smv::Kind::Index)
      throw Error(node.span, "a name is needed here");
    const smv::Node& last = node.kind == smv::Kind::Member ? node : tree[node.children[1]];
    const bool is_word = last.kind == smv::Kind::Name || (last.kind == smv::Kind::Literal && last.type == kBoolean);
    secret.name.insert(0, node.kind == smv::Kind::Member ? '.' + std::string(node.text)
                          : is_word                      ? fmt::format("[{}]", last.text)
                                                         : smv::element_name("", index_at(tree, node.children[1])));
  }
  secret.name.insert(0, tree[target].text);
  std::erase(secret.name, '"');
  return secret;
}

std::string text_of(const SecretName& secret) {
  return secret.indices ? fmt::format("{}[{}:{}]", secret.name, secret.indices->high, secret.indices->low)
                        : secret.name;
}

std::vector<std::string> names_matching(const Exprs& exprs, const Model& model, const std::string& pattern) {
  std::vector<std::string> found;
  for (const auto& [name, named] : model.names) {
    const bool is_parameter = named.kind == Named::Kind::Term && named.term.type == kInteger && !named.term.is_set() &&
                              exprs[named.term.value].reads == 0;
    const bool is_made_up = name.find('$') != std::string::npos || name.starts_with('"');
    const std::string_view head = head_like(name, pattern);
    if (!is_parameter && !is_made_up && matches(pattern, head)) found.emplace_back(head);
  }
  sort_unique(found);
  std::stable_sort(found.begin(), found.end(),
                   [](const std::string& a, const std::string& b) { return a.size() < b.size(); });
  return found;
}

std::vector<SecretPart> parts_of(const Exprs& exprs, const Model& model, const SecretName& secret, const Span& span) {
  PartFinder finder(exprs, model, span);
  if (is_pattern(secret.name) && !model.names.contains(secret.name)) {
    finder.add_matching(secret);
  } else {
    finder.add(spec::declared_form(model, '"' + secret.name + '"'), secret.indices);
  }
  // A block that reads a secret after assigning it has a further cut for that value.
  std::set<VarId> found;
  for (const SecretPart& part : finder.parts) found.insert(part.variable);
  for (const Cut& cut : model.cuts) {
    if (cut.copy_of && found.contains(*cut.copy_of) && !found.contains(cut.variable))
      finder.parts.push_back({cut.variable});
  }
  return std::move(finder.parts);
}

}  // namespace hypersafe::query
