#include "explore/case_generator.hpp"

#include "base/collections.hpp"

namespace hypersafe::explore {
namespace {

/// Every case has registers of its own, and gets few states at a time.
constexpr std::size_t kRowsPerCase = 64;

Plan plan_of(Exprs& exprs, std::span<const Unknown> of_whole, const Clauses& clauses) {
  std::vector<Unknown> unknowns = to_vector(of_whole);
  for (std::size_t i = 0; i < unknowns.size(); ++i) {
    if (const std::optional<TotalAssignment>& own = clauses.assignments[i]) unknowns[i].assignment = &*own;
  }
  return make_plan(exprs, unknowns, clauses.constraints);
}

}  // namespace

CaseGenerator::CaseGenerator(Exprs& exprs, const Packing& source, std::span<const Unknown> unknowns,
                             std::span<const Total> constraints, std::vector<Packing> outputs)
    : source_(source) {
  Clauses whole{{}, to_vector(constraints), std::move(outputs)};
  std::vector<ExprId> inputs;
  for (const Unknown& unknown : unknowns) {
    whole.assignments.push_back(unknown.assignment != nullptr ? std::optional(*unknown.assignment) : std::nullopt);
    if (unknown.is_input) inputs.push_back(unknown.leaf);
  }
  CaseSplit split = split_cases(exprs, std::move(whole), source.exprs, std::move(inputs));
  for (Clauses& clauses : split.cases) {
    Plan plan = plan_of(exprs, unknowns, clauses);
    cases_.emplace_back(exprs, source, std::move(plan), std::move(clauses.outputs));
    instructions_ = std::max(instructions_, cases_.back().instructions());
    is_total_ &= cases_.back().is_total();
  }
  if (cases_.size() == 1) return;

  std::vector<ExprId> selectors;
  nodes_ = std::move(split.nodes);
  for (CaseSplit::Node& node : nodes_) {
    if (node.selector == kNoExpr || node.is_input) continue;
    if (!contains(selectors, node.selector)) selectors.push_back(node.selector);
    node.selector = std::find(selectors.begin(), selectors.end(), node.selector) - selectors.begin();
  }
  selectors_.emplace(exprs, std::vector<Program::Section>{{source.exprs, selectors}});
  source_slots_ = slots_of(*selectors_, source.exprs);
  selector_slots_ = slots_of(*selectors_, selectors);
}

CaseGenerator::Runner::Runner(const CaseGenerator& generator, const Budget& budget)
    : generator_(generator),
      budget_(budget),
      runners_(generator.cases_.size()),
      selected_(generator.selector_slots_.size() * Machine::kMostRows) {
  if (generator.selectors_) selector_machine_.emplace(*generator.selectors_);
}

Generator::Runner& CaseGenerator::Runner::runner_of(std::size_t of_case) {
  const std::size_t rows = runners_.size() == 1 ? Machine::kMostRows : kRowsPerCase;
  if (!runners_[of_case])
    runners_[of_case] = std::make_unique<Generator::Runner>(generator_.cases_[of_case], budget_, rows);
  return *runners_[of_case];
}

void CaseGenerator::Runner::descend(std::uint32_t node, std::size_t row, std::uint32_t state) {
  const CaseSplit::Node& at = generator_.nodes_[node];
  if (at.selector == kNoExpr) return members_.push_back({at.halves[0], state});
  if (at.is_input) descend(at.halves[0], row, state);
  const bool is_low = !at.is_input && selected_[at.selector * Machine::kMostRows + row] <= at.pivot;
  descend(at.halves[is_low ? 0 : 1], row, state);
}

void CaseGenerator::Runner::find_members(const Word* states, std::size_t stride, std::size_t count) {
  Machine& machine = selector_machine_.value();
  members_.clear();
  for (std::size_t first = 0; first < count; first += machine.capacity()) {
    const std::size_t rows = std::min(machine.capacity(), count - first);
    machine.unpack(generator_.source_, generator_.source_slots_, rows, states + first * stride, stride);
    machine.run(0, rows);
    for (std::size_t i = 0; i < generator_.selector_slots_.size(); ++i)
      machine.read(generator_.selector_slots_[i], rows, &selected_[i * Machine::kMostRows]);
    for (std::size_t row = 0; row < rows; ++row) descend(generator_.nodes_.size() - 1, row, first + row);
  }
  std::sort(members_.begin(), members_.end());
}

void CaseGenerator::Runner::run(const Word* states, std::size_t stride, std::size_t count, Status* statuses,
                                const RowConsumer& consume, Yield yield) {
  if (runners_.size() == 1) return runner_of(0).run(states, stride, count, statuses, consume, yield);
  find_members(states, stride, count);
  std::fill_n(statuses, count, Status::DeadEnd);
  const std::size_t words = generator_.source_.words();
  bool goes_on = true;
  for (std::size_t first = 0, end = 0; first < members_.size() && goes_on; first = end) {
    gathered_.clear();
    for (; end < members_.size() && members_[end].of_case == members_[first].of_case; ++end)
      append(gathered_, std::span(states + members_[end].state * stride, words));
    const std::span<const Member> members(&members_[first], end - first);
    const auto renumber = [&](const Rows& rows) {
      std::array<std::uint32_t, Machine::kMostRows> sources;
      for (std::size_t row = 0; row < rows.count; ++row) sources[row] = members[rows.source[row]].state;
      return goes_on = consume({rows.count, sources.data(), rows.columns});
    };
    gathered_statuses_.resize(members.size());
    runner_of(members[0].of_case)
        .run(gathered_.data(), words, members.size(), gathered_statuses_.data(), renumber, yield);
    for (std::size_t i = 0; i < members.size(); ++i)
      statuses[members[i].state] = std::max(statuses[members[i].state], gathered_statuses_[i]);
  }
}

}  // namespace hypersafe::explore
