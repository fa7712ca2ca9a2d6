#include "formats/verilog/blocks/branching.hpp"

namespace hypersafe::verilog {
namespace {

/// A `case` is tried on each value of its selector if that has at most this many.
constexpr std::uint64_t kMostValuesTried = 4096;
/// From this many arms on, a `case` that names most values of its selector becomes a table.
constexpr std::size_t kFewestArmsOfTable = 16;

/// Whether some bit may be one that an inner branch has left as it was.
bool has_choice(const Graph& graph, Node node) {
  const Operation& own = graph[node];
  const auto is_choice = [&](Node part) { return has_choice(graph, part); };
  return own.op == WordOp::Select || ((own.op == WordOp::Slice || own.op == WordOp::Concatenate) &&
                                      std::any_of(own.operands.begin(), own.operands.end(), is_choice));
}

}  // namespace

Branching::Branching(Graph& graph, const Statement& statement, Node selector)
    : graph_(graph),
      statement_(statement),
      selector_(selector),
      any_matches_(graph.truth(false)),
      has_only_cubes_(selector != kNoNode && graph.width(selector) <= 64) {
  for (Width bit = 0; has_only_cubes_ && bit < graph.width(selector); ++bit)
    has_only_cubes_ = graph.digit({selector, bit}) != 'x' && graph.digit({selector, bit}) != 'z';
}

std::optional<Branching::Cube> Branching::cube_of(Node label) const {
  if (label == kNoNode || graph_.width(label) != graph_.width(selector_)) return {};
  Cube cube{.branch = branches_.size()};
  for (Width bit = 0; bit < graph_.width(label); ++bit) {
    const char digit = graph_.digit({label, bit});
    const bool is_wild = (digit == 'z' && statement_.wildcards != Statement::Wildcards::None) ||
                         (digit == 'x' && statement_.wildcards > Statement::Wildcards::Z);
    if (!is_wild && digit != '0' && digit != '1') return {};
    cube.mask |= std::uint64_t{!is_wild} << bit;
    cube.value |= std::uint64_t{digit == '1'} << bit;
  }
  return cube;
}

bool Branching::add(const Statement& body, Node matches, std::span<const Node> labels) {
  if (graph_.is_all(matches, false)) return true;
  for (const Node label : labels) {
    const std::optional<Cube> cube = has_only_cubes_ ? cube_of(label) : std::nullopt;
    has_only_cubes_ = cube.has_value();
    if (cube) cubes_.push_back(*cube);
  }
  const Node is_first = graph_.both(matches, graph_.invert(any_matches_));
  branches_.push_back({&body, matches, is_first, is_first, matches});
  any_matches_ = graph_.either(any_matches_, matches);
  return !graph_.is_all(any_matches_, true) || statement_.is_parallel;
}

bool Branching::are_labels_exclusive() const {
  if (!has_only_cubes_) return false;
  std::map<std::uint64_t, std::size_t> points;
  const std::uint64_t whole = low_mask(static_cast<unsigned>(graph_.width(selector_)));
  for (const Cube& cube : cubes_) {
    const auto meets = [&](const Cube& other) {
      return other.branch != cube.branch && ((cube.value ^ other.value) & cube.mask & other.mask) == 0;
    };
    if (cube.mask == whole ? points.emplace(cube.value, cube.branch).first->second != cube.branch
                           : std::any_of(cubes_.begin(), cubes_.end(), meets))
      return false;
  }
  return true;
}

void Branching::fill_table() {
  const Arc& values = graph_.values(selector_);
  const std::uint64_t whole = low_mask(values.width);
  if (values.extent >= kMostValuesTried) return;
  table_.assign(values.extent + 1, branches_.size());
  for (auto cube = cubes_.rbegin(); cube != cubes_.rend(); ++cube) {
    if (cube->mask == whole && values.contains(cube->value)) table_[(cube->value - values.low) & whole] = cube->branch;
    for (std::size_t row = 0; cube->mask != whole && row < table_.size(); ++row) {
      if (((values.low + row) & cube->mask) == cube->value) table_[row] = cube->branch;
    }
  }
}

void Branching::finish() {
  const bool is_exclusive = are_labels_exclusive();
  may_overlap_ = statement_.is_parallel && !is_exclusive && branches_.size() > 1;
  for (Branch& branch : branches_) {
    if (is_exclusive) branch.runs = branch.is_first = branch.matches;
    if (may_overlap_)
      branch.runs = graph_.either(branch.is_first, graph_.both(branch.matches, graph_.undefined(1, statement_.place)));
  }
  if (has_only_cubes_ && !branches_.empty()) fill_table();
  has_rest_ = !graph_.is_all(any_matches_, true) && (table_.empty() || contains(table_, branches_.size()));
  const Node none = graph_.invert(any_matches_);
  if (has_rest_) branches_.push_back({statement_.otherwise, graph_.truth(true), none, none, none});
}

// If no arm of a full `case` matches, a simulator keeps the old value, and synthesis may give any.
Node Branching::combine(std::span<const Outcome> outcomes, Node old) const {
  if (statement_.is_full && has_rest_ && statement_.otherwise == nullptr && outcomes.size() + 1 == branches_.size() &&
      graph_[old].op != WordOp::Unused)
    old = graph_.undefined(graph_.width(old), statement_.place);
  const Node first = first_match(outcomes, old);
  if (!may_overlap_) return first;
  const Node disagrees = disagreement(outcomes, old, first);
  return graph_.select(disagrees, graph_.undefined(graph_.width(old), statement_.place), first);
}

// A bit that keeps its old value must stay outside the table, since that is how a latch is found.
Node Branching::from_table(std::span<const Outcome> outcomes, Node old) const {
  std::vector<Node> by_branch(branches_.size(), old);
  for (const auto& [branch, value] : outcomes) by_branch[branch] = value;
  Node keeps_old = graph_.truth(false);
  for (std::size_t branch = 0; branch < branches_.size(); ++branch) {
    if (by_branch[branch] != old) continue;
    keeps_old = graph_.either(keeps_old, branches_[branch].is_first);
    by_branch[branch] = outcomes[0].value;
  }
  std::vector<Node> rows;
  rows.reserve(table_.size());
  for (const std::size_t branch : table_) rows.push_back(by_branch[branch]);
  const Node least = graph_.constant(graph_.values(selector_).low, graph_.width(selector_));
  const Node row = graph_.arithmetic(WordOp::Subtract, selector_, least);
  const Width width = graph_.width(old);
  return graph_.select(keeps_old, old, graph_.pick(graph_.concatenate(rows), row, width, width));
}

Node Branching::first_match(std::span<const Outcome> outcomes, Node old) const {
  const auto is_plain = [&](const Outcome& own) { return !has_choice(graph_, own.value); };
  if (outcomes.size() >= kFewestArmsOfTable && !table_.empty() && 2 * outcomes.size() >= table_.size() &&
      std::all_of(outcomes.begin(), outcomes.end(), is_plain))
    return from_table(outcomes, old);
  // Where every branch up to one assigns, that one needs no test of the earlier ones.
  const bool do_all_assign = outcomes.size() == branches_.size();
  Node value = do_all_assign ? outcomes.back().value : old;
  for (std::size_t index = outcomes.size() - (do_all_assign ? 1 : 0); index-- > 0;) {
    const Branch& branch = branches_[outcomes[index].branch];
    value =
        graph_.select(outcomes[index].branch == index ? branch.matches : branch.is_first, outcomes[index].value, value);
  }
  return value;
}

// Where arms overlap that are said not to, a simulator takes the first, and synthesis may take any.
Node Branching::disagreement(std::span<const Outcome> outcomes, Node old, Node first) const {
  const Width width = graph_.width(old);
  Node differs = graph_.zeros(width);
  Node keeps_old = graph_.truth(false);
  const auto add = [&](Node is_passed_over, Node value) {
    if (graph_[value].op == WordOp::Unused) return;
    const Node own = graph_.bitwise(WordOp::Xor, value, first);
    differs = graph_.either(differs, graph_.select(is_passed_over, own, graph_.zeros(width)));
  };
  auto outcome = outcomes.begin();
  for (std::size_t index = 0; index + (has_rest_ ? 1 : 0) < branches_.size(); ++index) {
    const Node is_passed_over = graph_.both(branches_[index].matches, graph_.invert(branches_[index].is_first));
    const bool assigns = outcome != outcomes.end() && outcome->branch == index;
    if (assigns) add(is_passed_over, (outcome++)->value);
    if (!assigns) keeps_old = graph_.either(keeps_old, is_passed_over);
  }
  add(keeps_old, old);
  return differs;
}

}  // namespace hypersafe::verilog
