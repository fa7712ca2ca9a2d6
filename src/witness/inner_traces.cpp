#include "witness/inner_traces.hpp"

#include <deque>
#include <map>

#include "base/collections.hpp"
#include "base/interner.hpp"
#include "witness/fair_paths.hpp"
#include "witness/inner_graph.hpp"
#include "witness/tableau.hpp"

namespace hypersafe::witness {
namespace {

/// The product of the witness, the inner graphs and the tableau. A node is a state per inner trace, the position in the
/// witness and the tableau's state.
class InnerProduct {
 public:
  InnerProduct(const Context& context, const Problem& problem, const Witness& witness, Stuttering stuttering,
               const Budget& budget)
      : witness_(witness),
        has_trajectory_(problem.property.trajectories() != 0),
        first_inner_(has_trajectory_ ? problem.property.runs() : witness.traces.size()),
        budget_(budget),
        evaluator_(context),
        tableau_(problem.property.body, budget) {
    for (std::size_t trace = first_inner_; trace < problem.models.size(); ++trace) {
      if (problem.property.run_of(trace) < witness.traces.size()) {
        graphs_.emplace_back(context, problem, trace, witness, budget);
      } else {
        graphs_.emplace_back(context, problem, trace, problem.models[trace]->stutters(stuttering), budget);
      }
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
    bool operator<(const Marks& other) const {
      return std::tie(fairness, postponed) < std::tie(other.fairness, other.postponed);
    }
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
    frames.resize(first_inner_);
    std::vector<bool> fairness;
    bool all_pause = true;
    for (std::size_t trace = 0; trace < graphs_.size(); ++trace) {
      const InnerGraph::View& view = graphs_[trace].views[situation[trace]];
      frames.push_back({&view.now, &view.next});
      append(fairness, view.fairness);
      all_pause &= view.pauses;
    }
    if (all_pause) return *moves_by_situation_.emplace_back(&no_moves_);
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
    if (!has_trajectory_ && ++target[inner] == witness_.length() && !witness_.prefix)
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
  /// The atoms then read only the traces that it makes, and the position in the witness stays 0.
  bool has_trajectory_;
  std::size_t first_inner_;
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
  const std::vector<Move> no_moves_;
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
