#include "gates/recheck.hpp"

#include <cadical.hpp>
#include <unordered_map>

// This file reads the fields of a circuit and of an invariant, and calls none of the code that finds proofs.
namespace hypersafe::gates {
namespace {

/// Formulas as CaDiCaL's literals. Equal conjunctions get one variable, or the solver would have to find out that two
/// copies of a multiplier agree.
class Formulas final : CaDiCaL::Terminator {
 public:
  static constexpr int kTrue = 1;

  explicit Formulas(const Budget& budget) : budget_(budget) {
    sat_.set("quiet", 1);
    sat_.connect_terminator(this);
    add_clause({kTrue});
  }

  int any() {
    if (operands_.size() % kVariablesPerCheck == 0) budget_.check();
    operands_.push_back({0, 0});
    return static_cast<int>(operands_.size()) - 1;
  }

  int both(int a, int b) {
    if (a == kTrue || a == b) return b;
    if (b == kTrue) return a;
    if (a == -kTrue || b == -kTrue || a == -b) return -kTrue;
    if (a > b) std::swap(a, b);
    int& known = conjunctions_[std::uint64_t{static_cast<unsigned>(a)} << 32 | static_cast<unsigned>(b)];
    if (known != 0) return known;
    known = any();
    operands_.back() = {a, b};
    return known;
  }

  int differ(int a, int b) { return both(-both(a, b), -both(-a, -b)); }

  void require(int formula) { add_clause({define(formula)}); }

  bool is_possible(int formula) {
    constexpr int kUnsatisfiable = 20;
    if (formula == -kTrue) return false;
    sat_.assume(define(formula));
    const int status = sat_.solve();
    if (stop_) throw Stopped(*stop_);
    return status != kUnsatisfiable;
  }

 private:
  static constexpr std::size_t kVariablesPerCheck = 4096;

  bool terminate() override {
    if (!stop_) stop_ = stop_of([this] { budget_.check(); });
    return stop_.has_value();
  }

  void add_clause(std::initializer_list<int> literals) {
    for (const int literal : literals) sat_.add(literal);
    sat_.add(0);
  }

  /// Gives the solver the clauses of the conjunctions below the formula that it does not have yet.
  int define(int formula) {
    budget_.check();
    for (std::vector<int> pending{formula}; !pending.empty();) {
      const int own = std::abs(pending.back());
      pending.pop_back();
      const auto [a, b] = std::exchange(operands_[own], {0, 0});
      if (a == 0) continue;
      add_clause({-own, a});
      add_clause({-own, b});
      add_clause({own, -a, -b});
      pending.insert(pending.end(), {a, b});
    }
    return formula;
  }

  const Budget& budget_;
  CaDiCaL::Solver sat_;
  std::optional<StopCause> stop_;
  std::vector<std::array<int, 2>> operands_{{0, 0}, {0, 0}};
  std::unordered_map<std::uint64_t, int> conjunctions_;
};

/// The formulas for the signals of a graph, from those for its inputs and latches.
class Signals {
 public:
  Signals(Formulas& formulas, const Aig& graph, const std::vector<int>& leaves) {
    by_signal_.insert(by_signal_.end(), leaves.begin(), leaves.end());
    for (const auto& [a, b] : graph.gates) by_signal_.push_back(formulas.both((*this)(a), (*this)(b)));
  }

  int operator()(Literal literal) const { return by_signal_.at(literal / 2) * (literal % 2 == 0 ? 1 : -1); }

 private:
  std::vector<int> by_signal_{-Formulas::kTrue};
};

/// The three parts of an invariant's set.
enum class Part { Start, Failed, Started };

std::vector<int> any_state_in(Part part, const Invariant& invariant, Formulas& formulas) {
  std::vector<int> state;
  for (std::size_t i = 0; i < invariant.merges.size(); ++i) {
    const std::size_t source = invariant.merges[i] / 2;
    if (part == Part::Start) {
      state.push_back(-Formulas::kTrue);
    } else if (i == kFailedLatch) {
      state.push_back(part == Part::Failed ? Formulas::kTrue : -Formulas::kTrue);
    } else if (part == Part::Started && i == kStartedLatch) {
      state.push_back(Formulas::kTrue);
    } else if (part == Part::Started && source <= i) {
      state.push_back((source == 0 ? -Formulas::kTrue : state[source - 1]) * (invariant.merges[i] % 2 == 0 ? 1 : -1));
    } else {
      state.push_back(formulas.any());
    }
  }
  if (part != Part::Started) return state;
  const Signals logic(formulas, invariant.logic, state);
  for (const Literal lemma : invariant.lemmas) formulas.require(logic(lemma));
  return state;
}

std::optional<std::string> flaw_in(Part part, const Invariant& invariant, const Aig& circuit, const Budget& budget) {
  Formulas formulas(budget);
  std::vector<int> leaves(circuit.inputs);
  for (int& input : leaves) input = formulas.any();
  for (const int latch : any_state_in(part, invariant, formulas)) leaves.push_back(latch);
  const Signals step(formulas, circuit, leaves);
  if (formulas.is_possible(step(circuit.bad))) return "it holds a bad state";

  std::vector<int> next;
  next.reserve(circuit.latches.size());
  for (const Literal stored : circuit.latches) next.push_back(step(stored));
  if (next[kFailedLatch] == Formulas::kTrue) return {};
  formulas.require(-next[kFailedLatch]);
  if (formulas.is_possible(-next[kStartedLatch])) return "a step does not start the circuit";
  const Signals logic(formulas, invariant.logic, next);
  for (std::size_t i = 0; i < next.size(); ++i) {
    if (formulas.is_possible(formulas.differ(next[i], logic(invariant.merges[i])))) return "a step breaks a merge";
  }
  for (const Literal lemma : invariant.lemmas) {
    if (formulas.is_possible(-logic(lemma))) return "a step breaks a lemma";
  }
  return {};
}

}  // namespace

std::optional<std::string> flaw_of(const Invariant& invariant, const Aig& circuit, const Budget& budget) {
  const std::size_t latches = circuit.latches.size();
  if (invariant.merges.size() != latches || invariant.logic.inputs != latches || !invariant.logic.latches.empty())
    return "it is about other latches";
  for (const Part part : {Part::Start, Part::Failed, Part::Started}) {
    if (std::optional<std::string> flaw = flaw_in(part, invariant, circuit, budget)) return flaw;
  }
  return {};
}

std::optional<std::string> flaw_of_induction(std::size_t steps, const Aig& circuit, const Budget& budget) {
  for (const bool is_from_start : {true, false}) {
    Formulas formulas(budget);
    std::vector<int> state(circuit.latches.size(), -Formulas::kTrue);
    for (int& latch : state) latch = is_from_start ? latch : formulas.any();
    for (std::size_t position = 0; position < steps + (is_from_start ? 0 : 1); ++position) {
      std::vector<int> leaves(circuit.inputs);
      for (int& input : leaves) input = formulas.any();
      leaves.insert(leaves.end(), state.begin(), state.end());
      const Signals step(formulas, circuit, leaves);
      formulas.require(step(circuit.constraint));
      if ((is_from_start || position == steps) && formulas.is_possible(step(circuit.bad)))
        return is_from_start ? "a bad state is reachable" : "a bad state follows good ones";
      formulas.require(-step(circuit.bad));
      for (std::size_t i = 0; i < state.size(); ++i) state[i] = step(circuit.latches[i]);
    }
  }
  return {};
}

}  // namespace hypersafe::gates
