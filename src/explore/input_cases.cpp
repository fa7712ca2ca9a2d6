#include "explore/input_cases.hpp"

#include <set>

#include "base/collections.hpp"

namespace hypersafe::explore {
namespace {

/// Storing the result of a row costs as much as so many operations on it.
constexpr double kOperationsPerRow = 100;
/// A split must bring the cost of a state down to this part.
constexpr double kLargestRest = 0.8;
constexpr double kFewestRows = 8;
constexpr std::uint64_t kMostValuesOfInput = 64;
constexpr std::uint64_t kMostValuesOfState = 8;
constexpr std::size_t kStateSelectorsTried = 3;
constexpr std::size_t kMostCases = 512;
/// Rebuilding so many nodes takes about a hundredth of a second.
constexpr double kMostRebuiltNodes = 2e5;

class InputSplitter {
 public:
  InputSplitter(Exprs& exprs, const Packing& source, std::span<const Unknown> unknowns, const Agreed& agreed)
      : exprs_(exprs), source_(source), unknowns_(unknowns), agreed_(agreed) {
    for (std::size_t index = 0; index < unknowns.size(); ++index) {
      if (unknowns[index].is_input) inputs_.push_back(index);
    }
  }

  CaseSplit split(Clauses clauses) {
    for (std::size_t output = 0; output < clauses.outputs.size(); ++output) {
      for (std::size_t field = 0; field < clauses.outputs[output].size(); ++field) {
        if (is_agreed(clauses.outputs[output].exprs[field])) echoes_.emplace_back(output, field);
      }
    }
    Part whole = measured(std::move(clauses));
    // The search for cases costs no more than stepping a few hundred states without them would.
    if (const double rows = rows_of(whole, Stage::Own); rows >= kFewestRows)
      work_left_ = std::min(kMostRebuiltNodes, 4 * rows * static_cast<double>(whole.nodes.size()));
    add_by_state(std::move(whole), agreed_.inputs.empty() ? Stage::Own : Stage::Agreed);
    return std::move(split_);
  }

 private:
  /// The first stage must give the same cases in all copies, so it knows only what they agree on.
  enum class Stage { Agreed, Own };
  using Behaviour = std::vector<ExprId>;

  struct Part {
    Clauses clauses;
    /// These are the roots and all their nodes, both without the echoes.
    Behaviour behaviour;
    std::vector<ExprId> nodes;

    bool reads(ExprId leaf) const { return std::binary_search(nodes.begin(), nodes.end(), leaf); }
  };

  bool is_agreed(ExprId leaf) const { return std::binary_search(agreed_.inputs.begin(), agreed_.inputs.end(), leaf); }
  bool belongs_to(Stage stage, std::size_t input) const {
    return is_agreed(unknowns_[input].leaf) == (stage == Stage::Agreed);
  }
  void fix(Clauses& clauses, std::size_t input, Value value) {
    clauses.assignments[input] = TotalAssignment{{Choice::of(exprs_.constant(value))}};
  }

  std::vector<ExprId*> places_of_behaviour(Clauses& clauses) const {
    std::set<const ExprId*> others;
    for (const auto& [output, field] : echoes_) others.insert(&clauses.outputs[output].exprs[field]);
    std::vector<std::optional<TotalAssignment>> fixed;
    for (const std::size_t input : inputs_) fixed.push_back(std::exchange(clauses.assignments[input], {}));
    std::vector<ExprId*> places = clauses.places();
    for (std::size_t i = 0; i < inputs_.size(); ++i) clauses.assignments[inputs_[i]] = std::move(fixed[i]);
    if (!others.empty()) std::erase_if(places, [&](const ExprId* place) { return others.contains(place); });
    return places;
  }

  Part measured(Clauses clauses) const {
    Part part{std::move(clauses)};
    for (const ExprId* place : places_of_behaviour(part.clauses)) part.behaviour.push_back(*place);
    part.nodes = exprs_.below(part.behaviour);
    std::sort(part.nodes.begin(), part.nodes.end());
    return part;
  }

  Part with_value(const Part& part, ExprId leaf, Value value) {
    work_left_ -= static_cast<double>(part.nodes.size());
    Clauses clauses = part.clauses;
    const ExprId constant = exprs_.constant(value);
    exprs_.substitute_in(places_of_behaviour(clauses), [&](ExprId id) { return id == leaf ? constant : kNoExpr; });
    return measured(std::move(clauses));
  }

  /// Once the first stage is over, an agreed input that is still open is listed even where nothing reads it.
  double rows_of(const Part& part, Stage stage) const {
    double rows = 1;
    for (const std::size_t input : inputs_) {
      const Unknown& own = unknowns_[input];
      if (!part.clauses.assignments[input] && (part.reads(own.leaf) || (stage == Stage::Own && is_agreed(own.leaf))))
        rows *= static_cast<double>(own.domain->last_code()) + 1;
    }
    return rows;
  }

  double cost_of(const Part& part, Stage stage) const {
    return rows_of(part, stage) * (kOperationsPerRow + static_cast<double>(part.nodes.size()));
  }

  bool may_try(const Part& part, const Domain& domain, std::uint64_t most_values) const {
    return domain.last_code() != 0 && domain.last_code() < most_values &&
           split_.cases.size() + open_cases_ + domain.last_code() < kMostCases &&
           static_cast<double>((domain.last_code() + 1) * part.nodes.size()) <= work_left_;
  }

  /// Gives the fields of the state whose tests have the most readers.
  std::vector<std::size_t> state_selectors(const Part& part, Stage stage) const {
    std::unordered_map<ExprId, std::size_t> readers;
    for (const ExprId id : part.nodes) {
      const Expr node = exprs_[id];
      for (const ExprId operand : node.operands()) {
        const Expr test = exprs_[operand];
        if (test.is_boolean()) ++readers[operand];
        for (const ExprId compared : test.op == Op::Equal ? test.operands() : std::span<const ExprId>())
          ++readers[compared];
      }
    }
    std::vector<std::size_t> fields;
    for (std::size_t field = 0; field < source_.size(); ++field) {
      const ExprId leaf = source_.exprs[field];
      const bool is_known = stage == Stage::Own || std::binary_search(agreed_.state.begin(), agreed_.state.end(), leaf);
      if (is_known && readers.contains(leaf) && may_try(part, source_.domains[field], kMostValuesOfState))
        fields.push_back(field);
    }
    std::stable_sort(fields.begin(), fields.end(),
                     [&](auto a, auto b) { return readers[source_.exprs[a]] > readers[source_.exprs[b]]; });
    fields.resize(std::min(fields.size(), kStateSelectorsTried));
    return fields;
  }

  bool is_open_action(const Part& part, Stage stage, std::size_t input) const {
    return unknowns_[input].action == unknowns_[input].leaf && !part.clauses.assignments[input] &&
           belongs_to(stage, input);
  }

  /// Gives the part in which this action is taken. Without one, none of those is taken that the stage has open.
  Part with_action(const Part& part, Stage stage, ExprId action) {
    std::set<ExprId> ruled_out;
    for (const std::size_t input : inputs_) {
      if (action != kNoExpr || is_open_action(part, stage, input)) ruled_out.insert(unknowns_[input].action);
    }
    ruled_out.erase(kNoExpr);
    ruled_out.erase(action);
    Clauses clauses = part.clauses;
    std::unordered_map<ExprId, ExprId> values;
    for (const std::size_t input : inputs_) {
      const Unknown& own = unknowns_[input];
      if (clauses.assignments[input] || (own.leaf != action && !ruled_out.contains(own.action))) continue;
      const Value value = own.leaf == action ? 1 : own.domain->plainest();
      fix(clauses, input, value);
      values[own.leaf] = exprs_.constant(value);
    }
    exprs_.substitute_in(places_of_behaviour(clauses),
                         [&](ExprId id) { return values.contains(id) ? values[id] : kNoExpr; });
    return measured(std::move(clauses));
  }

  /// Each action is a case, in which its guard is tested before its other arguments are tried.
  std::uint32_t add_by_action(const Part& part, Stage stage) {
    std::vector<ExprId> actions;
    for (const std::size_t input : inputs_) {
      if (is_open_action(part, stage, input)) actions.push_back(unknowns_[input].leaf);
    }
    actions.push_back(kNoExpr);
    const auto is_broken = [](const Total& constraint) {
      return constraint.value == kFalse && constraint.fault == kFalse;
    };
    std::optional<std::uint32_t> all;
    for (const ExprId action : actions) {
      Part own = with_action(part, stage, action);
      const std::vector<Total>& constraints = own.clauses.constraints;
      if ((all || action != kNoExpr) && std::any_of(constraints.begin(), constraints.end(), is_broken)) continue;
      const std::uint32_t node = add_by_state(std::move(own), stage);
      all = all ? split_.add({kTrue, 0, true, {*all, node}}) : node;
    }
    return all.value();
  }

  /// Gives the number of its node.
  std::uint32_t add_by_state(Part part, Stage stage) {
    if (std::any_of(inputs_.begin(), inputs_.end(),
                    [&](std::size_t input) { return is_open_action(part, stage, input); }))
      return add_by_action(part, stage);
    double least = kLargestRest * cost_of(part, stage);
    std::size_t selector = 0;
    std::vector<Part> best;
    for (const std::size_t field :
         rows_of(part, stage) < kFewestRows ? std::vector<std::size_t>() : state_selectors(part, stage)) {
      const Domain& domain = source_.domains[field];
      std::vector<Part> parts;
      double cost = 0;
      for (std::uint64_t code = 0; code <= domain.last_code(); ++code) {
        parts.push_back(with_value(part, source_.exprs[field], domain.value(code)));
        cost += cost_of(parts.back(), stage) / static_cast<double>(domain.last_code() + 1);
      }
      if (cost < least) std::tie(least, selector, best) = std::tuple(cost, field, std::move(parts));
    }
    if (best.empty()) return add_by_inputs(std::move(part), stage);
    open_cases_ += best.size();
    std::vector<std::uint32_t> nodes;
    for (Part& own : best) {
      --open_cases_;
      nodes.push_back(add_by_state(std::move(own), stage));
    }
    for (; nodes.size() > 1; nodes.pop_back()) {
      const std::size_t low = nodes.size() - 2;
      nodes[low] = split_.add(
          {source_.exprs[selector], source_.domains[selector].value(low), false, {nodes[low], nodes[low + 1]}});
    }
    return nodes[0];
  }

  std::uint32_t add_by_inputs(Part part, Stage stage) {
    std::set<Behaviour> seen;
    std::vector<Part> parts;
    ++open_cases_;
    collect_cases(std::move(part), stage, seen, parts);
    std::vector<ExprId> leaves;
    for (const std::size_t input : inputs_) leaves.push_back(unknowns_[input].leaf);
    std::optional<std::uint32_t> all;
    for (Part& own : parts) {
      --open_cases_;
      const std::uint32_t node = stage == Stage::Agreed
                                     ? add_by_state(std::move(own), Stage::Own)
                                     : add_cases(split_, exprs_, std::move(own.clauses), source_.exprs, leaves);
      all = all ? split_.add({kTrue, 0, true, {*all, node}}) : node;
    }
    return all.value();
  }

  /// Appends the cases of a part that do not behave as one that has been seen.
  void collect_cases(Part part, Stage stage, std::set<Behaviour>& seen, std::vector<Part>& cases) {
    if (!seen.insert(part.behaviour).second) return void(--open_cases_);
    for (const std::size_t input : inputs_) {
      if (belongs_to(stage, input) && !part.clauses.assignments[input] && !part.reads(unknowns_[input].leaf))
        fix(part.clauses, input, unknowns_[input].domain->plainest());
    }
    double least = kLargestRest * cost_of(part, stage);
    std::vector<Part> best;
    for (const std::size_t input : inputs_) {
      const Domain& domain = *unknowns_[input].domain;
      if (!belongs_to(stage, input) || part.clauses.assignments[input] || !may_try(part, domain, kMostValuesOfInput))
        continue;
      std::vector<Part> parts;
      double cost = 0;
      for (std::uint64_t code = 0; code <= domain.last_code() && cost < least; ++code) {
        Part own = with_value(part, unknowns_[input].leaf, domain.value(code));
        const auto is_alike = [&](const Part& other) { return other.behaviour == own.behaviour; };
        if (seen.contains(own.behaviour) || std::any_of(parts.begin(), parts.end(), is_alike)) continue;
        fix(own.clauses, input, domain.value(code));
        cost += cost_of(own, stage);
        parts.push_back(std::move(own));
      }
      if (cost >= least) continue;
      if (parts.empty()) return void(--open_cases_);
      std::tie(least, best) = std::pair(cost, std::move(parts));
    }
    if (best.empty()) return cases.push_back(std::move(part));
    open_cases_ += best.size() - 1;
    for (Part& own : best) collect_cases(std::move(own), stage, seen, cases);
  }

  Exprs& exprs_;
  const Packing& source_;
  std::span<const Unknown> unknowns_;
  const Agreed& agreed_;
  /// These are the indices of the unknowns that are inputs.
  std::vector<std::size_t> inputs_;
  /// These fields of the outputs only repeat an agreed input. Another that does so in one case is still behaviour.
  std::vector<std::pair<std::size_t, std::size_t>> echoes_;
  double work_left_ = 0;
  /// So many parts will still become a case each, at least.
  std::size_t open_cases_ = 0;
  CaseSplit split_;
};

}  // namespace

CaseSplit split_inputs(Exprs& exprs, Clauses whole, const Packing& source, std::span<const Unknown> unknowns,
                       const Agreed& agreed) {
  return InputSplitter(exprs, source, unknowns, agreed).split(std::move(whole));
}

}  // namespace hypersafe::explore
