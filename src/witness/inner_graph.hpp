#pragma once

#include <deque>

#include "base/interner.hpp"
#include "spec/read.hpp"
#include "witness/plain_steps.hpp"
#include "witness/witness.hpp"

namespace hypersafe::witness {

/// The graph of one inner trace, by the plain evaluator. Under `at`, its steps are those that are read. Under a
/// trajectory, its states are the steps of the model, and each may be repeated.
class InnerGraph {
 public:
  /// A step, up to what the formula and fairness can see of it.
  struct View {
    Valuation now;
    Valuation next;
    std::vector<bool> fairness;  ///< a request and a grant per condition
    /// Under a trajectory, the trace stays where it is after this step.
    bool pauses = false;
  };
  struct Step {
    std::uint32_t view;
    std::uint32_t target;
    auto operator<=>(const Step&) const = default;
  };

  InnerGraph(const Context& context, const Problem& problem, std::size_t trace, bool stutter, const Budget& budget);
  /// The graph of a trace that a trajectory makes of a given lasso.
  InnerGraph(const Context& context, const Problem& problem, std::size_t trace, const Witness& lasso,
             const Budget& budget);

  std::vector<std::uint32_t> initial;
  std::deque<View> views;

  const std::vector<Step>& steps(std::uint32_t id) { return is_cut_ ? cut_steps_[id] : steps_of_state(id); }

 private:
  /// A state, the view of the step before it, and whether the condition of `at` is never met again.
  using Place = std::array<std::uint32_t, 3>;

  const std::vector<Step>& steps_of_state(std::uint32_t id);
  std::uint32_t view_of(const Valuation& now, const Valuation& next);
  std::uint32_t intern(View view);
  void add_stutters(std::uint32_t id, const Valuation& state, std::vector<Step>& found);
  void cut(const Reading& reading);
  std::vector<Step> add_position(std::uint32_t view, std::uint32_t own, std::span<const std::uint32_t> following);
  void add_pauses();
  std::vector<Step> next_read(const Reading& reading, Place from);

  const Model& model_;
  std::vector<ExprId> leaves_;
  bool stutter_;
  std::vector<PlainSteps::Role> roles_;
  PlainSteps plain_;
  Evaluator evaluator_;
  const Budget& budget_;
  Interner<Value> states_;
  Interner<Value> view_ids_;
  std::unordered_map<std::uint32_t, std::vector<Step>> steps_;
  bool is_cut_ = false;
  Interner<std::uint32_t> places_;
  std::vector<std::vector<Step>> cut_steps_;
};

}  // namespace hypersafe::witness
