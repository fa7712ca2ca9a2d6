#include "formats/verilog/assignment_sites.hpp"

#include "formats/verilog/source_text.hpp"

namespace hypersafe::verilog {

void AssignmentSites::add(const Cell& flip_flop, ExprId reset) {
  const Wire* const wire = netlist_.nets[flip_flop["Q"][0]].wire;
  const auto [block, is_new] = blocks_.try_emplace(flip_flop.place());
  if (is_new) block->second = always_block_at(builder_.places, builder_.places.span_of(flip_flop.place()));
  const std::optional<Statement>& body = block->second;
  if (wire == nullptr || !wire->is_named || !body) return;
  name_ = wire->name;
  identifier_ = identifier_of(wire->local_name);
  reset_ = reset;
  follow(*body, {kTrue, flip_flop["D"][0]});
}

const Driver* AssignmentSites::multiplexer_of(const Statement& choice, Bit bit) {
  const Driver* const driver = netlist_.sole_cell_of(netlist_.source_of(bit));
  // The place of one that comes from `?:` has a single part.
  if (driver == nullptr || !logic_.has_selects(*driver->cell) || driver->cell->place().find('|') == std::string::npos)
    return nullptr;
  const Span line = builder_.places.span_of(driver->cell->place());
  return line.file == choice.span.file && line.begin <= choice.span.begin && choice.span.begin < line.end ? driver
                                                                                                          : nullptr;
}

std::vector<AssignmentSites::Flow> AssignmentSites::branches_of(const Statement& choice, Flow flow) {
  const bool is_if = choice.kind == Statement::Kind::If;
  if (const ExprId reset = std::exchange(reset_, kNoExpr); reset != kNoExpr && is_if)
    return {{exprs_.both(flow.when, reset), kUndefined}, {exprs_.both(flow.when, exprs_.negate(reset)), flow.bit}};
  // An arm has a select only if it gives something else than the default.
  std::vector<std::size_t> selected;
  for (std::size_t arm = 0; arm + 1 < choice.parts.size(); ++arm) {
    if (choice.parts[arm].assigns(identifier_) || choice.parts.back().assigns(identifier_)) selected.push_back(arm);
  }
  std::vector<Flow> flows(choice.parts.size(), {kFalse, kUndefined});
  for (std::size_t next = 0; next < selected.size();) {
    const Driver* const driver = multiplexer_of(choice, flow.bit);
    const std::vector<Logic::Arm> arms =
        driver != nullptr ? logic_.arms_of(*driver->cell, driver->index) : std::vector<Logic::Arm>();
    if (arms.empty() || next + arms.size() - 1 > selected.size()) return {};
    for (std::size_t arm = arms.size(); --arm > 0; ++next) {
      flows[selected[next]] = {exprs_.both(flow.when, arms[arm].select), arms[arm].data};
      flow.when = exprs_.both(flow.when, exprs_.negate(arms[arm].select));
    }
    flow.bit = arms[0].data;
  }
  flows.back() = flow;
  return flows;
}

AssignmentSites::Flow AssignmentSites::follow(const Statement& statement, Flow flow) {
  if (flow.when == kFalse || !statement.assigns(identifier_)) return flow;
  if (statement.kind == Statement::Kind::Block) {
    for (auto part = statement.parts.rbegin(); part != statement.parts.rend(); ++part) flow = follow(*part, flow);
    return flow;
  }
  const std::vector<Flow> branches =
      statement.kind == Statement::Kind::Other ? std::vector<Flow>() : branches_of(statement, flow);
  if (branches.empty())
    builder_.model.statements.push_back({.owner = name_, .span = statement.span, .taken = flow.when});
  Flow earlier{kFalse, kUndefined};
  for (std::size_t part = 0; part < branches.size(); ++part) {
    const Flow own = follow(statement.parts[part], branches[part]);
    if (own.when != kFalse) earlier = {exprs_.either(earlier.when, own.when), own.bit};
  }
  return earlier;
}

}  // namespace hypersafe::verilog
