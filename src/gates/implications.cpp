#include "gates/implications.hpp"

#include <bit>

#include "base/collections.hpp"

namespace hypersafe::gates {
namespace {

constexpr std::size_t kWidestFlagRegister = 8;
constexpr std::size_t kMostFlags = 192;
constexpr std::size_t kMostLatchesInTest = 8;
constexpr std::size_t kFewestReadersOfTest = 4;
constexpr std::size_t kMostTests = 64;
constexpr std::size_t kWidestMode = 5;
constexpr std::size_t kMostModeValues = 128;
constexpr std::size_t kWidestCounter = 32;
constexpr std::size_t kMostCounters = 96;
constexpr std::size_t kMostOrders = 256;
constexpr std::size_t kMostLemmas = 20'000;
/// A condition that the samples seldom meet would seem to imply anything.
constexpr int kFewestStatesOfGuard = 16;
constexpr std::size_t kMostSamples = 512;
constexpr std::size_t kMostSampledWords = 2'000'000;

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

/// As literals of the invariant's logic, to which it adds their gates.
std::vector<Literal> conditions_in(const Transition& transition, std::span<const Register> registers,
                                   Guesses& guesses) {
  // The first leaves are numbered as the inputs of that logic.
  const std::vector<Literal>& merges = guesses.invariant().merges;
  Graph graph;
  Image in_logic;
  append(in_logic.by_signal, graph.leaves(merges.size()));
  transition.add_to(graph, graph.leaves(transition.aig().inputs), merges);
  std::vector<Literal> conditions = flags_among(registers, guesses.invariant());
  append(conditions, tests_in(graph, merges.size()));
  graph.export_to(guesses.logic(), conditions, in_logic);
  for (Literal& condition : conditions) condition = in_logic(condition);
  return conditions;
}

Literal copies_differ(Aig& logic, const Register& signal) {
  Literal any = kZero;
  for (std::size_t i = 0; i < signal.latches.size(); ++i) {
    const Literal twin = Aig::input(signal.twins[i]);
    any = logic.either(any, logic.select(Aig::input(signal.latches[i]), twin ^ 1, twin));
  }
  return any;
}

/// The conditions that a narrow register, which is equal in both copies, has one of its values.
std::vector<Literal> mode_values_in(std::span<const Register> registers, Guesses& guesses) {
  std::vector<Literal> conditions;
  for (std::size_t width = 2; width <= kWidestMode; ++width) {
    for (const Register& signal : registers) {
      if (signal.latches.size() != width || conditions.size() >= kMostModeValues ||
          !guesses.invariant().equates(signal))
        continue;
      for (unsigned value = 0; value < 1U << width; ++value) {
        Literal has_value = kOne;
        for (std::size_t bit = 0; bit < width; ++bit)
          has_value = guesses.logic().both(has_value, Aig::input(signal.latches[bit]) ^ (~value >> bit & 1));
        conditions.push_back(has_value);
      }
    }
  }
  return conditions;
}

using Number = std::span<const std::size_t>;

bool ever_exceeds(Number a, Number b, const Samples& samples) {
  return std::any_of(samples.all().begin(), samples.all().end(), [&](const Samples::Sample& sample) {
    Lanes exceeds = 0;
    for (std::size_t bit = 0; bit < a.size(); ++bit) {
      const Lanes differs = sample.state[a[bit]] ^ sample.state[b[bit]];
      exceeds = (differs & sample.state[a[bit]]) | (~differs & exceeds);
    }
    return (exceeds & sample.runs) != 0;
  });
}

Literal is_at_most(Aig& logic, Number a, Number b) {
  Literal at_most = kOne;
  for (std::size_t bit = 0; bit < a.size(); ++bit) {
    const Literal high = Aig::input(b[bit]);
    at_most = logic.select(Aig::input(a[bit]), logic.both(high, at_most), logic.either(high, at_most));
  }
  return at_most;
}

/// Adds the guesses that one register is never above another of its width, as work that is left stays below a timer.
void guess_orders(Guesses& guesses, std::span<const Register> registers, const Samples& samples) {
  std::vector<const Register*> counters;
  for (const Register& signal : registers) {
    const auto varies = [&](std::size_t latch) { return guesses.invariant().root_of(latch) > kOne; };
    if (signal.latches.size() > 1 && signal.latches.size() <= kWidestCounter && counters.size() < kMostCounters &&
        std::any_of(signal.latches.begin(), signal.latches.end(), varies))
      counters.push_back(&signal);
  }
  std::size_t added = 0;
  for (const Register* low : counters) {
    for (const Register* high : counters) {
      if (low->latches.size() != high->latches.size() || added >= kMostOrders ||
          ever_exceeds(low->latches, high->latches, samples) || !ever_exceeds(high->latches, low->latches, samples))
        continue;
      for (const auto copy : {&Register::latches, &Register::twins})
        guesses.add_lemma(is_at_most(guesses.logic(), low->*copy, high->*copy), {});
      ++added;
    }
  }
}

/// The values of some logic in the sampled states.
class SampledLogic {
 public:
  SampledLogic(const Aig& logic, const Samples& samples) {
    for (const Samples::Sample& sample : samples.all()) {
      Samples::Sample& own = values_.emplace_back(Samples::Sample{std::vector<Lanes>(logic.signals()), sample.runs});
      std::copy(sample.state.begin(), sample.state.end(), own.state.begin() + 1);
      logic.evaluate(own.state);
    }
  }

  /// Whether both hold in at least so many states.
  bool meet(Literal a, Literal b, int states = 1) const {
    for (const auto& [values, runs] : values_) {
      states -= std::popcount(lanes_of(values, a) & lanes_of(values, b) & runs);
      if (states <= 0) return true;
    }
    return false;
  }

 private:
  std::vector<Samples::Sample> values_;
};

}  // namespace

void Samples::offer(std::span<const Lanes> state, Lanes runs) {
  if (offered_++ % period_ != 0) return;
  kept_.push_back({to_vector(state), runs});
  if (kept_.size() < kMostSamples && kept_.size() * state.size() < kMostSampledWords) return;
  // Of three, one stays. Walks have even lengths, so halving would keep meeting the same positions.
  for (std::size_t i = 3; i < kept_.size(); i += 3) kept_[i / 3] = std::move(kept_[i]);
  kept_.resize((kept_.size() + 2) / 3);
  period_ *= 3;
}

void guess_implications(Guesses& guesses, const Transition& transition, std::span<const Register> registers,
                        const Samples& samples) {
  const Invariant& guessed = guesses.invariant();
  const std::vector<Literal> conditions = conditions_in(transition, registers, guesses);
  // What a guard may rule out, and the register that is then equal.
  std::vector<std::pair<Literal, std::optional<std::size_t>>> events;
  for (std::size_t index = 0; index < registers.size(); ++index) {
    if (!guessed.equates(registers[index]))
      events.emplace_back(copies_differ(guesses.logic(), registers[index]), index);
  }
  for (std::size_t latch = kFirstModelLatch; latch < guessed.merges.size(); ++latch) {
    if (guessed.merges[latch] == Aig::input(latch))
      events.insert(events.end(), {{Aig::input(latch), {}}, {Aig::input(latch) ^ 1, {}}});
  }

  const std::vector<Literal> mode_values = mode_values_in(registers, guesses);
  const SampledLogic sampled(guessed.logic, samples);
  guess_orders(guesses, registers, samples);
  std::vector<Literal> guards;
  const auto offer = [&](Literal guard) {
    if (sampled.meet(guard, kOne, kFewestStatesOfGuard)) guards.push_back(guard);
  };
  for (const Literal condition : conditions) {
    offer(condition);
    offer(condition ^ 1);
  }
  // The value of a mode guards only equalities, since it would double the guesses about single latches.
  const std::size_t general_guards = guards.size();
  std::for_each(mode_values.begin(), mode_values.end(), offer);
  for (const auto& [event, equated] : events) {
    for (const Literal guard : std::span(guards).first(equated ? guards.size() : general_guards)) {
      if (guessed.lemmas.size() >= kMostLemmas) return;
      if (guard / 2 != event / 2 && !sampled.meet(guard, event))
        guesses.add_lemma(guesses.logic().both(guard, event) ^ 1, equated);
    }
  }
}

}  // namespace hypersafe::gates
