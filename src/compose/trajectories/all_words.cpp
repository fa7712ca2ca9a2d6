#include <set>

#include "base/collections.hpp"
#include "compose/trajectories/paced_problem.hpp"

namespace hypersafe::compose {
namespace {

using Alignment = Alignments::Alignment;

class AllWords {
 public:
  AllWords(const PacedProblem& problem, std::size_t most_letters)
      : problem_(problem),
        quantifiers_(problem.property.quantifiers),
        most_letters_(most_letters),
        runs_(problem.property.runs()),
        last_block_(quantifiers_.size()),
        chosen_(enumerated_runs(problem.property)) {
    while (last_block_ > runs_ && quantifiers_[last_block_ - 1].universal == quantifiers_.back().universal)
      --last_block_;
  }

  WordSearch search() {
    if (holds_from(0) == quantifiers_[0].universal) return {.is_exhausted = is_exhausted_};
    chosen_.resize(problem_.property.outer_block());
    return {.witness = std::move(chosen_)};
  }

 private:
  /// The value of the formula from this quantifier on. The words that decide it stay chosen.
  bool holds_from(std::size_t run) {
    if (run == chosen_.size()) return is_body_met() != quantifiers_.back().universal;
    const bool is_universal = quantifiers_[run].universal;
    const bool is_decided = problem_.words[run].any_word([&](const Spelling& word) {
      if (run < problem_.property.outer_block() && word.letters.size() > most_letters_) return is_exhausted_ = false;
      chosen_[run] = word;
      return holds_from(run + 1) != is_universal;
    });
    return is_decided != is_universal;
  }

  Alignments alignments_of(Acceptor* body, std::size_t first, std::size_t end) const {
    std::vector<Track> tracks;
    while (first + tracks.size() < end) append(tracks, problem_.tracks(chosen_));
    return {body, first, runs_, std::move(tracks), problem_.context.budget};
  }

  /// Whether the last block of trajectories can meet the body, whichever way the block before it goes.
  bool is_body_met() const {
    Alignments last = alignments_of(&problem_.body, last_block_, quantifiers_.size());
    if (last_block_ == runs_) return last.is_any_accepted(last.initial());

    // This is a subset construction. A node is where the earlier trajectories are, and all alignments of the last.
    Alignments earlier = alignments_of(nullptr, runs_, last_block_);
    using Node = std::pair<Alignment, std::vector<Alignment>>;
    std::set<Node> seen{{earlier.initial()[0], last.initial()}};
    for (std::vector<const Node*> pending{&*seen.begin()}; !pending.empty();) {
      const Alignment& places = pending.back()->first;
      const std::vector<Alignment>& answers = pending.back()->second;
      pending.pop_back();
      bool has_halted = true;
      for (std::size_t track = 0; track < earlier.tracks().size(); ++track) {
        last.letters[runs_ + track] = earlier.letter(track, places[track]);
        has_halted &= places[track] + 1 == earlier.tracks()[track].word->letters.size();
      }
      if (answers.empty() || (has_halted && !last.is_any_accepted(answers))) return false;
      const auto is_settled = [&](const Alignment& answer) { return last.is_settled(answer); };
      if (has_halted || std::any_of(answers.begin(), answers.end(), is_settled)) continue;
      std::vector<Alignment> following;
      for (const Alignment& answer : answers)
        last.step(answer, [&](const Alignment& next, std::uint64_t, bool) { following.push_back(next); });
      sort_unique(following);
      earlier.step(places, [&](const Alignment& next, std::uint64_t, bool) {
        const auto [node, is_new] = seen.emplace(next, following);
        if (is_new) pending.push_back(&*node);
      });
    }
    return true;
  }

  const PacedProblem& problem_;
  const std::vector<Quantifier>& quantifiers_;
  std::size_t most_letters_;
  std::size_t runs_;
  /// This is the first quantifier of the last trajectories of one kind.
  std::size_t last_block_;
  std::vector<Spelling> chosen_;
  bool is_exhausted_ = true;
};

}  // namespace

// A single trajectory chooses the runs of the traces before it that are of its kind as it goes along.
std::size_t enumerated_runs(const Property& property) {
  std::size_t runs = property.runs();
  while (property.trajectories() == 1 && runs > property.outer_block() &&
         property.quantifiers[runs - 1].universal == property.quantifiers.back().universal)
    --runs;
  return runs;
}

WordSearch try_all_words(const PacedProblem& problem, std::size_t most_letters) {
  return AllWords(problem, most_letters).search();
}

}  // namespace hypersafe::compose
