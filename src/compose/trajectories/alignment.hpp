#pragma once

#include "compose/alternation/acceptor.hpp"
#include "compose/trajectories/words.hpp"

namespace hypersafe::compose {

/// What a trajectory reads of one trace: a word, or else any of its runs.
struct Track {
  const Runs* runs;
  const Spelling* word = nullptr;
};

/// The ways in which some trajectories can go along their tracks, beside a run of the body's automaton. In each step,
/// each trajectory moves on at least one track, and in the long run it moves on all.
class Alignments {
 public:
  /// An alignment has a place on each track, and then a state of the automaton. A place is an index into the word, or a
  /// position of the runs. It is one past the end of a word that may go on, once the trajectory has moved there.
  using Alignment = std::vector<std::uint32_t>;
  /// It gets the next alignment, the tracks that moved as a bit mask, and whether the automaton accepts.
  using Visit = std::function<void(const Alignment& next, std::uint64_t moved, bool accepts)>;

  /// The tracks are those of the quantifiers from `first` on, in whole trajectories of `runs` tracks each. Without a
  /// body, all states are 0.
  Alignments(Acceptor* body, std::size_t first, std::size_t runs, std::vector<Track> tracks, const Budget& budget);

  /// It has a letter for each quantifier. The caller sets those that the body reads before the first track.
  std::vector<LabelId> letters;

  const std::vector<Track>& tracks() const { return tracks_; }
  LabelId letter(std::size_t track, std::uint32_t place) const;
  bool waits_for(std::size_t track, std::span<const std::uint32_t> alignment) const;
  /// Whether the body holds, whatever comes after this alignment.
  bool is_settled(std::span<const std::uint32_t> alignment) const {
    return body_->outlook(alignment.back()).accepts_all;
  }

  std::vector<Alignment> initial() const;
  /// The alignment must wait for no track. Throws FaultingAtom.
  void step(const Alignment& from, const Visit& visit);
  /// Whether one of these goes on fairly with an accepted run of the automaton. All words must halt.
  bool is_any_accepted(std::span<const Alignment> starts);

  /// The number of steps that have been taken.
  std::size_t work() const { return work_; }

 private:
  Acceptor* body_;
  std::size_t first_;
  std::size_t runs_;
  std::vector<Track> tracks_;
  const Budget& budget_;
  std::size_t work_ = 0;
};

/// An atom of the body has a fault on letters at which it matters.
struct FaultingAtom : std::exception {};

}  // namespace hypersafe::compose
