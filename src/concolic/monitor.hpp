#pragma once

#include <deque>

#include "concolic/unrolling.hpp"
#include "spec/normal_form.hpp"

namespace hypersafe::concolic {

/// What a goal demands of unrolled copies, as conditions on their unknowns.
class Monitor {
 public:
  /// For each literal of a goal: it is true, and does not fault.
  using Literals = std::unordered_map<spec::NnfId, ExprId>;
  static Literals literals_of(Exprs& exprs, const spec::NormalForm& form, const spec::Goal& goal);

  Monitor(Exprs& exprs, const spec::NormalForm& form, const spec::Goal& goal, Literals literals,
          const std::deque<Unrolling>& copies);

  /// The first `steps` complete the goal's rest, whatever follows.
  ExprId is_completed(std::size_t steps);
  /// The first `steps` break no premise.
  ExprId keeps_premises(std::size_t steps);
  /// Nor does going on from position `loop` again, for as many rounds as it takes the premises to repeat.
  ExprId keeps_premises_in_loop(std::size_t steps, std::size_t loop);

 private:
  /// The formula on a word of positions. Whatever is past the end has the value `beyond`.
  ExprId truth_of(spec::NnfId root, std::span<const std::size_t> word, ExprId beyond);
  ExprId literal_at(spec::NnfId literal, std::size_t position);

  Exprs& exprs_;
  const spec::NormalForm& form_;
  const spec::Goal& goal_;
  Literals literals_;
  const std::deque<Unrolling>& copies_;
  std::vector<Binding> bindings_;
  std::size_t rounds_ = 1;
};

}  // namespace hypersafe::concolic
