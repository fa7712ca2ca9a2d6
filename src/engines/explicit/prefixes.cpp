#include "compose/class_proof.hpp"
#include "compose/packed_system.hpp"
#include "compose/product.hpp"
#include "engines/explicit/checkpoint.hpp"
#include "engines/explicit/lassos.hpp"
#include "engines/explicit/level_search.hpp"
#include "problem/continuation.hpp"

namespace hypersafe::engines {
namespace {

using search::Flag;

class PrefixSearch {
 public:
  PrefixSearch(const ExplicitSearch& search, const spec::NormalForm& form, const spec::Goal& goal,
               compose::Copies& copies, const compose::Monitor& monitor)
      : search_(search),
        automaton_(monitor.automaton),
        form_(form),
        goal_(goal),
        copies_(copies),
        system_(make_system(search, copies, monitor)),
        stepper_(monitor, true),
        levels_(search, copies, *system_, stepper_, compose::FairProduct::Purpose::Continuation,
                [this](const search::LassoSearch& continuations) { return is_worth_going_on(continuations); }),
        bfs_(levels_.bfs()),
        classes_(copies, form, goal) {}

  Attempt run(std::optional<Checkpoint>& checkpoint, bool is_first_try) {
    if (checkpoint && is_first_try) checkpoint->resume([&](Archive& archive) { transfer(archive); });
    Attempt evidence = search_levels(checkpoint);
    if (proof_by_lassos_) return proof_by_lassos_;
    if (copies_.size() == 1) search_.stats.model_states = 0;
    if (!evidence) return {};
    if (bfs_.on_any_rank(evidence->dead_ends == Known::Yes || system_->met_dead_end()))
      evidence->dead_ends = Known::Yes;
    if (evidence->as<Proved>() != nullptr) {
      evidence->covers_models = !bfs_.on_any_rank(!system_->found_copies_clean());
      evidence->fault_free = evidence->covers_models ? kAnyDepth : 0;
    }
    if (evidence->as<FaultMet>() == nullptr) {
      const Depth searched = evidence->as<Proved>() != nullptr ? kAnyDepth : bfs_.depth() + 1;
      evidence->spec_fault_free = std::min(searched, first_unwatched_);
    }
    return levels_.conclude(evidence);
  }

 private:
  static std::unique_ptr<compose::PrefixSystem> make_system(const ExplicitSearch& search, compose::Copies& copies,
                                                            const compose::Monitor& monitor) {
    if (copies.size() == 1) return std::make_unique<compose::PackedSystem>(copies, monitor.automaton);
    return std::make_unique<compose::Product>(copies, monitor, compose::TupleSystem::Aim::Prefixes,
                                              search.workspace.settings.measure_reductions);
  }

  void transfer(Archive& archive) {
    copies_.transfer(archive);
    automaton_.transfer(archive);
    system_->transfer(archive);
    bfs_.transfer(archive);
    archive.value(first_unwatched_);
    search_.stats.depth = bfs_.depth();
    search_.stats.states = bfs_.states();
  }

  Attempt search_levels(std::optional<Checkpoint>& checkpoint) {
    if (!goal_.never_completes && prefix_goes_on(search_.workspace.context.exprs, search_.task, search_.facts, goal_))
      bfs_.end_at_goal();
    while (!levels_.is_exhausted() && !proof_by_lassos_) {
      if (search_.is_at_bound()) return evidence_of(copies_, CheckedUpTo{search_.stats.depth});
      if (copies_.size() > 1 && levels_.try_quotient(1)) return {};
      if (is_proved_by_classes()) break;
      const bool goes_on = levels_.advance();
      if (system_->has_faulty_start()) return Evidence{FaultMet{0}};
      if (!goes_on) break;
      if (levels_.is_at(Flag::Fault)) return Evidence{FaultMet{bfs_.depth()}};
      if (levels_.is_at(Flag::GoalFault)) return levels_.spec_fault();
      if (levels_.is_at(Flag::Goal) && !goal_.never_completes) {
        if (always_continues()) return least_goal();
        if (const std::optional<compose::Path> path = levels_.continued_goal())
          return evidence_of(search_, copies_, *path, bfs_.depth());
        if (proof_by_lassos_) break;
        if (is_continuation_at_bound_) return evidence_of(copies_, CheckedUpTo{search_.stats.depth});
        search_.workspace.open_prefix.reset();
        first_unwatched_ = std::min(first_unwatched_, bfs_.depth() + 1);
      }
      search_.stats.depth = bfs_.depth();
      if (checkpoint) checkpoint->offer([&](Archive& archive) { transfer(archive); }, search_.is_at_bound());
    }
    return evidence_of(copies_, Proved{});
  }

  /// A search that is bounded, saved or spread over ranks is there to visit the tuples.
  bool is_proved_by_classes() {
    const compose::SearchContext& context = search_.search_context;
    if (!context.reductions.classes || search_.task.depth != kAnyDepth || !search_.task.checkpoint.empty() ||
        context.cluster != nullptr)
      return false;
    const std::optional<std::uint64_t> tuples = classes_.go_on(bfs_.states());
    if (!tuples) return false;
    search_.workspace.method = "induction over classes of states";
    search_.stats.states = *tuples;
    search_.stats.model_states = copies_.model_states();
    return true;
  }

  bool always_continues() const {
    return prefix_goes_on(search_.workspace.context.exprs, search_.task, search_.facts, goal_,
                          [&](std::size_t trace) { return copies_.is_known_live(trace); });
  }

  Attempt least_goal() {
    Attempt evidence = evidence_of(search_, copies_, levels_.least_goal(), bfs_.depth());
    if (std::optional<Witness>& witness = std::get<Found>(evidence.value().outcome).witness)
      witness->repeats_inputs = goal_.has_premises();
    return evidence;
  }

  /// The time may run out before a continuation is found. Rebuilding a path ends a search, so a second search finds the
  /// prefix that is then shown.
  void note_open_prefix() {
    if (search_.workspace.cluster != nullptr) return;
    Task bare = search_.task;
    bare.ends_with_prefix = true;
    bare.depth = bfs_.depth();
    bare.checkpoint.clear();
    Workspace own = search_.workspace;
    const Evidence evidence = find_prefix({bare, search_.facts, own}, form_, goal_);
    const Found* const found = evidence.as<Found>();
    if (found != nullptr && found->witness.value().prefix == bfs_.depth())
      search_.workspace.open_prefix = found->witness;
  }

  /// Continuations are sought on one thread. Where many fail, as when `F p -> F q` holds, the search for lassos shows
  /// much sooner that all do.
  bool is_worth_going_on(const search::LassoSearch& continuations) {
    const bool is_long = continuations.edges() > edges_of_first_look(search_.search_context.reductions, bfs_.states());
    is_continuation_at_bound_ = continuations.nodes() > search_.task.most_states;
    if (is_continuation_at_bound_) return false;
    if (is_long && search_.task.wants_witness && !std::exchange(has_noted_prefix_, true)) note_open_prefix();
    if (!is_long || search_.task.depth != kAnyDepth || std::exchange(has_tried_lassos_, true)) return true;
    Task any = search_.task;
    any.wants_witness = false;
    Workspace own = search_.workspace;
    ExplicitSearch lassos(any, search_.facts, own);
    lassos.search_context.reductions = search_.search_context.reductions;
    const Evidence evidence = find_lasso(lassos, form_, goal_);
    // A prefix may also go on into a fault.
    const auto may_fault = [&](const Model* model) { return search_.facts.total(*model).may_fault; };
    const std::vector<const Model*>& models = search_.task.problem->models;
    if (evidence.as<Proved>() == nullptr ||
        (!evidence.covers_models && std::any_of(models.begin(), models.end(), may_fault)))
      return true;
    proof_by_lassos_ = evidence;
    search_.workspace.method = own.method;
    search_.stats = own.stats;
    return false;
  }

  const ExplicitSearch& search_;
  spec::Automaton& automaton_;
  const spec::NormalForm& form_;
  const spec::Goal& goal_;
  compose::Copies& copies_;
  std::unique_ptr<compose::PrefixSystem> system_;
  compose::AutomatonStepper stepper_;
  LevelSearch levels_;
  search::Bfs& bfs_;
  compose::ClassProof classes_;
  /// From this step on, some premise was followed only as far as a continuation needed, and not watched for faults.
  Depth first_unwatched_ = kAnyDepth;
  bool has_tried_lassos_ = false;
  bool has_noted_prefix_ = false;
  bool is_continuation_at_bound_ = false;
  std::optional<Evidence> proof_by_lassos_;
};

}  // namespace

Evidence find_prefix(const ExplicitSearch& search, const spec::NormalForm& form, const spec::Goal& goal) {
  search.workspace.report_depth(0);
  spec::Automaton automaton(search.search_context.context.exprs, form, goal, search.search_context.budget);
  compose::Copies copies(search.search_context, *search.task.problem, automaton.atoms(), search.mode, goal.invariant,
                         search.task.sharing);
  if (copies.size() > 1 && !copies.start()) return {FaultMet{0}};
  const compose::Monitor monitor(copies, automaton);
  if (search.search_context.cluster != nullptr) automaton.share(*search.search_context.cluster);
  std::optional<Checkpoint> checkpoint;
  if (!search.task.checkpoint.empty()) checkpoint.emplace(search, copies, search.task.checkpoint);
  bool is_first_try = true;
  return with_restarts(copies, [&] {
    return PrefixSearch(search, form, goal, copies, monitor).run(checkpoint, std::exchange(is_first_try, false));
  });
}

}  // namespace hypersafe::engines
