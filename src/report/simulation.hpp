#pragma once

#include <deque>

#include "report/report.hpp"
#include "witness/truth.hpp"
#include "witness/walker.hpp"

namespace hypersafe::report {

/// Copies of models that advance one copy at a time, in lockstep, and how that is shown.
class Simulation {
 public:
  using Step = witness::Walker::Step;

  /// With a problem, a copy per trace of its outermost block.
  Simulation(Context& context, const Model& model, const Problem* problem, std::uint64_t seed, const Budget& budget);

  /// The steps that all copies have left.
  std::size_t steps() const { return moves_.size() < 2 * walkers_.size() ? 0 : moves_.size() / walkers_.size() - 1; }
  /// Such as "A, from step 2".
  std::string turn() const;

  /// Up to `most` moves for the copy whose turn it is. `filter` is words such as `x=3`, or an action's name. Throws
  /// Error.
  std::vector<Step> options(std::string_view filter, std::size_t most);
  bool is_action(std::string_view name) const;
  std::string describe(const Step& step) const;
  void take(Step step) { moves_.push_back(std::move(step)); }
  /// Undoes the last move. False if there is none.
  bool go_back();
  /// Moves the remaining copies of this round at random, within the premises if it finds a way. False at a dead end.
  bool finish_round_randomly();

  bool is_between_rounds() const { return moves_.size() % walkers_.size() == 0; }
  witness::Standing standing() const;
  /// A sentence about the formula; empty while it is open.
  std::string remark() const;
  std::string to_text(const TextStyle& style) const;
  std::string to_json() const;

 private:
  std::size_t copy() const { return moves_.size() % walkers_.size(); }
  const Valuation* state() const {
    return moves_.size() < walkers_.size() ? nullptr : &moves_[moves_.size() - walkers_.size()].next;
  }
  PartialValuation parse_filter(std::string_view filter) const;
  Witness run() const;

  Context& context_;
  const Problem* problem_;
  std::deque<witness::Walker> walkers_;
  std::vector<std::string> names_;
  std::mt19937_64 random_;
  /// By round and copy. The first round chooses the initial states.
  std::vector<Step> moves_;
};

/// Plays runs on a model, each as far as the model allows. Gives the report, and whether all ran to their ends.
std::pair<std::string, bool> play(const Context& context, const Model& model,
                                  std::span<const std::vector<PartialValuation>> runs, const TextStyle& style,
                                  const Budget& budget);

}  // namespace hypersafe::report
