#include "engines/explicit/state_set.hpp"

#include "base/collections.hpp"
#include "explore/explorer.hpp"
#include "gates/graph.hpp"

namespace hypersafe::engines {
namespace {

/// A decision diagram for distinct rows of '0' and '1', one character for each of the `bits`.
gates::Literal is_among(gates::Graph& graph, std::span<const gates::Literal> bits, std::vector<std::string> rows,
                        const Budget& budget) {
  std::sort(rows.begin(), rows.end());
  // From the last bit up, each entry stands for the rows that agree with its own on the bits that are left.
  struct Branch {
    const std::string* row;
    std::size_t bits_shared_with_last;
    gates::Literal rest;
  };
  std::vector<Branch> branches;
  for (const std::string& row : rows) {
    const std::string& last = branches.empty() ? row : *branches.back().row;
    const auto shared = std::mismatch(row.begin(), row.end(), last.begin()).first - row.begin();
    branches.push_back({&row, static_cast<std::size_t>(shared), gates::kOne});
  }
  for (std::size_t bit = bits.size(); bit-- > 0;) {
    budget.check();
    std::vector<Branch> joined;
    for (Branch branch : branches) {
      branch.rest = graph.both(bits[bit] ^ ((*branch.row)[bit] == '1' ? 0 : 1), branch.rest);
      if (!joined.empty() && branch.bits_shared_with_last == bit) {
        joined.back().rest = graph.either(joined.back().rest, branch.rest);
      } else {
        joined.push_back(branch);
      }
    }
    branches = std::move(joined);
  }
  return branches.empty() ? gates::kZero : branches[0].rest;
}

gates::Literal is_code_of(gates::Graph& graph, const Domain& domain, std::span<const gates::Literal> bits) {
  gates::Literal is_at_most = gates::kOne;
  for (std::size_t i = 0; i < bits.size(); ++i) {
    const bool may_be_set = (domain.last_code() >> i & 1) != 0;
    is_at_most = may_be_set ? graph.either(bits[i] ^ 1, is_at_most) : graph.both(bits[i] ^ 1, is_at_most);
  }
  return is_at_most;
}

}  // namespace

std::optional<gates::Invariant> reachable_states_of(const symbolic::ModelCircuit& circuit, std::size_t latches,
                                                    std::size_t most_states, Workspace& workspace,
                                                    std::optional<VarId> focus) {
  constexpr std::uint64_t kWorkPerRound = 100'000;
  Exprs& exprs = workspace.context.exprs;
  const Model& model = circuit.model();
  const TotalModel total(exprs, model);
  const std::vector<ExprId> seeds = focus ? std::vector{model.variables[*focus].now} : std::vector<ExprId>();
  const Slice slice(exprs, total, seeds, {.cone = focus.has_value()});
  explore::Explorer explorer(exprs, slice, {}, false, workspace.workers, workspace.budget);
  explorer.start();
  while (!explorer.is_complete()) {
    if (explorer.graph().size() > most_states) return {};
    explorer.run_ahead(explorer.work() + kWorkPerRound);
  }

  gates::Graph graph;
  gates::Image in_logic;
  const std::vector<gates::Literal> state = graph.leaves(latches);
  append(in_logic.by_signal, state);
  const auto code_of = [&](VarId id) {
    std::vector<gates::Literal> bits;
    for (unsigned i = 0; i < model.variables[id].domain.bits(); ++i)
      bits.push_back(state[circuit.wiring(id).latch + i] ^
                     static_cast<gates::Literal>(circuit.wiring(id).flipped >> i & 1));
    return bits;
  };
  const explore::Packing& packing = explorer.stepper().state();
  std::vector<gates::Literal> bits;
  std::vector<std::string> rows(explorer.graph().size());
  for (std::size_t field = 0; field < packing.size(); ++field) {
    const VarId id = exprs[packing.exprs[field]].variable();
    const Domain& domain = model.variables[id].domain;
    append(bits, code_of(id));
    for (explore::StateId row = 0; row < rows.size(); ++row) {
      const std::uint64_t code = domain.code(packing.value(field, explorer.packed_state(row)));
      for (unsigned i = 0; i < domain.bits(); ++i) rows[row] += (code >> i & 1) != 0 ? '1' : '0';
    }
  }
  std::vector<gates::Literal> lemmas{is_among(graph, bits, std::move(rows), workspace.budget)};
  // The search does not store the free variables.
  for (const VarId id : slice.with_role(Slice::Role::Input)) {
    if (!model.variables[id].is_input()) lemmas.push_back(is_code_of(graph, model.variables[id].domain, code_of(id)));
  }
  gates::Invariant invariant = gates::Invariant::of_all_states(latches);
  graph.export_to(invariant.logic, lemmas, in_logic);
  for (const gates::Literal lemma : lemmas) invariant.lemmas.push_back(in_logic(lemma));
  return invariant;
}

}  // namespace hypersafe::engines
