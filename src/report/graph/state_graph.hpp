#pragma once

#include <map>

#include "check/decision.hpp"
#include "witness/walker.hpp"

namespace hypersafe::report {

/// The states of a model, with its inputs at their plainest values, its steps, and the labels of both.
class StateGraph {
 public:
  using Steps = std::vector<witness::Walker::Step>;

  static constexpr std::size_t kMostStepsPerState = 4096;

  /// Of many variables, the labels show those that matter to `checked`, which may be null.
  StateGraph(const Context& context, const Model& model, const Checked* checked, const Budget& budget);

  std::vector<Valuation> initial();
  /// It stops at one more than kMostStepsPerState.
  const Steps& steps(const Valuation& state);
  Valuation state_of(Valuation valuation) const;

  /// No two states get the same lines: where their values look alike or are cut short, the later ones are numbered.
  std::vector<std::string> label(const Valuation& state);
  /// The action and the inputs of a step.
  std::string inputs(const Valuation& step);
  /// The same for a step of a witness, which may repeat a dead end.
  std::string inputs_taken(const Valuation& now, const Valuation& next);

 private:
  struct Signal {
    std::string name;
    Named source;
    int relevance = 0;
  };
  struct Signals {
    std::vector<Signal> shown;
    bool has_more = false;

    void keep_most_relevant();
  };

  std::vector<std::string> values(const Signals& signals, const Valuation& valuation);

  Evaluator evaluator_;
  witness::Walker walker_;
  bool may_stutter_;
  Signals stored_;
  Signals inputs_;
  std::map<Valuation, Steps> steps_;
  std::map<std::vector<std::string>, std::vector<Valuation>> labelled_;
};

}  // namespace hypersafe::report
