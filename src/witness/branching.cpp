#include "witness/branching.hpp"

#include "base/collections.hpp"
#include "witness/truth.hpp"

namespace hypersafe::witness {
namespace {

using Claims = std::vector<Claim>;

class PathReader {
 public:
  PathReader(const Formula& formula, const Witness& path, std::vector<std::vector<bool>> truths)
      : formula_(formula), path_(path), truths_(std::move(truths)), is_branching_(branching_nodes(formula)) {}

  /// False if the engine's values differ.
  bool evaluate_conditions(const Context& context) {
    Evaluator evaluator(context);
    for (std::size_t position = 0; position < path_.length(); ++position) {
      evaluator.look_at(path_.frames(position));
      std::vector<Kleene> values;
      for (const Formula::Node& node : formula_.nodes) {
        const Kleene given = kleene(static_cast<bool>(truths_[position][values.size()]));
        const bool is_checked = is_branching_[values.size()];
        for (const std::uint32_t operand : node.operands) {
          if (is_checked && values[operand] != kleene(static_cast<bool>(truths_[position][operand]))) return false;
        }
        const Kleene value = node.connective == Connective::Atom ? kleene(evaluator(node.atom))
                             : node.paths != Paths::Linear
                                 ? given
                                 : combine(node, [&](std::uint32_t id) { return values[id]; });
        values.push_back(value);
      }
    }
    return true;
  }

  bool is(std::uint32_t id, bool truth, std::size_t position) const { return truths_[position][id] == truth; }

  /// The number of positions that the claims speak of, and one more for a loop.
  std::size_t reach_of(const Claims& claims) const {
    std::size_t reach = 0;
    for (const Claim& claim : claims) reach = std::max(reach, claim.last.value_or(path_.length()) + 1);
    return reach;
  }

  Claims read(std::uint32_t id, bool truth, std::size_t position) const {
    const Formula::Node& node = formula_.nodes[id];
    Claims plain{{id, truth, position, position}};
    if (!is_branching_[id]) return plain;
    if (node.paths != Paths::Linear) {
      const PathForm form = path_form_of(node);
      return form.truth == truth ? read_path(form, position).value_or(plain) : plain;
    }
    const bool one_suffices = node.connective == Connective::And ? !truth : node.connective != Connective::Iff && truth;
    std::vector<Claims> parts;
    for (const auto& [operand, own_truth] : reasons_for(node, truth)) {
      if (is(operand, own_truth, position)) parts.push_back(read(operand, own_truth, position));
    }
    return joined(std::move(parts), one_suffices);
  }

 private:
  /// The part that goes furthest comes last.
  Claims joined(std::vector<Claims> parts, bool one_suffices) const {
    std::reverse(parts.begin(), parts.end());
    std::stable_sort(parts.begin(), parts.end(),
                     [&](const Claims& a, const Claims& b) { return reach_of(a) < reach_of(b); });
    Claims all;
    for (const Claims& part : std::span(parts).last(one_suffices ? 1 : parts.size())) append(all, part);
    return all;
  }

  std::optional<Claims> read_path(const PathForm& form, std::size_t start) const {
    const std::uint64_t first = start + (form.window ? static_cast<std::uint64_t>(form.window->low) : 0);
    for (std::size_t position = start; position < path_.length(); ++position) {
      const bool left = form.left ? is(*form.left, form.truth, position) : form.is_until;
      const bool right = position >= first && is(form.right, form.truth, position);
      const bool is_last = form.window && position - start == static_cast<std::uint64_t>(form.window->high);
      if (form.is_until ? !right && (!left || is_last) : !right && position >= first) return {};
      if (form.is_until ? !right : !left && !is_last) continue;

      Claims claims;
      std::vector<Claims> at_end;
      if (form.is_until && form.left && position != start)
        claims.push_back({*form.left, form.truth, start, position - 1});
      if (!form.is_until && position > first)
        claims.push_back({form.right, form.truth, static_cast<std::size_t>(first), position - 1});
      if (right) at_end.push_back(read(form.right, form.truth, position));
      if (!form.is_until && left) at_end.push_back(read(form.left.value(), form.truth, position));
      for (const Claim& claim : joined(std::move(at_end), false)) {
        const bool goes_on = !claims.empty() && claims.back().node == claim.node && claim.last == position;
        if (goes_on) claims.back().last = position;
        if (!goes_on) claims.push_back(claim);
      }
      return claims;
    }
    if (form.is_until || form.window || !path_.loop || *path_.loop < start) return {};
    return Claims{{form.right, form.truth, start, {}}};
  }

  const Formula& formula_;
  const Witness& path_;
  std::vector<std::vector<bool>> truths_;
  std::vector<bool> is_branching_;
};

}  // namespace

PathForm path_form_of(const Formula::Node& node) {
  const bool is_some = node.paths == Paths::Some;
  const bool is_next = node.connective == Connective::Next;
  return {.truth = is_some,
          .is_until = is_next || (node.connective == Connective::Always) != is_some,
          .left = node.operands.size() == 2 ? std::optional(node.operands[0]) : std::nullopt,
          .right = node.operands.back(),
          .window = is_next ? Interval{1, 1} : node.window};
}

std::vector<bool> branching_nodes(const Formula& formula) {
  std::vector<bool> marked;
  for (const Formula::Node& node : formula.nodes) {
    const auto is_marked = [&](std::uint32_t operand) -> bool { return marked[operand]; };
    marked.push_back(node.paths != Paths::Linear || std::any_of(node.operands.begin(), node.operands.end(), is_marked));
  }
  return marked;
}

std::vector<std::pair<std::uint32_t, bool>> reasons_for(const Formula::Node& node, bool truth) {
  std::vector<std::pair<std::uint32_t, bool>> reasons;
  for (std::size_t i = node.operands.size(); i-- > 0;) {
    const bool is_negated = node.connective == Connective::Not || (node.connective == Connective::Implies && i == 0);
    reasons.emplace_back(node.operands[i], truth != is_negated);
    if (node.connective == Connective::Iff) reasons.emplace_back(node.operands[i], !truth);
  }
  return reasons;
}

std::optional<std::vector<Claim>> claims_along(const Context& context, const Formula& formula, bool truth,
                                               const Witness& path, std::vector<std::vector<bool>> truths) {
  PathReader reader(formula, path, std::move(truths));
  if (!reader.evaluate_conditions(context) || !reader.is(formula.root(), truth, 0)) return {};
  Claims claims = reader.read(formula.root(), truth, 0);
  if (reader.reach_of(claims) != path.length() + (path.loop ? 1 : 0)) return {};
  return claims;
}

}  // namespace hypersafe::witness
