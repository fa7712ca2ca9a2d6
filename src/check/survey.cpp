#include "check/survey.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include "compose/packed_system.hpp"
#include "explore/tracer.hpp"

namespace hypersafe::check {
namespace {

using search::Flag;

class Survey {
 public:
  /// Without `whole`, it looks only at what can cause a fault or a dead end.
  Survey(const compose::Workshop& workshop, const Options& options, const Model& model, bool whole, Cluster* cluster)
      : workshop_(workshop),
        slice_(workshop.context.exprs, workshop.total(model), {},
               {.cone = workshop.reductions.cone && !whole,
                .free_as_inputs = workshop.reductions.free_inputs,
                .fairness = false}),
        system_(workshop, slice_),
        bfs_(system_, workshop.workers, workshop.budget, cluster, [this, &options] {
          if (options.progress) options.progress({bfs_.depth(), bfs_.states()});
        }) {}

  const search::Bfs& bfs() const { return bfs_; }
  const explore::Slice& slice() const { return slice_; }
  bool is_total() const { return system_.stepper().is_total(); }

  /// False once the search is exhaustive.
  bool advance() {
    try {
      return bfs_.advance();
    } catch (const compose::FaultMet&) {
      Evaluator evaluator(workshop_.context);
      throw fault(judge_initial(slice_.model(), tracer().faulty_start(), evaluator), {});
    }
  }

  /// Throws if the last level has a fault.
  void check_faults() {
    if (bfs_.flagged(Flag::Fault).empty()) return;
    Trace trace = path_to(Flag::Fault);
    const Valuation next = tracer().faulty_step(trace.back());
    Evaluator evaluator(workshop_.context);
    const Judgement judgement = judge_step(slice_.model(), trace.back(), next, evaluator);
    throw fault(judgement, std::move(trace));
  }

  /// It ends the search.
  Trace path_to(Flag flag) {
    const std::vector<search::Key> keys = bfs_.path_to(bfs_.least(flag));
    explore::Tracer steps = tracer();
    Trace trace{steps.start(system_.state_of(keys[0].data()).data())};
    Evaluator evaluator(workshop_.context);
    for (const search::Key& key : std::span(keys).subspan(1)) {
      Valuation next = steps.step(trace.back(), system_.state_of(key.data()).data(), {});
      if (!judge_step(slice_.model(), trace.back(), next, evaluator).allowed())
        throw std::logic_error("a path fails its replay");
      trace.push_back(std::move(next));
    }
    return trace;
  }

 private:
  explore::Tracer tracer() const { return {workshop_.context, slice_, {}, false, workshop_.budget}; }

  ReachableFault fault(const Judgement& judgement, Trace trace) const {
    if (!judgement.fault) throw std::logic_error("a fault fails its replay");
    return {*judgement.fault, {{"", &slice_.model(), std::move(trace)}}};
  }

  const compose::Workshop& workshop_;
  explore::Slice slice_;
  compose::PackedSystem system_;
  search::Bfs bfs_;
};

}  // namespace

void Surveys::rule_out_faults(std::span<const Model* const> models, std::size_t positions) {
  // The models advance together, so that a huge one does not hide a shallow fault in another.
  std::map<std::size_t, Survey> open;
  for (std::size_t i = 0; i < models.size(); ++i) {
    const bool is_repeated =
        std::find(models.begin(), models.end(), models[i]) != models.begin() + static_cast<std::ptrdiff_t>(i);
    if (is_repeated || !workshop_.total(*models[i]).may_fault || known_[models[i]].faultless_positions >= positions)
      continue;
    open.try_emplace(i, workshop_, options_, *models[i], false, workshop_.cluster);
  }
  for (std::size_t level = 1; level <= positions && !open.empty(); ++level) {
    for (auto entry = open.begin(); entry != open.end();) {
      const bool goes_on = entry->second.advance();
      entry->second.check_faults();
      std::size_t& faultless = known_[models[entry->first]].faultless_positions;
      faultless = std::max(faultless, goes_on ? level : kUnbounded);
      entry = goes_on ? std::next(entry) : open.erase(entry);
    }
  }
}

std::optional<DeadEnd> Surveys::dead_end(const Model& model, std::size_t states) {
  Known& known = known_[&model];
  if (known.dead_end || known.live_states >= states || model.next.constraints.empty()) return known.dead_end;
  Survey survey(workshop_, options_, model, false, states == kUnbounded ? workshop_.cluster : nullptr);
  bool goes_on = !survey.is_total();
  while (goes_on && survey.bfs().states() < states) {
    goes_on = survey.advance();
    if (survey.bfs().flagged(Flag::DeadEnd).empty()) continue;
    return known.dead_end = DeadEnd{&model, survey.path_to(Flag::DeadEnd)};
  }
  known.live_states = goes_on ? states : kUnbounded;
  return {};
}

void Surveys::count(const Model& model, Census& census) const {
  Survey survey(workshop_, options_, model, true, workshop_.cluster);
  boost::multiprecision::cpp_int unstored = 1;
  for (VarId id = 0; id < model.variables.size(); ++id) {
    if (model.variables[id].is_input() || survey.slice().roles[id] == explore::Slice::Role::Stored) continue;
    unstored *= boost::multiprecision::cpp_int(model.variables[id].domain.last_code()) + 1;
  }
  const auto record = [&] { census.states = boost::multiprecision::cpp_int(unstored * survey.bfs().states()).str(); };
  try {
    while (survey.advance()) {
      survey.check_faults();
      census.diameter = survey.bfs().depth();
      if (!census.dead_end && !survey.bfs().flagged(Flag::DeadEnd).empty()) {
        census.dead_end = Surveys(workshop_, options_).dead_end(model, kUnbounded);
      }
    }
  } catch (const Stopped&) {
    record();
    throw;
  }
  record();
}

}  // namespace hypersafe::check
