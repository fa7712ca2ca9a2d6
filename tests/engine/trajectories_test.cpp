#include <fmt/format.h>

#include <set>

#include "support/dice.hpp"
#include "support/loaded.hpp"

namespace hypersafe::testing {
namespace {

/// A letter has p in bit 0 and q in bit 1. The last letter of a word stays for ever.
using Word = std::vector<unsigned>;
/// By step and by trace, the letters that a trajectory shows. The last step stays for ever.
using Shown = std::vector<std::vector<unsigned>>;
/// It writes the index of an atom, from its trace and its trajectory.
using Index = std::function<std::string(unsigned, unsigned)>;

struct Body {
  /// It is one of `~XFG&|UR`, `=` for an equality of two places, or `p` for one place.
  char op = 'p';
  std::vector<Body> operands;
  struct Place {
    unsigned trace = 0;
    unsigned trajectory = 0;
    unsigned bit = 0;
  };
  std::array<Place, 2> places{};

  std::string text(const Index& index) const {
    const auto place = [&](const Place& own) { return "pq"[own.bit] + index(own.trace, own.trajectory); };
    if (op == 'p') return place(places[0]);
    if (op == '=') return fmt::format("({} = {})", place(places[0]), place(places[1]));
    if (operands.size() == 1) return fmt::format("({}({}))", op, operands[0].text(index));
    return fmt::format("({} {} {})", operands[0].text(index), op, operands[1].text(index));
  }

  bool holds(const Shown& shown, std::size_t at) const {
    const auto value = [&](const Place& own) { return (shown[at][own.trace] >> own.bit & 1) != 0; };
    const auto operand = [&](std::size_t which) { return operands[which].holds(shown, at); };
    const bool is_last = at + 1 == shown.size();
    switch (op) {
      case 'p': return value(places[0]);
      case '=': return value(places[0]) == value(places[1]);
      case '~': return !operand(0);
      case '&': return operand(0) && operand(1);
      case '|': return operand(0) || operand(1);
      case 'X': return operands[0].holds(shown, is_last ? at : at + 1);
      case 'F': return operand(0) || (!is_last && holds(shown, at + 1));
      case 'G': return operand(0) && (is_last || holds(shown, at + 1));
      case 'U': return operand(1) || (operand(0) && !is_last && holds(shown, at + 1));
      default: return operand(1) && (operand(0) || is_last || holds(shown, at + 1));
    }
  }
};

struct Shape {
  unsigned traces;
  /// The atoms read so many trajectories, from the first on.
  unsigned first_trajectory;
  unsigned trajectories;
  bool may_have_next;
};

/// It has at most one X.
Body random_body(Dice& dice, Shape& shape, unsigned depth) {
  Body body;
  if (depth == 0) {
    body.op = dice.one_in(3) ? 'p' : '=';
    for (Body::Place& place : body.places)
      place = {dice.below(shape.traces), shape.first_trajectory + dice.below(shape.trajectories), dice.below(2)};
    return body;
  }
  body.op = "~FGG&|URX"[dice.below(shape.may_have_next ? 9 : 8)];
  shape.may_have_next &= body.op != 'X';
  body.operands.push_back(random_body(dice, shape, depth - 1));
  if (std::string_view("&|UR").find(body.op) != std::string_view::npos)
    body.operands.push_back(random_body(dice, shape, dice.below(depth)));
  return body;
}

std::string letters_of(const Word& by_line) {
  std::string text;
  for (const unsigned bit : {0, 1}) {
    text += fmt::format("DEFINE {} := FALSE", "pq"[bit]);
    for (std::size_t line = 0; line < by_line.size(); ++line) {
      if ((by_line[line] >> bit & 1) != 0) text += fmt::format(" | line = {}", line);
    }
    text += ";\n";
  }
  return text;
}

/// Each line jumps forward to one of two, or stays for ever.
struct HaltingProgram {
  HaltingProgram(Dice& dice, unsigned lines) {
    for (unsigned line = 0; line < lines; ++line) {
      letters.push_back(dice.below(4));
      const bool halts = line + 1 == lines || (line != 0 && dice.one_in(5));
      const auto target = [&] { return halts ? line : line + 1 + dice.below(lines - line - 1); };
      jumps.push_back({halts ? line : line + 1, target()});
    }
    add_words(0, {});
    add_words(1, {});
  }

  void add_words(unsigned line, Word word) {
    word.push_back(letters[line]);
    for (const unsigned target : jumps[line]) {
      if (target == line) words.insert(word);
      if (target != line) add_words(target, word);
    }
  }

  std::string text() const {
    std::string text = fmt::format("MODULE main VAR line : 0..{};\nASSIGN init(line) := {{0, 1}}; next(line) := case ",
                                   letters.size() - 1);
    for (std::size_t line = 0; line < jumps.size(); ++line)
      text += fmt::format("line = {} : {{{}}}; ", line, fmt::join(jumps[line], ", "));
    return text + "esac;\n" + letters_of(letters);
  }

  Word letters;
  std::vector<std::array<unsigned, 2>> jumps;
  std::set<Word> words;
};

/// Adds the values that the body has under the trajectories that go on from here. A body with one X cannot tell two
/// rounds of a step from more, and one without cannot tell one from more. Some trace moves in each step, so a step can
/// only repeat once one has halted.
void add_values(const Body& body, bool has_next, const std::vector<Word>& words, const std::vector<std::size_t>& at,
                Shown shown, std::set<bool>& values) {
  std::vector<unsigned> letters;
  unsigned movable = 0;
  for (std::size_t trace = 0; trace < words.size(); ++trace) {
    letters.push_back(words[trace][at[trace]]);
    movable |= (at[trace] + 1 < words[trace].size() ? 1U : 0U) << trace;
  }
  const unsigned rounds = has_next && movable + 1 != 1U << words.size() ? 2 : 1;
  for (unsigned round = 0; round < rounds && values.size() < 2; ++round) {
    shown.push_back(letters);
    if (movable == 0) values.insert(body.holds(shown, 0));
    for (unsigned movers = movable; movers != 0; movers = (movers - 1) & movable) {
      std::vector<std::size_t> next = at;
      for (std::size_t trace = 0; trace < words.size(); ++trace) next[trace] += movers >> trace & 1;
      add_values(body, has_next, words, next, shown, values);
    }
  }
}

template <class Range, class Test>
bool quantified(bool is_universal, const Range& range, const Test& test) {
  return is_universal ? std::all_of(range.begin(), range.end(), test) : std::any_of(range.begin(), range.end(), test);
}

/// By quantifier, whether it is universal.
struct Prefix {
  Prefix(Dice& dice, unsigned trace_count, unsigned trajectory_count) {
    while (traces.size() < trace_count) traces.push_back(!dice.one_in(3));
    while (trajectories.size() < trajectory_count)
      trajectories.push_back(dice.one_in(4) != (trajectories.size() + 1 < trajectory_count));
  }

  std::string before(const Body& body) const {
    std::string text;
    for (std::size_t i = 0; i < traces.size(); ++i)
      text += fmt::format("{} {} . ", traces[i] ? "Forall" : "Exists", "PQK"[i]);
    for (std::size_t i = 0; i < trajectories.size(); ++i)
      text += fmt::format("{} {} . ", trajectories[i] ? 'A' : 'E', "tu"[i]);
    return text +
           body.text([](unsigned trace, unsigned own) { return fmt::format("[{}][{}]", "PQK"[trace], "tu"[own]); });
  }

  std::vector<bool> traces;
  std::vector<bool> trajectories;
};

/// With two trajectories, the body joins one part for each.
bool holds_naively(const Prefix& prefix, const Body& body, bool has_next, const std::set<Word>& all,
                   const std::vector<Word>& words) {
  if (words.size() < prefix.traces.size()) {
    return quantified(prefix.traces[words.size()], all, [&](const Word& word) {
      std::vector<Word> more = words;
      more.push_back(word);
      return holds_naively(prefix, body, has_next, all, more);
    });
  }
  const auto part_holds = [&](const Body& part, std::size_t trajectory) {
    std::set<bool> values;
    add_values(part, has_next, words, std::vector<std::size_t>(words.size()), {}, values);
    return quantified(prefix.trajectories[trajectory], values, [](bool value) { return value; });
  };
  if (prefix.trajectories.size() == 1) return part_holds(body, 0);
  return body.op == '&' ? part_holds(body.operands[0], 0) && part_holds(body.operands[1], 1)
                        : part_holds(body.operands[0], 0) || part_holds(body.operands[1], 1);
}

TEST(Trajectories, AgreeWithAnEnumerationOnHaltingPrograms) {
  std::set<std::string> methods;
  std::map<bool, unsigned> verdicts;
  const unsigned problems = std::max(seeds(3000), 90U);
  for (unsigned seed = 0; seed < problems && !HasFailure(); ++seed) {
    Dice dice(seed);
    const unsigned traces = seed % 10 == 0 ? 3 : 2;
    const HaltingProgram program(dice, traces == 3 ? 3 : 3 + dice.below(3));
    const Prefix prefix(dice, traces, seed % 3 == 0 ? 2 : 1);
    const bool has_next = seed % 4 == 1;
    Body body{.op = dice.one_in(2) ? '&' : '|'};
    for (unsigned trajectory = 0; trajectory < prefix.trajectories.size(); ++trajectory) {
      Shape shape{traces, trajectory, 1, has_next};
      body.operands.push_back(random_body(dice, shape, 1 + dice.below(3)));
    }
    if (body.operands.size() == 1) body = Body(body.operands[0]);
    SCOPED_TRACE(program.text() + prefix.before(body));
    const bool holds = holds_naively(prefix, body, has_next, program.words, {});
    ++verdicts[holds];
    Loaded loaded(program.text(), prefix.before(body));
    for (const Options& options : {Options{}, {.reductions = Reductions::none()}, {.general_method = true}}) {
      const Decision result = loaded.check(options);
      methods.insert(result.method);
      ASSERT_EQ(result.verdict, holds ? Verdict::Holds : Verdict::Violated);
    }
  }
  EXPECT_GT(std::min(verdicts[false], verdicts[true]), problems / 5);
  EXPECT_TRUE(methods.contains("all alignments of the traces' words") && methods.contains("all words of the traces"));
}

/// The start picks one of two runs. Where it is paced, it moves only when an input says so, which is again and again.
std::string two_runs(const Word& letters, std::array<unsigned, 2> loops, bool is_paced) {
  return fmt::format(
      "MODULE main FROZENVAR run : 0..1; VAR at : 0..2; DEFINE line := 3 * run + at;\n{}\n"
      "ASSIGN init(at) := 0; next(at) := !moves ? at : at < 2 ? at + 1 : run = 0 ? {} : {};\n{}",
      is_paced ? "IVAR moves : boolean; FAIRNESS moves" : "DEFINE moves := TRUE;", loops[0], loops[1],
      letters_of(letters));
}

/// Each trajectory becomes a block of quantifiers over paced runs, which must be those of the traces.
std::string without_trajectories(const Prefix& prefix, const Body& body) {
  std::string quantifiers;
  std::string conditions;
  const auto quantify = [&](bool is_universal, const std::string& name) {
    quantifiers += fmt::format("{} {} . ", is_universal ? "Forall" : "Exists", name);
  };
  for (std::size_t trace = 0; trace < prefix.traces.size(); ++trace) quantify(prefix.traces[trace], {"PQ"[trace]});
  for (std::size_t own = 0; own < prefix.trajectories.size(); ++own) {
    conditions += fmt::format("((G(moves[P{0}] | moves[{1}{0}])) {2} ", "tu"[own], "PQ"[prefix.traces.size() - 1],
                              prefix.trajectories[own] ? "->" : "&");
    for (std::size_t trace = 0; trace < prefix.traces.size(); ++trace) {
      quantify(prefix.trajectories[own], {"PQ"[trace], "tu"[own]});
      conditions +=
          fmt::format("((run[{0}] = run[{0}{1}]) {2} ", "PQ"[trace], "tu"[own], prefix.trajectories[own] ? "->" : "&");
    }
  }
  return quantifiers + conditions + body.text([](unsigned trace, unsigned own) {
    return fmt::format("[{}{}]", "PQ"[trace], "tu"[own]);
  }) + std::string((prefix.traces.size() + 1) * prefix.trajectories.size(), ')');
}

// Here the runs need not halt, and one temporal operator may read two trajectories.
TEST(Trajectories, MeanWhatQuantifiersOverPacedRunsDo) {
  unsigned endless_verdicts = 0;
  const unsigned problems = std::max(seeds(1500), 40U);
  for (unsigned seed = 0; seed < problems && !HasFailure(); ++seed) {
    Dice dice(seed);
    Word letters(6);
    for (unsigned& letter : letters) letter = dice.below(4);
    const bool halts = seed % 2 == 0;
    const std::array loops{halts ? 2 : dice.below(2), halts ? 2 : dice.below(3)};
    const unsigned trajectories = seed % 4 == 0 ? 2 : 1;
    const Prefix prefix(dice, seed % 8 == 0 ? 1 : 2, trajectories);
    Shape shape{static_cast<unsigned>(prefix.traces.size()), 0, trajectories, seed % 3 == 0};
    const Body body = random_body(dice, shape, 1 + dice.below(2));
    SCOPED_TRACE(two_runs(letters, loops, false) + prefix.before(body));
    const Decision result = Loaded(two_runs(letters, loops, false), prefix.before(body)).check();
    if (!halts && result.reason == Reason::Unsupported) continue;
    endless_verdicts += halts ? 0 : 1;
    ASSERT_EQ(result.verdict,
              Loaded(two_runs(letters, loops, true), without_trajectories(prefix, body)).check().verdict);
  }
  EXPECT_GT(endless_verdicts, problems / 5);
}

}  // namespace
}  // namespace hypersafe::testing
