#include "gates/guesses.hpp"

#include <bit>
#include <map>

#include "base/collections.hpp"

namespace hypersafe::gates {
namespace {

constexpr std::size_t kWidestFlagRegister = 8;
constexpr std::size_t kMostFlags = 192;
constexpr std::size_t kMostLatchesInTest = 8;
constexpr std::size_t kFewestReadersOfTest = 4;
constexpr std::size_t kMostTests = 64;
constexpr std::size_t kMostLemmas = 100'000;

/// The bits of the narrowest registers, but for those that are constant or stand for another.
std::vector<Literal> flags_among(std::span<const Register> registers, const Invariant& guesses) {
  std::vector<Literal> flags;
  for (std::size_t width = 1; width <= kWidestFlagRegister; ++width) {
    for (const Register& signal : registers) {
      for (std::size_t i = 0; signal.latches.size() == width && i < width && flags.size() < kMostFlags; ++i) {
        const Literal root = guesses.root_of(signal.latches[i]) & ~kOne;
        if (root != kZero && !contains(flags, root)) flags.push_back(root);
      }
    }
  }
  return flags;
}

/// The gates with the most readers among those that read only a few of the first `latches` leaves.
std::vector<Literal> tests_in(const Graph& graph, std::size_t latches) {
  std::vector<std::size_t> leaves_read(graph.signals(), kMostLatchesInTest + 1);
  std::fill_n(leaves_read.begin() + 1, latches, 1);
  std::vector<std::size_t> readers(graph.signals());
  for (Literal gate = 2; gate / 2 < graph.signals(); gate += 2) {
    if (!graph.is_gate(gate)) continue;
    const auto [a, b] = graph.operands(gate);
    leaves_read[gate / 2] = std::min(leaves_read[a / 2] + leaves_read[b / 2], kMostLatchesInTest + 1);
    ++readers[a / 2];
    ++readers[b / 2];
  }
  std::vector<Literal> tests;
  for (Literal gate = 2; gate / 2 < graph.signals(); gate += 2) {
    if (graph.is_gate(gate) && leaves_read[gate / 2] <= kMostLatchesInTest && readers[gate / 2] >= kFewestReadersOfTest)
      tests.push_back(gate);
  }
  std::stable_sort(tests.begin(), tests.end(), [&](Literal a, Literal b) { return readers[a / 2] > readers[b / 2]; });
  tests.resize(std::min(tests.size(), kMostTests));
  return tests;
}

}  // namespace

Guesses::Guesses(std::size_t latches)
    : invariant_{.logic = {.inputs = latches}, .merges = std::vector(latches, kZero)} {
  invariant_.merges[kStartedLatch] = kOne;
}

std::vector<std::size_t> Guesses::conditionally_equal() const {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < registers_.size(); ++i) {
    if (invariant_.lemmas[i] != kOne) found.push_back(registers_[i]);
  }
  sort_unique(found);
  return found;
}

void Guesses::add_conditional_equalities(const Transition& transition, std::span<const Register> registers) {
  // The first leaves are numbered as the inputs of the invariant's logic.
  Graph graph;
  Image in_logic;
  append(in_logic.by_signal, graph.leaves(invariant_.merges.size()));
  transition.add_to(graph, graph.leaves(transition.aig().inputs), invariant_.merges);
  std::vector<Literal> conditions = flags_among(registers, invariant_);
  append(conditions, tests_in(graph, invariant_.merges.size()));

  std::vector<Literal> lemmas;
  for (std::size_t index = 0; index < registers.size() && lemmas.size() < kMostLemmas; ++index) {
    const Register& signal = registers[index];
    if (invariant_.equates(signal)) continue;
    Literal differs = kZero;
    for (std::size_t i = 0; i < signal.latches.size(); ++i)
      differs = graph.either(differs, graph.differ(Aig::input(signal.latches[i]), Aig::input(signal.twins[i])));
    for (const Literal condition : conditions) {
      for (const Literal guard : {condition, condition ^ 1}) lemmas.push_back(graph.both(guard, differs) ^ 1);
    }
    registers_.resize(lemmas.size(), index);
  }
  graph.export_to(invariant_.logic, lemmas, in_logic);
  for (const Literal lemma : lemmas) invariant_.lemmas.push_back(in_logic(lemma));
}

void Guesses::evaluate(std::span<const Lanes> state) {
  values_.resize(invariant_.logic.signals());
  std::copy(state.begin(), state.end(), values_.begin() + 1);
  invariant_.logic.evaluate(values_);
}

Lanes Guesses::meet_lemmas(std::span<const Lanes> state) {
  evaluate(state);
  Lanes all = kAllLanes;
  for (const Literal lemma : invariant_.lemmas) all &= lanes_of(values_, lemma);
  return all;
}

void Guesses::observe(std::span<const Lanes> state, Lanes runs) {
  if (runs == 0) return;
  if (!std::exchange(has_seen_state_, true)) {
    const int first_run = std::countr_zero(runs);
    for (std::size_t i = 0; i < state.size(); ++i)
      invariant_.merges[i] = (state[i] >> first_run & 1) != 0 ? kOne : kZero;
  }
  refute(state, runs);
}

void Guesses::refute(std::span<const Lanes> state, Lanes runs) {
  std::vector<Literal>& merges = invariant_.merges;
  evaluate(state);
  // By class and by the runs in which they leave it, the first latch of those that stay together.
  std::map<std::pair<Literal, Lanes>, Literal> splinters;
  for (std::size_t i = 0; i < merges.size(); ++i) {
    const Lanes leaves = (state[i] ^ lanes_of(values_, merges[i])) & runs;
    if (leaves == 0) continue;
    const Literal sign = merges[i] & 1;
    merges[i] = splinters.try_emplace({merges[i] ^ sign, leaves}, Aig::input(i) ^ sign).first->second ^ sign;
  }
  for (Literal& lemma : invariant_.lemmas) {
    if ((~lanes_of(values_, lemma) & runs) != 0) lemma = kOne;
  }
}

void Guesses::drop(std::size_t guess) {
  if (guess < invariant_.merges.size()) {
    invariant_.merges[guess] = Aig::input(guess);
  } else {
    invariant_.lemmas[guess - invariant_.merges.size()] = kOne;
  }
}

}  // namespace hypersafe::gates
