#pragma once

#include "check/portfolio.hpp"

namespace hypersafe::check {

/// The answer to a question that a search for traces has left open.
template <class T>
struct Finding {
  std::optional<T> found;
  /// Set if nothing was found only because the engines gave up.
  std::optional<Answer> obstacle;
};

/// Nothing while the engines are at work. The caller waits for the portfolio and asks again.
template <class T>
using Pending = std::optional<T>;

/// Answers a task about traces by the explicit engine alone, as far as a fixed count of states allows. The answer
/// depends on nothing but the task. It is CheckedUpTo or GaveUp if the count does not suffice.
Answer solve_by_counted_work(Session& session, Portfolio& portfolio, Task task);

/// Sets the tasks that answer such questions about a problem, unless the answer is known from an earlier one.
class FollowUps {
 public:
  FollowUps(Session& session, Portfolio& portfolio, const Problem& problem);

  /// Notes what a search for traces has shown of the models.
  void learn_from(const engines::Evidence& evidence);

  /// The fault that takes the fewest steps, if that is at most `within`. Of two that tie, a model's comes first.
  Pending<Finding<Fault>> first_fault(const Task& search, Depth within, Depth spec_fault_free, const Terms& terms = {});

  /// False if the problem's models have no dead end that could stutter, whatever their states.
  bool may_have_dead_end() const;
  /// Finds a dead end that a search of about so many states meets.
  Pending<Finding<DeadEnd>> dead_end(std::size_t states, const Terms& terms = {});

  /// Finds the model if that has no trace. For an invariant, an initial state is enough.
  Pending<Finding<const Model*>> without_traces(const Model& model, const Task& search);
  /// Waits for the answer, whose `found` is set unless a budget was spent. Whether it is Finite never depends on
  /// timing.
  Finding<Endurance> endurance_of(const Model& model, const Task& search);

 private:
  const ModelFacts& facts_of(const Model& model) const { return *session_.facts.of(session_.context.exprs, model); }
  bool may_have_dead_end(const Model& model) const { return !model.has_assumptions && !facts_of(model).is_live; }
  bool is_known_live(const Model& model, const Task& search) const;
  Finding<Endurance> try_long_run(const Model& model);
  Pending<Finding<Fault>> first_model_fault(Depth within, const Terms& terms);

  Session& session_;
  Portfolio& portfolio_;
  /// Each model stands here once.
  std::vector<const Model*> models_;
  bool spec_may_fault_;
};

}  // namespace hypersafe::check
