#include "explore/case_generator.hpp"

#include <numeric>

#include "base/collections.hpp"

namespace hypersafe::explore {
namespace {

/// Every case has registers of its own, so where there are many, each gets few states at a time.
constexpr std::size_t kManyCases = 128;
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
                             std::span<const Total> constraints, std::vector<Packing> outputs, const Agreed* agreed)
    : source_(source) {
  Clauses whole{{}, to_vector(constraints), std::move(outputs)};
  std::vector<ExprId> inputs;
  for (const Unknown& unknown : unknowns) {
    whole.assignments.push_back(unknown.assignment != nullptr ? std::optional(*unknown.assignment) : std::nullopt);
    if (unknown.is_input) inputs.push_back(unknown.leaf);
  }
  CaseSplit split;
  if (agreed != nullptr && !inputs.empty()) {
    split = split_inputs(exprs, std::move(whole), source, unknowns, *agreed);
  } else {
    add_cases(split, exprs, std::move(whole), source.exprs, std::move(inputs));
  }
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
  const std::size_t rows = runners_.size() < kManyCases ? Machine::kMostRows : kRowsPerCase;
  if (!runners_[of_case])
    runners_[of_case] = std::make_unique<Generator::Runner>(generator_.cases_[of_case], budget_, rows);
  return *runners_[of_case];
}

bool CaseGenerator::Runner::descend(std::uint32_t node, std::span<std::uint32_t> members, const Batch& batch) {
  if (members.empty()) return true;
  const CaseSplit::Node& at = generator_.nodes_[node];
  if (at.selector == kNoExpr) return run_case(at.halves[0], members, batch);
  if (at.is_input) return descend(at.halves[0], members, batch) && descend(at.halves[1], members, batch);
  const Value* const selected = &selected_[at.selector * Machine::kMostRows];
  const auto is_low = [&](std::uint32_t state) { return selected[state - first_selected_] <= at.pivot; };
  const auto high = std::partition(members.begin(), members.end(), is_low);
  return descend(at.halves[0], {members.begin(), high}, batch) && descend(at.halves[1], {high, members.end()}, batch);
}

bool CaseGenerator::Runner::run_case(std::size_t of_case, std::span<const std::uint32_t> members, const Batch& batch) {
  const std::size_t words = generator_.source_.words();
  gathered_.resize(members.size() * words);
  for (std::size_t word = 0; word < words; ++word) {
    for (std::size_t i = 0; i < members.size(); ++i)
      gathered_[i * words + word] = batch.states[members[i] * batch.stride + word];
  }
  bool goes_on = true;
  const auto renumber = [&](const Rows& rows) {
    std::array<std::uint32_t, Machine::kMostRows> sources;
    for (std::size_t row = 0; row < rows.count; ++row) sources[row] = members[rows.source[row]];
    return goes_on = batch.consume({rows.count, sources.data(), rows.columns});
  };
  gathered_statuses_.resize(members.size());
  runner_of(of_case).run(gathered_.data(), words, members.size(), gathered_statuses_.data(), std::ref(renumber),
                         batch.yield);
  for (std::size_t i = 0; i < members.size(); ++i)
    batch.statuses[members[i]] = std::max(batch.statuses[members[i]], gathered_statuses_[i]);
  return goes_on;
}

void CaseGenerator::Runner::run(const Word* states, std::size_t stride, std::size_t count, Status* statuses,
                                const RowConsumer& consume, Yield yield) {
  if (runners_.size() == 1) return runner_of(0).run(states, stride, count, statuses, consume, yield);
  std::fill_n(statuses, count, Status::DeadEnd);
  Machine& machine = selector_machine_.value();
  std::array<std::uint32_t, Machine::kMostRows> members;
  for (first_selected_ = 0; first_selected_ < count; first_selected_ += machine.capacity()) {
    const std::size_t rows = std::min(machine.capacity(), count - first_selected_);
    if (!generator_.selector_slots_.empty()) {
      machine.unpack(generator_.source_, generator_.source_slots_, rows, states + first_selected_ * stride, stride);
      machine.run(0, rows);
    }
    for (std::size_t i = 0; i < generator_.selector_slots_.size(); ++i)
      machine.read(generator_.selector_slots_[i], rows, &selected_[i * Machine::kMostRows]);
    std::iota(members.begin(), members.end(), first_selected_);
    if (!descend(generator_.nodes_.size() - 1, std::span(members).first(rows),
                 {states, stride, statuses, consume, yield}))
      return;
  }
}

}  // namespace hypersafe::explore
