#include "compose/concrete.hpp"

#include "explore/tracer.hpp"

namespace hypersafe::compose {
namespace {

constexpr std::size_t kMostRoundsThroughQuotient = 8;
constexpr std::size_t kMostDriftingPositions = 4096;

class Walker {
 public:
  Walker(const Copies& copies, const Path& path) : copies_(copies), path_(path) {
    const Workshop& workshop = copies.workshop();
    for (std::size_t trace = 0; trace < path.states[0].size(); ++trace) {
      const Copies::Source& source = copies.source(trace);
      tracers_.try_emplace(&source, workshop.context, source.slice, source.explorer->label(), copies.mode().stutter,
                           workshop.budget);
      const auto is_start = [&](StateId id) { return class_of(trace, id) == path.states[0][trace]; };
      const std::vector<StateId>& initial = source.explorer->graph().initial;
      at_.push_back(source.quotient ? *std::find_if(initial.begin(), initial.end(), is_start) : path.states[0][trace]);
      witness.traces.push_back({tracer(trace).start(source.explorer->packed_state(at_.back()))});
    }
  }

  Witness witness;

  void follow(std::size_t first_step) {
    for (std::size_t step = first_step; step < path_.labels.size(); ++step) {
      copies_.workshop().budget.check();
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

void cut_to(Witness& witness, std::size_t length) {
  for (Trace& trace : witness.traces) trace.resize(length + 1);
}

/// The fault at the last position or, where inner traces cause it, the first that the formula holds.
ExprId faulting_leaf(const Context& context, const Problem& problem, const Witness& witness) {
  const std::vector<ExprId> atoms = problem.property.body.atoms();
  if (!problem.property.alternates()) {
    Evaluator evaluator(context);
    evaluator.look_at(witness.frames(witness.length() - 1));
    for (const ExprId atom : atoms) {
      if (evaluator(atom).faulted()) return evaluator(atom).fault;
    }
  }
  const std::vector<ExprId> all = context.exprs.below(atoms);
  return *std::find_if(all.begin(), all.end(), [&](ExprId id) { return context.exprs[id].op == Op::Fault; });
}

}  // namespace

ReachableFault spec_fault(const Context& context, const Problem& problem, Witness witness) {
  Error error = context.error_at(faulting_leaf(context, problem, witness));
  std::vector<ReachableFault::Path> paths;
  for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
    witness.traces[trace].pop_back();
    paths.push_back(
        {problem.property.quantifiers[trace].trace, problem.models[trace], std::move(witness.traces[trace])});
  }
  return {std::move(error), std::move(paths)};
}

void tighten(Witness& witness) {
  const auto alike = [&](std::size_t a, std::size_t b) {
    return std::all_of(witness.traces.begin(), witness.traces.end(),
                       [&](const Trace& trace) { return trace[a] == trace[b]; });
  };
  std::size_t& loop = *witness.loop;
  std::size_t length = witness.length();
  if (!alike(loop, length)) return;
  const std::size_t shortest = witness.prefix.value_or(1);
  for (std::size_t period = 1; period < length - loop; ++period) {
    std::size_t position = (length - loop) % period == 0 ? loop + period : 0;
    while (position != 0 && position < length && alike(position, position - period)) ++position;
    if (position == length && loop + period >= shortest) length = loop + period;
  }
  while (loop > 0 && length > shortest && alike(loop - 1, length - 1)) {
    --loop;
    --length;
  }
  cut_to(witness, length);
}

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
      cut_to(witness, closed_on_cone->second);
      break;
    }
    walker.follow(path.loop);
  }
  for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
    Trace& valuations = witness.traces[trace];
    for (const VarId id : copies.source(trace).slice.with_role(explore::Slice::Role::Input)) {
      valuations.back()[id] = valuations[*witness.loop][id];
    }
  }
  tighten(witness);
  return std::move(witness);
}

}  // namespace hypersafe::compose
