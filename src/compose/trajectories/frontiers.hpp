#pragma once

#include "compose/trajectories/paced_problem.hpp"

namespace hypersafe::compose {

/// Searches breadth-first for words of the outer traces that leave no alignment, for a property with one inner block.
///
/// The words grow a letter at a time, or halt. A frontier is all alignments that wait for a letter to come, with those
/// letters that one of them may still read. Words with equal frontiers have the same futures, and are followed once.
/// The search finds any prefixes that leave no alignment, and any words that halt and leave no accepted one.
class FrontierSearch {
 public:
  explicit FrontierSearch(const PacedProblem& problem);

  /// Goes on until it has done this much work in all, or has seen all frontiers of words with `most_letters` each.
  WordSearch run(std::size_t most_work, std::size_t most_letters);

  std::size_t frontiers() const { return codes_.size(); }
  std::size_t work() const { return alignments_.work() + codes_.total_length(); }

 private:
  using Alignment = Alignments::Alignment;

  struct Frontier {
    std::vector<Words::Node> nodes;
    std::vector<Spelling> words;
    std::vector<Alignment> waiting;
  };
  /// This is how a frontier was first reached: a trace got a letter, or else halted.
  struct Origin {
    std::uint32_t parent;
    std::uint32_t trace;
    std::optional<LabelId> letter;
    std::uint32_t level;
  };

  void add(const Frontier& frontier, Origin origin);
  Frontier frontier_at(std::uint32_t id) const;
  std::size_t trace_to_extend(const Frontier& frontier);
  /// The frontier's word has just grown or halted. It gives false if no alignment is left.
  bool advance(Frontier frontier, Origin origin);
  std::vector<Spelling> words_to(Origin origin) const;

  const PacedProblem& problem_;
  /// The tracks of `alignments_` point here.
  std::vector<Spelling> words_;
  Alignments alignments_;
  Interner<std::uint32_t> codes_;
  std::vector<Origin> origins_;
  std::uint32_t expanded_ = 0;
};

}  // namespace hypersafe::compose
