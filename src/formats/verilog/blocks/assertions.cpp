// The part of Interpreter that notes assertions and assumptions.
#include "formats/verilog/blocks/interpreter.hpp"

namespace hypersafe::verilog {

void Interpreter::check(const Statement& statement) {
  // The actions of an immediate check are ordinary branches.
  const Node holds = statement.expression != nullptr ? truth_of(*statement.expression) : kNoNode;
  const Node passes =
      holds != kNoNode
          ? holds
          : graph_.unsupported(1, {statement.place, "hypersafe cannot read an action of a property that assigns"});
  const Claim* const claim = statement.claim ? &*statement.claim : nullptr;
  const bool is_wanted = claim != nullptr && (claim->is_assumption || surroundings_.reads_assertions);
  const std::size_t first = checks.size();
  if (is_wanted)
    checks.push_back({claim, claim->label.empty() ? "" : frames_.back().instance->path + claim->label, statement.place,
                      path_, holds});
  branch(
      passes, [&] { run(*statement.parts[0]); }, [&] { run(*statement.parts[1]); });
  if (!is_wanted) return;
  if (process_ != nullptr && process_->kind == Process::Kind::Initial)
    checks[first].is_enabled = graph_.both(path_, netlist_.first_step());
  if (!claim->is_concurrent) return;
  if (claim->condition == nullptr || process_ == nullptr)
    throw Error(statement.place.span(), "hypersafe reads only properties that are a condition, or s_eventually of one");

  const std::vector<Event>& clock = !claim->clock.empty() || !edges_.empty() ? claim->clock : process_->default_clock;
  const auto [edges, is_sampled] = edges_of(clock, statement.place);
  const Edges outer = std::exchange(edges_, edges.empty() ? edges_ : edges);
  // A property reads each signal as it was before the block.
  std::map<SignalId, Written> assigned = std::exchange(written_, {});
  for (const auto& [id, own] : assigned) {
    if (netlist_.signals[id].is_loop_counter) written_[id] = own;
  }
  const Expression* const disabled = claim->disabled != nullptr ? claim->disabled : process_->default_disabled;
  const Node is_disabled = disabled != nullptr ? truth_of(*disabled) : graph_.truth(false);
  const Node is_met = graph_.both(is_sampled, truth_of(*claim->condition));
  written_ = std::move(assigned);
  edges_ = outer;

  Check& own = checks[first];
  own.edges = edges;
  own.is_enabled = graph_.both(own.is_enabled, is_sampled);
  own.is_met = graph_.either(is_met, is_disabled);
}

void Interpreter::hand_over_checks() {
  append(netlist_.checks, std::exchange(checks, {}));
  for (auto& [id, update] : std::exchange(pasts, {})) netlist_.signals[id].updates.push_back(std::move(update));
}

}  // namespace hypersafe::verilog
