#include "compose/concrete.hpp"

#include "explore/tracer.hpp"
#include "witness/lassos.hpp"

namespace hypersafe::compose {
namespace {

constexpr std::size_t kMostRoundsThroughQuotient = 8;
constexpr std::size_t kMostDriftingPositions = 4096;

class Walker {
 public:
  Walker(const Copies& copies, const Path& path) : copies_(copies), path_(path) {
    const SearchContext& search_context = copies.search_context();
    for (std::size_t trace = 0; trace < path.states[0].size(); ++trace) {
      const Copies::Source& source = copies.source(trace);
      tracers_.try_emplace(&source, search_context.context, source.slice, source.explorer->label(), source.stutters,
                           search_context.budget);
      const auto is_start = [&](StateId id) { return class_of(trace, id) == path.states[0][trace]; };
      const std::vector<StateId>& initial = source.explorer->graph().initial;
      at_.push_back(source.quotient ? *std::find_if(initial.begin(), initial.end(), is_start) : path.states[0][trace]);
      witness.traces.push_back({tracer(trace).start(source.explorer->packed_state(at_.back()))});
    }
  }

  Witness witness;

  void follow(std::size_t first_step) {
    for (std::size_t step = first_step; step < path_.labels.size(); ++step) {
      copies_.search_context().budget.check();
      for (std::size_t trace = 0; trace < at_.size(); ++trace)
        advance(trace, path_.labels[step][trace], path_.states[step + 1][trace]);
    }
  }

  /// The start of an earlier round of the loop that the last position repeats.
  std::optional<std::size_t> repeated(bool stored_only) {
    for (std::size_t position = path_.loop; position < witness.length(); position += path_.labels.size() - path_.loop) {
      std::size_t trace = 0;
      while (trace < at_.size() &&
             tracer(trace).same_state(witness.traces[trace][position], witness.traces[trace].back(), stored_only))
        ++trace;
      if (trace == at_.size()) return position;
    }
    return {};
  }

  void add_faulty_step() {
    std::size_t trace = 0;
    while (copies_.source(trace).explorer->graph().shape_of(at_[trace]).status() != explore::Status::Faults) ++trace;
    Valuation now = witness.traces[trace].back();
    Valuation next = tracer(trace).faulty_step(now);
    witness.faulty_step = {trace, std::move(now), std::move(next)};
  }

 private:
  explore::Tracer& tracer(std::size_t trace) { return tracers_.at(&copies_.source(trace)); }

  StateId class_of(std::size_t trace, StateId id) const {
    return copies_.source(trace).quotient ? copies_.source(trace).partition.class_of[id] : id;
  }

  void advance(std::size_t trace, LabelId label, StateId wanted) {
    const explore::Explorer& explorer = *copies_.source(trace).explorer;
    StateId target = explore::StateIndex::kAbsent;
    explorer.graph().for_each_edge(at_[trace], [&](LabelId own, StateId candidate) {
      if (own == label && class_of(trace, candidate) == wanted) target = std::min(target, candidate);
    });
    at_[trace] = target;
    Trace& valuations = witness.traces[trace];
    Valuation next = tracer(trace).step(valuations.back(), explorer.packed_state(target), explorer.packed_label(label));
    valuations.push_back(std::move(next));
  }

  const Copies& copies_;
  const Path& path_;
  std::map<const Copies::Source*, explore::Tracer> tracers_;
  std::vector<StateId> at_;
};

}  // namespace

std::optional<Witness> concretize(const Copies& copies, const Path& path, std::optional<std::size_t> prefix) {
  Walker walker(copies, path);
  Witness& witness = walker.witness;
  witness.prefix = prefix;
  walker.follow(0);
  if (path.ending == Path::Ending::ModelFault) walker.add_faulty_step();
  if (path.ending != Path::Ending::Loop) return std::move(witness);

  std::optional<std::pair<std::size_t, std::size_t>> closed_on_cone;
  for (std::size_t round = 1; !(witness.loop = walker.repeated(false)); ++round) {
    if (!closed_on_cone) {
      if (const std::optional<std::size_t> loop = walker.repeated(true)) closed_on_cone = {*loop, witness.length()};
    }
    if (!closed_on_cone && round >= kMostRoundsThroughQuotient) return {};
    if (closed_on_cone && witness.length() > kMostDriftingPositions) {
      witness.loop = closed_on_cone->first;
      witness::cut_to(witness, closed_on_cone->second);
      break;
    }
    walker.follow(path.loop);
  }
  for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
    Trace& valuations = witness.traces[trace];
    for (const VarId id : copies.source(trace).slice.with_role(Slice::Role::Input)) {
      valuations.back()[id] = valuations[*witness.loop][id];
    }
  }
  witness::tighten(witness);
  return std::move(witness);
}

}  // namespace hypersafe::compose
