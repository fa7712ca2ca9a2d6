#include "spec/groupings.hpp"

#include <fmt/format.h>

#include "hypersafe/source/error.hpp"

namespace hypersafe::spec {
namespace {

/// It bounds the recursion too.
constexpr std::size_t kLongestShown = 400;

bool is_open_connective(const smv::Node& node) {
  const bool is_binary = node.kind == smv::Kind::And || node.kind == smv::Kind::Or || node.kind == smv::Kind::Implies;
  return !node.is_bracketed && (is_binary || node.kind == smv::Kind::Temporal);
}

bool is_taken_apart(const smv::Node& node) {
  return is_open_connective(node) || (!node.is_bracketed && node.kind == smv::Kind::Equal);
}

std::string as_hyperqb_groups(const smv::Tree& tree, const smv::Node& node) {
  const auto operand = [&](smv::NodeId id) {
    return is_taken_apart(tree[id]) ? '(' + as_hyperqb_groups(tree, tree[id]) + ')'
                                    : tree[id].span.summary(kLongestShown);
  };
  const std::string rest = fmt::format("{} {}", node.text, operand(node.children.back()));
  return node.children.size() == 1 ? rest : operand(node.children[0]) + ' ' + rest;
}

/// Lists operands and operators from the left, and makes one operand of each equality.
void add_tokens(const smv::Tree& tree, const smv::Node& node, std::vector<std::string>& tokens) {
  const auto add_operand = [&](smv::NodeId id) {
    if (is_taken_apart(tree[id])) return add_tokens(tree, tree[id], tokens);
    const std::string text = tree[id].span.summary(kLongestShown);
    if (tokens.empty() || tokens.back() != "=") return tokens.push_back(text);
    tokens.pop_back();
    tokens.back() = fmt::format("({} = {})", tokens.back(), text);
  };
  if (node.children.size() == 2) add_operand(node.children[0]);
  tokens.emplace_back(node.text);
  add_operand(node.children.back());
}

}  // namespace

void refuse_ambiguous_equalities(const smv::Tree& tree) {
  std::vector<bool> is_ambiguous;
  std::optional<smv::NodeId> widest;
  for (const smv::Node& node : tree) {
    const auto makes_it_so = [&](smv::NodeId id) {
      return is_open_connective(tree[id]) || (is_ambiguous[id] && !tree[id].is_bracketed);
    };
    is_ambiguous.push_back(node.kind == smv::Kind::Equal &&
                           std::any_of(node.children.begin(), node.children.end(), makes_it_so));
    if (is_ambiguous.back() && (!widest || node.children[1] == *widest)) widest = is_ambiguous.size() - 1;
  }
  if (!widest) return;
  const smv::Node& node = tree[*widest];
  Error error(node.span,
              "with a capital Forall or Exists this is HyperQB's dialect, where '=' binds loosest; add brackets");
  if (node.span.text().size() > kLongestShown) throw Error(std::move(error));
  std::vector<std::string> tokens;
  add_tokens(tree, node, tokens);
  throw std::move(error)
      .with_note("HyperQB reads it as " + as_hyperqb_groups(tree, node))
      .with_note(fmt::format("with a small forall or exists it would be {}", fmt::join(tokens, " ")));
}

}  // namespace hypersafe::spec
