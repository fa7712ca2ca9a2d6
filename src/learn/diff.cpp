#include "learn/diff.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "check/judge.hpp"

namespace hypersafe::learn {
namespace {

const Alphabet& inputs_of(const Subject& subject) {
  return subject.learning != nullptr ? subject.learning->teacher().box().inputs : subject.automaton->inputs;
}

Kind kind_of(const Subject& subject) {
  return subject.learning != nullptr ? subject.learning->teacher().box().kind : subject.automaton->kind;
}

const Automaton& model_of(const Subject& subject) {
  return subject.learning != nullptr ? subject.learning->hypothesis() : subject.automaton.value();
}

std::vector<std::string> only_in(const Alphabet& one, const Alphabet& other) {
  std::vector<std::string> names = one.all();
  std::erase_if(names, [&](const std::string& name) { return other.find(name).has_value(); });
  return names;
}

class Differ {
 public:
  Differ(std::array<Subject, 2> subjects, const Options& options, const Budget& budget)
      : subjects_(std::move(subjects)), options_(options), budget_(budget) {}

  Diff run(bool on_shared_inputs) {
    check_kinds();
    align_inputs(on_shared_inputs);
    diff_.kind = kind_of(subjects_[0]);
    diff_.reason = until_stopped([&] { search(); });
    if (diff_.verdict == Verdict::Violated) diff_.reason.reset();
    for (std::size_t side = 0; side < 2; ++side) {
      const Learning* const learning = subjects_[side].learning;
      diff_.sides[side].name = subjects_[side].name;
      if (learning == nullptr) continue;
      diff_.sides[side].learned = learning->account();
      if (diff_.reason) continue;
      diff_.reason = check::doubt_about(learning->basis(), diff_.verdict == Verdict::Violated);
      if (diff_.reason) diff_.verdict = Verdict::Unknown;
    }
    return diff_;
  }

 private:
  void check_kinds() const {
    const auto name_of = [](const Subject& subject) {
      return Automaton{kind_of(subject), inputs_of(subject)}.kind_name();
    };
    if (name_of(subjects_[0]) == name_of(subjects_[1])) return;
    throw Error(fmt::format("{} is a {} and {} is a {}, so their answers cannot be compared", subjects_[0].name,
                            name_of(subjects_[0]), subjects_[1].name, name_of(subjects_[1])));
  }

  void align_inputs(bool on_shared_inputs) {
    const Alphabet& left = inputs_of(subjects_[0]);
    const Alphabet& right = inputs_of(subjects_[1]);
    const std::array extra{only_in(left, right), only_in(right, left)};
    Error error("the two sides have different inputs");
    bool can_cut = extra[0].size() < left.size();
    for (std::size_t side = 0; side < 2; ++side) {
      if (extra[side].empty()) continue;
      error = std::move(error).with_note(fmt::format("only {} has: {}", subjects_[side].name, shown(extra[side])));
      append(diff_.left_out, extra[side]);
      can_cut &= subjects_[side].learning == nullptr;
    }
    if (!diff_.left_out.empty() && !can_cut) throw std::move(error);
    if (!diff_.left_out.empty() && !on_shared_inputs)
      throw std::move(error).with_note("to compare them on the others alone, pass --shared-inputs");
    // A black box is on the right, or on both sides with one Alphabet, and keeps its numbers.
    const bool follows_right = subjects_[1].learning != nullptr;
    for (const std::string& name : (follows_right ? right : left).all()) {
      const std::optional<Symbol> one = left.find(name);
      const std::optional<Symbol> other = right.find(name);
      if (!one || !other) continue;
      if (left.is_call(*one) != right.is_call(*other) || left.is_return(*one) != right.is_return(*other))
        throw Error(fmt::format("{} is a call or a return on one side only", shown(name)));
      const Symbol input = inputs_.add(name);
      if (left.is_call(*one)) inputs_.calls.push_back(input);
      if (left.is_return(*one)) inputs_.returns.push_back(input);
    }
    if (inputs_.calls.empty() != inputs_.returns.empty()) throw Error("the two sides share no call or no return");
    for (Subject& subject : subjects_) {
      if (subject.automaton) subject.automaton = over(*subject.automaton, inputs_);
    }
  }

  /// Whether `holds` is true of each black box. The second is left alone if it is false of the first.
  template <class Test>
  bool of_each_black_box(Test holds) {
    return std::all_of(subjects_.begin(), subjects_.end(),
                       [&](Subject& subject) { return subject.learning == nullptr || holds(*subject.learning); });
  }

  /// Keeps `word` as the answer if the two sides really differ on it.
  bool keep_if_separating(const Word& word) {
    std::array<std::vector<std::string>, 2> answers;
    for (std::size_t side = 0; side < 2; ++side) {
      const Subject& subject = subjects_[side];
      if (subject.learning == nullptr) {
        answers[side] = subject.automaton->outputs.spell(subject.automaton->answer(word));
      } else {
        Teacher& teacher = subject.learning->teacher();
        answers[side] = teacher.box().outputs.spell(teacher.ask(word));
      }
    }
    if (answers[0] == answers[1]) return false;
    diff_.verdict = Verdict::Violated;
    diff_.word = inputs_.spell(word);
    for (std::size_t side = 0; side < 2; ++side) diff_.sides[side].answer = answers[side];
    return true;
  }

  // Hypotheses are compared before they are tested, since a word on which they differ is either the answer or teaches
  // something. Once there is an answer, only shorter words are worth testing.
  void compare_and_refine() {
    for (;;) {
      const Comparison comparison = compare(model_of(subjects_[0]), model_of(subjects_[1]), options_, budget_);
      diff_.states = comparison.states;
      std::optional<std::size_t> longest;
      if (const std::optional<Word>& word = comparison.word) {
        if (!of_each_black_box([&](Learning& learning) { return learning.confirm(*word); })) continue;
        if (!keep_if_separating(*word)) throw std::logic_error("a separating word fails its replay");
        longest = std::max<std::size_t>(word->size(), 1) - 1;
      }
      if (!of_each_black_box([&](Learning& learning) { return learning.passes_tests(longest); })) continue;
      diff_.is_shortest = comparison.word.has_value();
      if (!comparison.word) diff_.verdict = Verdict::Holds;
      return;
    }
  }

  void search() {
    try {
      compare_and_refine();
    } catch (const UnbalancedWord& unbalanced) {
      const bool is_shorter = diff_.verdict != Verdict::Violated || unbalanced.word.size() < diff_.word.size();
      if (is_shorter && !keep_if_separating(unbalanced.word) && diff_.verdict != Verdict::Violated) throw;
    }
  }

  std::array<Subject, 2> subjects_;
  const Options& options_;
  const Budget& budget_;
  Alphabet inputs_;
  Diff diff_;
};

}  // namespace

Diff diff(std::array<Subject, 2> subjects, bool on_shared_inputs, const Options& options, const Budget& budget) {
  return Differ(std::move(subjects), options, budget).run(on_shared_inputs);
}

}  // namespace hypersafe::learn
