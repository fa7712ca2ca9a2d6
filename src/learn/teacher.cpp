#include "learn/teacher.hpp"

#include <fmt/core.h>

#include "source/error.hpp"

namespace hypersafe::learn {
namespace {

/// Learning from answers at random would never end, and only asking twice shows it.
constexpr std::uint64_t kQueriesPerSpotCheck = 32;

}  // namespace

Word Teacher::cached(WordView word, Cost& cost) {
  budget_.check();
  if (std::optional<Word> answer = known_.answer(word)) return std::move(*answer);
  Word answer = run(word, cost);
  if (cost.queries % kQueriesPerSpotCheck == 0) spot_check(1);
  return answer;
}

Word Teacher::run(WordView word, Cost& cost) {
  if (word.empty() && box_.kind == Kind::Mealy) return {};
  Word answer = box_.answer(word);
  ++cost.queries;
  cost.symbols += word.size();
  record(word, answer);
  return answer;
}

void Teacher::load(WordView word, WordView answer) {
  ++costs_.loaded;
  record(word, answer);
}

void Teacher::record(WordView word, WordView answer) {
  const Word labels = known_.labels_along(AnswerTree::kRoot, word);
  if (known_.record(word, answer)) return;
  Word before(labels.end() - static_cast<std::ptrdiff_t>(answer.size()), labels.end());
  before.erase(std::mismatch(before.begin(), before.end(), answer.begin()).first + 1, before.end());
  const WordView query = box_.kind == Kind::Mealy ? word.first(before.size()) : word;
  throw Error(fmt::format("`{}` answered one query in two ways", box_.name))
      .with_note("the query was: " + shown(box_.inputs.spell(query)))
      .with_note("it first answered: " + shown(box_.outputs.spell(before)))
      .with_note("and now it answers: " + shown(box_.outputs.spell(answer.first(before.size()))))
      .with_note(costs_.loaded == 0 ? "it must be deterministic, and start afresh for each query"
                                    : "if it has changed since the answers were saved, remove the --cache file");
}

void Teacher::spot_check(std::size_t count) {
  for (std::size_t done = 0; done < count && box_.truth() == nullptr; ++done) {
    auto node = static_cast<AnswerTree::Node>(random_() % known_.size());
    while (node < known_.size() && known_.label(node) == AnswerTree::kUnknown) ++node;
    if (node < known_.size()) repeat(known_.word_of(node));
  }
}

}  // namespace hypersafe::learn
