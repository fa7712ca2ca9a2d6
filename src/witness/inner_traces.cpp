#include "witness/inner_traces.hpp"

#include <deque>
#include <map>

#include "base/collections.hpp"
#include "base/interner.hpp"
#include "witness/fair_paths.hpp"
#include "witness/plain_steps.hpp"
#include "witness/tableau.hpp"

namespace hypersafe::witness {
namespace {

using Role = PlainSteps::Role;

std::vector<Role> roles_of(const Exprs& exprs, const Model& model, const std::vector<ExprId>& leaves, bool stutter) {
  std::vector<ExprId> seeds = model.fairness_exprs();
  append(seeds, leaves);
  const std::vector<bool> in_cone = model.cone_of_influence(exprs, std::move(seeds));
  const std::vector<bool> is_free = model.free_variables(exprs);
  std::vector<Role> roles(in_cone.size(), Role::Ignored);
  for (VarId id = 0; id < roles.size(); ++id) {
    if (in_cone[id]) roles[id] = (stutter ? model.variables[id].is_input() : is_free[id]) ? Role::Input : Role::State;
  }
  for (const ExprId leaf : leaves) {
    if (exprs[leaf].op == Op::Next) roles[exprs[leaf].variable()] = Role::State;
  }
  return roles;
}

/// The graph of one inner trace. A view is a step up to what the formula and fairness can see of it.
class InnerGraph {
 public:
  struct View {
    Valuation now;
    Valuation next;
    std::vector<bool> fairness;  ///< a request and a grant per condition
  };
  struct Step {
    std::uint32_t view;
    std::uint32_t target;
    auto operator<=>(const Step&) const = default;
  };

  InnerGraph(const Context& context, const Problem& problem, std::size_t trace, bool stutter, const Budget& budget)
      : model_(*problem.models[trace]),
        leaves_(problem.property.body.leaves_on(context.exprs, trace)),
        stutter_(stutter),
        roles_(roles_of(context.exprs, model_, leaves_, stutter)),
        plain_(context, model_, roles_, budget),
        evaluator_(context),
        budget_(budget) {
    plain_.for_each_initial([&](const Valuation& state, const Valuation& /*same*/) {
      initial.push_back(states_.intern(state));
      return true;
    });
  }

  std::vector<std::uint32_t> initial;
  std::deque<View> views;

  const std::vector<Step>& steps(std::uint32_t id) {
    const auto [entry, is_new] = steps_.try_emplace(id);
    std::vector<Step>& found = entry->second;
    if (!is_new) return found;
    const Valuation state = to_vector(states_[id]);
    plain_.for_each_step(state, [&](const Valuation& now, const Valuation& next) {
      found.push_back({view_of(now, next), states_.intern(next)});
      return true;
    });
    if (found.empty() && stutter_) add_stutters(id, state, found);
    sort_unique(found);
    return found;
  }

 private:
  std::uint32_t view_of(const Valuation& now, const Valuation& next) {
    std::vector<Value> seen;
    evaluator_.look_at(now, next);
    for (const ExprId condition : model_.fairness_exprs()) seen.push_back(evaluator_(condition).value);
    const std::size_t conditions = seen.size();
    for (const ExprId leaf : leaves_) {
      const Expr read = evaluator_.context().exprs[leaf];
      seen.push_back((read.op == Op::Next ? next : now)[read.variable()]);
    }
    const std::uint32_t id = view_ids_.intern(seen);
    if (id == views.size()) views.push_back({now, next, std::vector<bool>(seen.data(), seen.data() + conditions)});
    return id;
  }

  void add_stutters(std::uint32_t id, const Valuation& state, std::vector<Step>& found) {
    std::vector<std::uint64_t> codes(state.size());
    const auto values_of = [&](std::size_t i) {
      return roles_[i] == Role::Input ? model_.variables[i].domain.last_code() + 1 : 1;
    };
    Valuation now = state;
    do {
      budget_.check();
      for (VarId i = 0; i < now.size(); ++i) {
        if (roles_[i] == Role::Input) now[i] = model_.variables[i].domain.value(codes[i]);
      }
      found.push_back({view_of(now, state), id});
    } while (next_tuple(codes, values_of));
  }

  const Model& model_;
  std::vector<ExprId> leaves_;
  bool stutter_;
  std::vector<Role> roles_;
  PlainSteps plain_;
  Evaluator evaluator_;
  const Budget& budget_;
  Interner<Value> states_;
  Interner<Value> view_ids_;
  std::unordered_map<std::uint32_t, std::vector<Step>> steps_;
};

/// The product of the witness, the inner graphs and the tableau. A node is a state per inner trace, the position in the
/// witness and the tableau's state.
class InnerProduct {
 public:
  InnerProduct(const Context& context, const Problem& problem, const Witness& witness, Stuttering stuttering,
               const Budget& budget)
      : witness_(witness), budget_(budget), evaluator_(context), tableau_(problem.property.body, budget) {
    for (std::size_t trace = witness.traces.size(); trace < problem.models.size(); ++trace) {
      graphs_.emplace_back(context, problem, trace, problem.models[trace]->stutters(stuttering), budget);
    }
    const Tableau::Demand whole{problem.property.body.root(), !problem.property.quantifiers.back().universal};
    const std::uint32_t start = number_of({{whole}, {}});
    for_each_choice([&](std::size_t trace) { return graphs_[trace].initial.size(); },
                    [&](const std::vector<std::size_t>& choice) {
                      std::vector<std::uint32_t> node;
                      for (std::size_t trace = 0; trace < choice.size(); ++trace)
                        node.push_back(graphs_[trace].initial[choice[trace]]);
                      append(node, std::array{0U, start});
                      nodes_.intern(node);
                    });
  }

  bool has_answer() {
    for (std::uint32_t id = 0; id < nodes_.size(); ++id) {
      if (witness_.prefix == nodes_[id][graphs_.size()]) return true;
      expand(id);
    }
    return has_fair_path(nodes_.size(), std::move(edges_), conditions(), budget_);
  }

 private:
  struct Marks {
    std::vector<bool> fairness;
    std::set<Tableau::Demand> postponed;
    auto operator<=>(const Marks&) const = default;
  };
  struct Move {
    std::uint32_t target;
    std::uint32_t marks;
  };

  template <class SizeOf, class Visit>
  void for_each_choice(SizeOf size_of, Visit visit) {
    for (std::size_t trace = 0; trace < graphs_.size(); ++trace) {
      if (size_of(trace) == 0) return;
    }
    std::vector<std::size_t> choice(graphs_.size());
    do {
      if (++ticks_ % 256 == 0) budget_.check();
      visit(choice);
    } while (next_tuple(choice, size_of));
  }

  std::uint32_t number_of(const Tableau::State& state) {
    const auto [entry, is_new] = state_numbers_.try_emplace(state, states_.size());
    if (is_new) states_.push_back(&entry->first);
    return entry->second;
  }

  /// `situation` is like a node, with views in place of states.
  const std::vector<Move>& moves_in(const std::vector<std::uint32_t>& situation) {
    const std::uint32_t id = situations_.intern(situation);
    if (id < moves_by_situation_.size()) return *moves_by_situation_[id];
    std::vector<Frame> frames = witness_.frames(situation[graphs_.size()]);
    std::vector<bool> fairness;
    for (std::size_t trace = 0; trace < graphs_.size(); ++trace) {
      const InnerGraph::View& view = graphs_[trace].views[situation[trace]];
      frames.push_back({&view.now, &view.next});
      append(fairness, view.fairness);
    }
    evaluator_.look_at(frames);
    const auto [entry, is_new] = moves_.try_emplace({situation.back(), tableau_.letter(evaluator_), fairness});
    for (const Tableau::Move& move :
         is_new ? tableau_.moves(*states_[situation.back()], std::get<1>(entry->first)) : std::set<Tableau::Move>{}) {
      const std::uint32_t marks = marks_.try_emplace({fairness, move.postponed}, marks_.size()).first->second;
      entry->second.push_back({number_of(move.target), marks});
    }
    return *moves_by_situation_.emplace_back(&entry->second);
  }

  void expand(std::uint32_t id) {
    const std::size_t inner = graphs_.size();
    std::vector<std::uint32_t> situation = to_vector(nodes_[id]);
    std::vector<std::uint32_t> target = situation;
    if (++target[inner] == witness_.length() && !witness_.prefix)
      target[inner] = static_cast<std::uint32_t>(*witness_.loop);
    std::vector<const std::vector<InnerGraph::Step>*> steps;
    for (std::size_t trace = 0; trace < inner; ++trace) steps.push_back(&graphs_[trace].steps(situation[trace]));
    for_each_choice([&](std::size_t trace) { return steps[trace]->size(); },
                    [&](const std::vector<std::size_t>& choice) {
                      for (std::size_t trace = 0; trace < inner; ++trace) {
                        situation[trace] = (*steps[trace])[choice[trace]].view;
                        target[trace] = (*steps[trace])[choice[trace]].target;
                      }
                      for (const Move& move : moves_in(situation)) {
                        target.back() = move.target;
                        const std::uint32_t reached = nodes_.intern(target);
                        if (!witness_.prefix) edges_.push_back({id, reached, move.marks});
                      }
                    });
  }

  std::vector<Condition> conditions() const {
    std::set<Tableau::Demand> promises;
    for (const auto& [marks, number] : marks_) promises.insert(marks.postponed.begin(), marks.postponed.end());
    const std::size_t of_models = marks_.empty() ? 0 : marks_.begin()->first.fairness.size() / 2;
    std::vector<Condition> all(of_models + promises.size(),
                               {std::vector(marks_.size(), true), std::vector(marks_.size(), true)});
    for (const auto& [marks, number] : marks_) {
      std::size_t i = 0;
      for (; i < of_models; ++i) {
        all[i].is_requested[number] = marks.fairness[2 * i];
        all[i].is_granted[number] = marks.fairness[2 * i + 1];
      }
      for (const Tableau::Demand& promise : promises) all[i++].is_granted[number] = !marks.postponed.contains(promise);
    }
    return all;
  }

  const Witness& witness_;
  const Budget& budget_;
  Evaluator evaluator_;
  Tableau tableau_;
  std::deque<InnerGraph> graphs_;
  std::map<Tableau::State, std::uint32_t> state_numbers_;
  std::vector<const Tableau::State*> states_;
  std::map<Marks, std::uint32_t> marks_;
  std::map<std::tuple<std::uint32_t, std::vector<Kleene>, std::vector<bool>>, std::vector<Move>> moves_;
  Interner<std::uint32_t> situations_;
  std::vector<const std::vector<Move>*> moves_by_situation_;
  Interner<std::uint32_t> nodes_;
  std::vector<MarkedEdge> edges_;
  std::size_t ticks_ = 0;
};

}  // namespace

bool inner_traces_answer(const Context& context, const Problem& problem, const Witness& witness, Stuttering stuttering,
                         const Budget& budget) {
  return InnerProduct(context, problem, witness, stuttering, budget).has_answer();
}

}  // namespace hypersafe::witness
