#include "gates/solver.hpp"

#include <cadical.hpp>

namespace hypersafe::gates {

class Solver::Backend final : CaDiCaL::Terminator {
 public:
  explicit Backend(const Budget& budget) : budget_(budget) {
    sat.set("quiet", 1);
    // On a large formula that keeps growing, these cost more than they save.
    sat.set("probe", 0);
    sat.set("vivify", 0);
    sat.connect_terminator(this);
  }

  CaDiCaL::Solver sat;
  std::optional<StopCause> stop;

 private:
  // No exception may pass through CaDiCaL.
  bool terminate() override {
    if (!stop) stop = stop_of([this] { budget_.check(); });
    return stop.has_value();
  }

  const Budget& budget_;
};

Solver::Solver(const Graph& graph, const Budget& budget)
    : graph_(graph), budget_(budget), backend_(std::make_unique<Backend>(budget)) {
  add_clause({known(kOne)});
}

Solver::~Solver() = default;

void Solver::add_clause(std::initializer_list<int> literals) {
  for (const int literal : literals) backend_->sat.add(literal);
  backend_->sat.add(0);
}

std::optional<std::array<Literal, 3>> Solver::multiplexer_at(Literal gate) const {
  const auto [a, b] = graph_.operands(gate);
  if ((a & b & 1) == 0 || !graph_.is_gate(a) || !graph_.is_gate(b)) return {};
  for (const std::size_t i : {0, 1}) {
    for (const std::size_t j : {0, 1}) {
      if (graph_.operands(a)[i] == (graph_.operands(b)[j] ^ 1))
        return std::array{graph_.operands(a)[i], graph_.operands(a)[1 - i], graph_.operands(b)[1 - j]};
    }
  }
  return {};
}

int Solver::encode(Literal root) {
  constexpr int kVariablesPerCheck = 4096;
  variables_.resize(graph_.signals());
  for (std::vector<Literal> pending{root}; !pending.empty();) {
    const Literal signal = pending.back() & ~Literal{1};
    const std::size_t waiting = pending.size();
    if (known(signal) != 0) {
      pending.pop_back();
      continue;
    }
    const auto [a, b] = graph_.operands(signal);
    const std::optional<std::array<Literal, 3>> multiplexer = multiplexer_at(signal);
    for (const Literal operand : multiplexer.value_or(std::array{a, b, b})) {
      if (known(operand) == 0) pending.push_back(operand);
    }
    if (pending.size() != waiting) continue;

    const int own = variables_[signal / 2] = ++last_variable_;
    if (own % kVariablesPerCheck == 0) budget_.check();
    if (multiplexer) {
      const int condition = known((*multiplexer)[0]);
      const int then = known((*multiplexer)[1]);
      const int otherwise = known((*multiplexer)[2]);
      add_clause({-condition, -then, -own});
      add_clause({-condition, then, own});
      add_clause({condition, -otherwise, -own});
      add_clause({condition, otherwise, own});
      if (then == -otherwise) continue;
      add_clause({-then, -otherwise, -own});
      add_clause({then, otherwise, own});
    } else if (graph_.is_gate(signal)) {
      add_clause({-own, known(a)});
      add_clause({-own, known(b)});
      add_clause({own, -known(a), -known(b)});
    }
  }
  return known(root);
}

void Solver::require(Literal literal) {
  if (literal != kOne) add_clause({encode(literal)});
}

Solver::Answer Solver::solve(Literal goal, std::optional<int> most_conflicts) {
  constexpr int kSatisfiable = 10;
  constexpr int kUnsatisfiable = 20;
  budget_.check();
  if (goal == kZero) return Answer::No;
  backend_->sat.assume(encode(goal));
  if (most_conflicts) backend_->sat.limit("conflicts", *most_conflicts);
  const int status = backend_->sat.solve();
  if (backend_->stop) throw Stopped(*backend_->stop);
  return status == kSatisfiable ? Answer::Yes : status == kUnsatisfiable ? Answer::No : Answer::Undecided;
}

std::optional<bool> Solver::value(Literal leaf) const {
  if (leaf / 2 >= variables_.size() || known(leaf) == 0) return {};
  return (backend_->sat.val(variables_[leaf / 2]) > 0) != ((leaf & 1) != 0);
}

Run Solver::run_of(std::span<const std::vector<Literal>> inputs) const {
  Run run{.positions = inputs.size()};
  for (const std::vector<Literal>& leaves : inputs) {
    for (const Literal leaf : leaves) run.bits += value(leaf).value_or(false) ? '1' : '0';
  }
  return run;
}

}  // namespace hypersafe::gates
