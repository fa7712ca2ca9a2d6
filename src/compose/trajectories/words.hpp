#pragma once

#include <deque>

#include "compose/trajectories/runs.hpp"

namespace hypersafe::compose {

/// What is known of the letters of one run.
struct Spelling {
  std::vector<LabelId> letters;
  /// The last letter stays for ever.
  bool halts = false;
};

/// The words of some runs, as a deterministic automaton that is built on demand. A node stands for a letter and all
/// positions at which a run can be with it.
class Words {
 public:
  using Node = std::uint32_t;
  /// It comes before the first letter.
  static constexpr Node kStart = 0;

  /// With `tells_states`, runs that come to a letter at different positions get different nodes.
  Words(const Runs& runs, const Budget& budget, bool tells_states = false);

  const Runs& runs() const { return runs_; }
  LabelId letter(Node node) const { return runs_.letter(sets_[node][0]); }
  bool may_halt(Node node) const;
  /// It leaves out repeats of the letter that no other letter can follow. The result stays valid.
  const std::vector<Node>& after(Node node);

  /// Whether `visit` gives true for some whole word. There must be finitely many.
  bool any_word(const std::function<bool(const Spelling&)>& visit);

 private:
  Node node_of(std::vector<Runs::Position> positions);

  const Runs& runs_;
  const Budget& budget_;
  bool tells_states_;
  Interner<Runs::Position> sets_;
  std::deque<std::optional<std::vector<Node>>> after_;
};

}  // namespace hypersafe::compose
