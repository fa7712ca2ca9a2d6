#include "base/collections.hpp"
#include "check/checkpoint.hpp"
#include "compose/packed_system.hpp"
#include "compose/product.hpp"

namespace hypersafe::check {
namespace {

using compose::Fan;
using compose::Path;
using compose::Tuple;
using search::Flag;

class PrefixSearch {
 public:
  PrefixSearch(const Query& query, const spec::Goal& goal, compose::Copies& copies, const compose::Monitor& monitor)
      : query_(query),
        automaton_(monitor.automaton),
        goal_(goal),
        copies_(copies),
        system_(make_system(query, copies, monitor)),
        bfs_(*system_, query.workshop.workers, query.workshop.budget, query.workshop.cluster,
             [&query] { query.report_progress(); }),
        mover_(monitor, true),
        continuations_(copies, mover_, compose::FairProduct::OnFault::Accept) {}

  Finding run(std::optional<Checkpoint>& checkpoint, bool is_first_try) {
    query_.stats.depth = 0;
    if (checkpoint && is_first_try) checkpoint->resume([&](Archive& archive) { transfer(archive); });
    Finding finding = search(checkpoint);
    finding.met_dead_end = bfs_.on_any_rank(finding.met_dead_end || system_->met_dead_end());
    if (!finding.is_found && !finding.is_cut)
      finding.models_are_clean = !bfs_.on_any_rank(!system_->found_copies_clean());
    query_.stats.savings = copies_.savings();
    append(query_.stats.savings, system_->savings(bfs_));
    return finding;
  }

 private:
  static std::unique_ptr<compose::PrefixSystem> make_system(const Query& query, compose::Copies& copies,
                                                            const compose::Monitor& monitor) {
    if (copies.size() == 1) return std::make_unique<compose::PackedSystem>(copies, monitor.automaton);
    return std::make_unique<compose::Product>(copies, monitor, query.options.measure_reductions);
  }

  void transfer(Archive& archive) {
    copies_.transfer(archive);
    automaton_.transfer(archive);
    system_->transfer(archive);
    bfs_.transfer(archive);
    query_.stats.depth = bfs_.depth();
    query_.stats.states = bfs_.states();
  }

  Finding search(std::optional<Checkpoint>& checkpoint) {
    Stats& stats = query_.stats;
    while (bfs_.depth() == 0 || bfs_.upcoming() != 0) {
      if (query_.is_too_deep()) return not_found(copies_, true);
      if (copies_.size() > 1 && copies_.improve(effort())) throw Restart{};
      if (!bfs_.advance()) break;
      stats.states = bfs_.states();
      stats.transitions = bfs_.transitions();
      stats.model_states = copies_.size() == 1 ? 0 : copies_.model_states();
      if (!bfs_.flagged(Flag::Fault).empty()) throw compose::FaultMet{};
      if (!bfs_.flagged(Flag::GoalFault).empty()) return spec_fault();
      if (!bfs_.flagged(Flag::Goal).empty()) {
        if (std::optional<Finding> finding = always_continues() ? least_goal() : continued_goal())
          return std::move(*finding);
      }
      stats.depth = bfs_.depth();
      if (checkpoint) checkpoint->offer([&](Archive& archive) { transfer(archive); }, query_.is_too_deep());
    }
    return not_found(copies_, false);
  }

  /// The transitions up to the end of the next level. It is estimated from counts that do not depend on scheduling,
  /// because it decides which graphs the witness comes from.
  double effort() const {
    constexpr double kMostPairsPerInitialState = 1024;
    double initial_tuples = 1;
    double initial_states = 0;
    double degrees = 0;
    for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
      const compose::Graph& graph = copies_.graph(trace);
      initial_tuples *= static_cast<double>(graph.initial.size());
      initial_states += static_cast<double>(graph.initial.size());
      degrees += 1 + static_cast<double>(graph.targets.size()) / static_cast<double>(graph.size() + 1);
    }
    if (bfs_.depth() != 0) return degrees * static_cast<double>(bfs_.states());
    return degrees * std::min(initial_tuples, kMostPairsPerInitialState * initial_states);
  }

  bool always_continues() const {
    if (query_.problem.property.kind == Property::Kind::Invariant) return true;
    for (std::size_t trace = 0; trace < copies_.size(); ++trace) {
      if (!copies_.always_continues(trace) || (goal_.has_premises() && !copies_.is_total(trace))) return false;
    }
    return compose::premises_read_only_inputs(query_.workshop, query_.problem, goal_);
  }

  Path path_to(const search::Key& key) { return system_->path_through(bfs_.path_to(key)); }

  const Fan& fan_of(const Tuple& tuple) {
    for (std::size_t trace = 0; trace < copies_.size(); ++trace) copies_.ensure_expanded(trace, tuple.ids[trace]);
    return mover_.fan(tuple.ids, tuple.state);
  }

  Finding spec_fault() {
    const search::Key key = bfs_.least(Flag::GoalFault);
    const Tuple last = system_->tuple_of(key);
    Path path = path_to(key);
    path.extend(copies_, fan_of(last).faulting_groups.data());
    path.ending = Path::Ending::SpecFault;
    return found(query_, copies_, path, {});
  }

  std::optional<Finding> least_goal() {
    if (!query_.wants_witness) return found(query_, copies_, {}, {});
    const search::Key key = bfs_.least(Flag::Goal);
    const Tuple last = system_->tuple_of(key);
    Path path = path_to(key);
    const Fan& fan = fan_of(last);
    const auto completes = [](const Fan::Move& move) { return spec::Automaton::is_complete(move.target); };
    path.extend(copies_, fan.groups_of(*std::find_if(fan.moves.begin(), fan.moves.end(), completes)));
    Finding finding = found(query_, copies_, path, bfs_.depth());
    finding.witness->repeats_inputs = goal_.has_premises();
    return finding;
  }

  // The goals are tried in growing batches: the first usually goes on, and each try has a fixed cost.
  std::optional<Finding> continued_goal() {
    const std::vector<search::Key> goals = bfs_.sorted(Flag::Goal);
    for (std::size_t first = 0; first < goals.size(); first = 2 * first + 1) {
      std::vector<search::NodeId> roots;
      std::unordered_map<search::NodeId, const search::Key*> goal_before;
      for (const search::Key& key : std::span(goals).subspan(first, std::min(first + 1, goals.size() - first))) {
        const Tuple goal = system_->tuple_of(key);
        const search::NodeId own = continuations_.node(goal.ids, goal.state);
        if (continuations_.first_alike(own, goal) != own) continue;
        continuations_.for_each_step(goal, [&](const auto* /*groups*/, auto targets, const Fan::Move& move) {
          if (!spec::Automaton::is_complete(move.target)) return;
          const search::NodeId root = continuations_.node(targets, move.target);
          if (goal_before.emplace(root, &key).second) roots.push_back(root);
        });
      }
      const auto continuation = continuations_.find(roots);
      if (!continuation) continue;
      if (!query_.wants_witness) return found(query_, copies_, {}, {});
      const Tuple start{continuation->first.states[0], continuation->second};
      const search::Key& key = *goal_before.at(continuations_.node(start.ids, start.state));
      const Tuple last = system_->tuple_of(key);
      Path path = path_to(key);
      continuations_.extend(path, last, start);
      path.append(continuation->first);
      return found(query_, copies_, path, bfs_.depth());
    }
    return {};
  }

  const Query& query_;
  spec::Automaton& automaton_;
  const spec::Goal& goal_;
  compose::Copies& copies_;
  std::unique_ptr<compose::PrefixSystem> system_;
  search::Bfs bfs_;
  compose::MonitorMover mover_;
  compose::FairProduct continuations_;
};

}  // namespace

Finding find_prefix(const Query& query, const spec::NormalForm& form, const spec::Goal& goal) {
  spec::Automaton automaton(query.workshop.context.exprs, form, goal, query.workshop.budget);
  compose::Copies copies(query.workshop, query.problem, automaton.atoms(), query.mode, goal.invariant);
  if (copies.size() > 1) copies.start();
  const compose::Monitor monitor(copies, automaton);
  if (query.workshop.cluster != nullptr) automaton.share(*query.workshop.cluster);
  std::optional<Checkpoint> checkpoint;
  if (!query.checkpoint.empty()) checkpoint.emplace(query, copies, query.checkpoint);
  bool is_first_try = true;
  return with_restarts(
      [&] { return PrefixSearch(query, goal, copies, monitor).run(checkpoint, std::exchange(is_first_try, false)); });
}

}  // namespace hypersafe::check
