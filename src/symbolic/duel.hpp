#pragma once

#include "problem/facts.hpp"
#include "symbolic/literals.hpp"
#include "symbolic/loop_watch.hpp"
#include "witness/witness.hpp"

namespace hypersafe::symbolic {

/// A problem with one alternation, as two systems over one set of variables. Each is the copies of a block of
/// quantifiers with the monitor of its part of the body. A witness is a fair run of the outer system beside which the
/// inner one has no fair run. A move that faults is no move, and no dead end stutters.
class Duel {
 public:
  struct Side {
    Relation initial;
    Relation next;
    std::vector<Fairness> fairness;
  };

  struct Looping {
    Model model;
    LoopWatch watch;
  };

  /// With a `lookahead`, the outer system also says what the inner one will read of it so many steps ahead. A run that
  /// says it wrongly comes to a dead end.
  Duel(Exprs& exprs, const Problem& problem, const Facts& facts, unsigned lookahead = 0);
  Duel(const Duel&) = delete;
  Duel& operator=(const Duel&) = delete;

  /// It has only the variables.
  const Model& model() const { return whole_.model; }
  const std::deque<ModelCopy>& copies() const { return copies_; }
  const TranslatedLiterals& literals() const { return literals_; }

  /// Its steps and its fairness also read the outer step. The outer side reads only its own variables.
  const Side& inner() const { return inner_; }
  const Side& outer() const { return outer_; }
  std::vector<const Side*> sides(bool has_inner_side) const {
    return has_inner_side ? std::vector{&outer_, &inner_} : std::vector{&outer_};
  }
  bool is_inner(VarId id) const { return id >= first_inner_; }
  /// Whether a prefix settles the formula exactly if the inner system has no run along it.
  bool ends_with_candidates() const { return ends_with_candidates_; }

  /// Whether the formula relates the two sides in every step, and not only at the start or at some time.
  bool ties_steps() const { return ties_steps_; }

  /// A model of the outer side or of both, with a watch for a fair loop of the last of them.
  Looping looping(bool has_inner_side) const;
  /// The outer traces in a lasso of the outer system.
  Witness witness_of(const Trace& run, std::size_t loop, std::optional<std::size_t> prefix) const;

 private:
  ModelCopy& add_copy(const Facts& facts);
  void add_prophecies(const spec::NormalForm& form, spec::NnfId inner_part, unsigned lookahead);
  Side add_side(const Facts& facts, std::size_t end, const spec::NormalForm& form, spec::NnfId formula);

  const Problem& problem_;
  ModelBuilder whole_;
  std::deque<ModelCopy> copies_;
  TranslatedLiterals literals_;
  Side outer_;
  Side inner_;
  VarId first_inner_ = 0;
  bool ends_with_candidates_ = false;
  bool ties_steps_ = false;
};

}  // namespace hypersafe::symbolic
