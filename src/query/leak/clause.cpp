#include "query/leak/clause.hpp"

#include <fmt/core.h>

namespace hypersafe::query {

using smv::Kind;

Clause Clause::quote(const smv::Tree& tree, smv::NodeId id) {
  return {.node = {.kind = tree[id].kind}, .before = std::string(tree[id].span.text()), .quoted = id};
}

Clause Clause::name(std::string_view word) { return {{.kind = Kind::Name, .text = word}, std::string(word)}; }

Clause Clause::negation(Clause operand) {
  return {{.kind = Kind::Not, .text = "!"}, "!", "", "", {std::move(operand)}};
}

Clause Clause::infix(Kind kind, std::string between, std::vector<Clause> operands) {
  if (operands.size() == 1) return std::move(operands[0]);
  return {{.kind = kind}, "", std::move(between), "", std::move(operands)};
}

Clause Clause::temporal(std::string_view word, Clause operand) {
  const Connective connective = word == "X"   ? Connective::Next
                                : word == "G" ? Connective::Always
                                : word == "Y" ? Connective::Yesterday
                                : word == "O" ? Connective::Once
                                              : Connective::Historically;
  return {{.kind = Kind::Temporal, .connective = connective, .has_temporal = true, .text = word},
          fmt::format("{} ", word),
          "",
          "",
          {std::move(operand)}};
}

Clause Clause::always_within(std::size_t first, std::size_t last, Clause operand) {
  const auto number = [](std::size_t value) {
    return Clause{{.kind = Kind::Literal, .type = kInteger, .value = static_cast<Value>(value)}};
  };
  return {.node = {.kind = Kind::Bounded, .connective = Connective::Always, .has_temporal = true, .text = "G"},
          .before = fmt::format("G [{},{}] ", first, last),
          .operands = {number(first), number(last), std::move(operand)}};
}

Clause Clause::same(std::vector<Clause> values, std::string_view first, std::string_view second) {
  values[0].before.insert(0, "(");
  values.back().after += ')';
  for (std::size_t i = 1; i < values.size(); ++i) values[i].before.insert(0, ", ");
  values.insert(values.begin(), name("same"));
  Clause call{.node = {.kind = Kind::Call}, .operands = std::move(values)};
  return {.node = {.kind = Kind::Traces},
          .after = fmt::format("[{}, {}]", first, second),
          .operands = {std::move(call), {{.kind = Kind::Name, .text = first}}, {{.kind = Kind::Name, .text = second}}}};
}

Clause Clause::bracketed() && {
  before.insert(0, "(");
  after += ')';
  return std::move(*this);
}

Clause Clause::on(std::string_view trace) && {
  Clause value = node.kind == Kind::Name ? std::move(*this) : std::move(*this).bracketed();
  return {{.kind = Kind::Index}, "", "[", "]", {std::move(value), name(trace)}};
}

smv::NodeId write_clause(const Clause& clause, smv::Tree& tree, std::string& text) {
  smv::Node node = clause.node;
  node.span.begin = static_cast<std::uint32_t>(text.size());
  text += clause.before;
  for (const Clause& operand : clause.operands) {
    if (!node.children.empty()) text += clause.between;
    node.children.push_back(write_clause(operand, tree, text));
    node.has_temporal |= tree[node.children.back()].has_temporal;
  }
  text += clause.after;
  if (clause.quoted != smv::kNoNode) return clause.quoted;
  node.span.end = static_cast<std::uint32_t>(text.size());
  tree.push_back(std::move(node));
  return static_cast<smv::NodeId>(tree.size() - 1);
}

}  // namespace hypersafe::query
