#include "compose/copies.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"

namespace hypersafe::compose {
namespace {

using Role = Slice::Role;

// A unit of exploration costs about 8 product transitions, and an edge in a bisimulation about 40.
// Up to the size of a small graph, exploring ahead may cost more than the search, which the quotient may cut short.
constexpr double kFreeExploration = 1 << 12;
constexpr double kSmallGraph = 1 << 17;
constexpr double kEffortPerSmallExploration = 2;
constexpr double kEffortPerExploration = 24;
constexpr double kFreeBisimulationEdges = 1 << 15;
constexpr double kEffortPerBisimulationEdge = 256;

}  // namespace

Copies::Copies(const SearchContext& search_context, const Problem& problem, std::span<const ExprId> atoms, Mode mode,
               ExprId invariant, const Sharing* sharing)
    : search_context_(search_context), mode_(mode) {
  Exprs& exprs = search_context.context.exprs;
  const bool may_narrow = search_context.reductions.join && std::none_of(atoms.begin(), atoms.end(), [&](ExprId atom) {
                            return exprs[atom].may_fault();
                          });
  const std::vector<ExprId> leaves =
      exprs.leaves(mode.serves_witness ? problem.property.body.atoms() : to_vector(atoms));
  for (std::size_t trace = 0; trace < problem.models.size(); ++trace) {
    if (problem.property.run_of(trace) != trace) {
      source_of_.push_back(source_of_[problem.property.run_of(trace)]);
      continue;
    }
    const Model& model = *problem.models[trace];
    // A dead end that stutters keeps its free variables too, so they are no inputs then.
    const bool free_as_inputs =
        search_context.reductions.free_inputs && (!model.stutters(mode.stuttering) || model.next.constraints.empty());
    std::vector<ExprId> read = leaves;
    std::erase_if(read, [&](ExprId leaf) { return problem.property.run_of(exprs[leaf].trace()) != trace; });
    Slice slice(exprs, narrowed(model, trace, may_narrow ? invariant : kTrue), read,
                {search_context.reductions.cone, free_as_inputs, mode.fairness});
    const auto same = std::find_if(sources_.begin(), sources_.end(), [&](const Source& s) { return s.slice == slice; });
    source_of_.push_back(same != sources_.end() ? &*same : &sources_.emplace_back(std::move(slice)));
  }
  for (Source& source : sources_) {
    source.is_narrowed = source.slice.total != &search_context.facts.total(source.slice.model());
    source.stutters = source.slice.model().stutters(mode.stuttering) && !source.is_narrowed;
    for (const Fairness& condition : source.slice.total->fairness) {
      if (mode.fairness) append(source.observed.on_edges, std::array{condition.request, condition.grant});
    }
  }
  FaultAnalysis faults(exprs);
  for (const ExprId atom : atoms) atoms_.push_back(faults.split(atom));
  cut_atoms();
  for (Source& source : sources_) {
    const bool may_agree = sharing != nullptr && may_narrow && sources_.size() == 1;
    if (search_context.reductions.cases)
      source.observed.agreed = may_agree ? agreed_under(*sharing) : explore::Agreed();
    source.explorer.emplace(exprs, source.slice, source.observed, source.stutters, search_context.workers,
                            search_context.budget);
    if (search_context.kept == nullptr || search_context.kept->empty()) continue;
    std::optional<explore::Explorer::Findings> findings = search_context.kept->take(recipe_of(source));
    source.is_kept = findings.has_value();
    if (findings) source.explorer->adopt(std::move(*findings));
  }
}

Copies::~Copies() {
  if (search_context_.stats != nullptr && std::uncaught_exceptions() != 0)
    search_context_.stats->model_states = model_states();
}

KeptGraphs::Recipe Copies::recipe_of(const Source& source) const {
  return KeptGraphs::recipe_of(search_context_.context.exprs, source.slice, source.observed, source.stutters);
}

// A small graph is explored again, so that a property's counterexample does not depend on the properties before it.
void Copies::keep_graphs(bool was_cut_short) {
  constexpr std::size_t kBytesPerState = 40;
  constexpr std::size_t kPartsOfMemory = 8;
  KeptGraphs::Entries entries;
  for (Source& source : sources_) {
    if (was_cut_short && !source.is_kept) continue;
    const Graph& graph = source.explorer->graph();
    const std::size_t bytes = graph.size() * kBytesPerState + graph.targets.size() * sizeof(StateId);
    const bool is_worth_it = static_cast<double>(source.explorer->work()) > kSmallGraph &&
                             bytes < search_context_.budget.memory_limit() / kPartsOfMemory;
    if (search_context_.kept != nullptr && source.explorer->is_complete() && is_worth_it)
      entries.emplace_back(recipe_of(source), source.explorer->release());
  }
  if (!entries.empty()) search_context_.kept->replace(std::move(entries));
}

// A premise about one trace's inputs becomes a constraint, so that the inputs that it forbids are never enumerated.
const TotalModel& Copies::narrowed(const Model& model, std::size_t trace, ExprId invariant) {
  Exprs& exprs = search_context_.context.exprs;
  const TotalModel& whole = search_context_.facts.total(model);
  if (whole.may_fault || !model.next.constraints.empty()) return whole;
  std::vector<ExprId> own;
  for (const ExprId conjunct : exprs.conjuncts(invariant)) {
    const std::vector<ExprId> leaves = exprs.leaves({&conjunct, 1});
    const auto is_own = [&](ExprId leaf) { return exprs[leaf].trace() == trace; };
    const auto is_input = [&](ExprId leaf) -> bool { return whole.is_free[exprs[leaf].variable()]; };
    if (std::all_of(leaves.begin(), leaves.end(), is_own) && std::any_of(leaves.begin(), leaves.end(), is_input)) {
      own.push_back(exprs.on_trace(conjunct, 0));
    }
  }
  if (own.empty()) return whole;
  sort_unique(own);
  const auto [entry, is_new] = narrowed_.try_emplace({&model, own}, whole);
  for (const ExprId constraint : is_new ? own : std::vector<ExprId>())
    entry->second.next.constraints.push_back({constraint, kFalse});
  return entry->second;
}

// The cuts are the largest single-trace parts, which keeps the graphs' observations as coarse as possible.
void Copies::cut_atoms() {
  Exprs& exprs = search_context_.context.exprs;
  std::vector<ExprId> roots;
  for (const Total& atom : atoms_) roots.insert(roots.end(), {atom.value, atom.fault});
  struct Reads {
    std::uint64_t traces = 0;
    bool edge = false;
  };
  std::unordered_map<ExprId, Reads> reads;
  std::vector<std::vector<ExprId>> parts(size());
  std::vector<std::vector<ExprId>> leaves(size());
  const auto offer = [&](ExprId id) {
    if (std::has_single_bit(reads[id].traces)) parts[std::countr_zero(reads[id].traces)].push_back(id);
  };
  for (const ExprId id : exprs.below(roots)) {
    const Expr node = exprs[id];
    Reads own;
    if (is_variable(node.op)) {
      const bool is_stored = source(node.trace()).slice.roles[node.variable()] == Role::Stored;
      own = {std::uint64_t{1} << node.trace(), mode_.labels_only || node.op != Op::State || !is_stored};
      leaves[node.trace()].push_back(id);
    }
    for (const ExprId operand : node.operands())
      own = {own.traces | reads[operand].traces, own.edge || reads[operand].edge};
    reads[id] = own;
    if (std::popcount(own.traces) > 1) std::for_each(node.operands().begin(), node.operands().end(), offer);
  }
  std::for_each(roots.begin(), roots.end(), offer);

  std::map<std::pair<const Source*, ExprId>, unsigned> columns;
  for (unsigned trace = 0; trace < size(); ++trace) {
    constexpr std::size_t kFewParts = 32;
    sort_unique(parts[trace]);
    const bool has_too_many = parts[trace].size() > 2 * leaves[trace].size() + kFewParts;
    for (const ExprId part : has_too_many ? leaves[trace] : parts[trace]) {
      explore::Observed& observed = source(trace).observed;
      std::vector<ExprId>& recorded = reads[part].edge ? observed.on_edges : observed.on_states;
      const ExprId own = exprs.on_trace(part, 0);
      const auto [entry, is_new] = columns.try_emplace({&source(trace), own}, recorded.size());
      if (is_new) recorded.push_back(own);
      cuts_.push_back({part, trace, entry->second, reads[part].edge});
    }
  }
}

explore::Agreed Copies::agreed_under(const Sharing& sharing) const {
  const Exprs& exprs = search_context_.context.exprs;
  const Slice& slice = source(0).slice;
  // An atom may read an agreed input only to compare it with itself on another trace.
  std::vector<bool> is_read(slice.roles.size());
  std::vector<bool> is_cut(exprs.size());
  for (const Cut& cut : cuts_) is_cut[cut.expr] = true;
  const auto note_read = [&](ExprId id) {
    if (is_variable(exprs[id].op)) is_read[exprs[id].variable()] = true;
  };
  std::vector<ExprId> roots;
  for (const Total& atom : atoms_) roots.push_back(atom.value);
  for (const Fairness& condition : slice.total->fairness) append(roots, std::array{condition.request, condition.grant});
  std::for_each(roots.begin(), roots.end(), note_read);
  for (const ExprId id : exprs.below(roots, [&](ExprId own) -> bool { return is_cut[own]; })) {
    const Expr node = exprs[id];
    const auto [a, b] = std::pair(exprs[node.op == Op::Equal ? node.args[0] : kFalse],
                                  exprs[node.op == Op::Equal ? node.args[1] : kFalse]);
    const bool compares_copies = is_variable(a.op) && a.op == b.op && a.variable() == b.variable();
    if (!is_cut[id] && !compares_copies) std::for_each(node.operands().begin(), node.operands().end(), note_read);
  }
  explore::Agreed agreed;
  for (VarId id = 0; id < slice.roles.size(); ++id) {
    const auto shares_it = [&](const Sharing::Sources& own) { return own.contains(id); };
    if (!std::all_of(sharing.variables.begin() + 1, sharing.variables.end(), shares_it)) continue;
    if (slice.roles[id] == Role::Stored) agreed.state.push_back(slice.model().variables[id].now);
    if (slice.roles[id] == Role::Input && !is_read[id]) agreed.inputs.push_back(slice.model().variables[id].now);
  }
  sort_unique(agreed.inputs);
  sort_unique(agreed.state);
  return agreed;
}

std::size_t Copies::fairness_conditions(std::size_t trace) const {
  return mode_.fairness ? source(trace).slice.total->fairness.size() : 0;
}

bool Copies::start() {
  return std::all_of(sources_.begin(), sources_.end(), [](Source& source) { return source.explorer->start(); });
}

void Copies::ensure_expanded(std::size_t trace, StateId id) const {
  if (!source(trace).quotient) source(trace).explorer->ensure_expanded(id);
}

bool Copies::try_quotient(double effort) {
  if (!search_context_.reductions.bisimulation) return false;
  bool is_replaced = false;
  for (Source& source : sources_) {
    if (source.is_partitioned) continue;
    const double early = std::min(kFreeExploration + effort / kEffortPerSmallExploration, kSmallGraph);
    source.explorer->run_ahead(static_cast<std::uint64_t>(std::min(early + effort / kEffortPerExploration, 1e18)));
    const Graph& graph = source.explorer->graph();
    const auto edges = static_cast<double>(graph.targets.size() + graph.size());
    if (!source.explorer->is_complete() || edges > kFreeBisimulationEdges + effort / kEffortPerBisimulationEdge)
      continue;
    source.is_partitioned = true;
    source.partition = explore::bisimilar_states(graph, search_context_.budget);
    if (source.partition.classes * 10 >= graph.size() * 9) {
      source.partition.class_of = {};
      continue;
    }
    source.quotient = explore::quotient_of(graph, source.partition);
    is_replaced = true;
  }
  return is_replaced;
}

void Copies::transfer(Archive& archive) {
  for (Source& source : sources_) {
    source.explorer->transfer(archive);
    archive.value(source.is_partitioned);
    archive.value(source.partition.classes);
    archive.list(source.partition.class_of);
    if (archive.size(source.quotient ? 1 : 0) != 0 && archive.is_loading())
      source.quotient = explore::quotient_of(source.explorer->graph(), source.partition);
  }
}

bool Copies::drop_quotients() {
  bool had_any = false;
  for (Source& source : sources_) {
    had_any |= source.quotient.has_value();
    source.quotient.reset();
    source.is_partitioned = true;
  }
  return had_any;
}

bool Copies::is_known_live(std::size_t trace) const {
  const explore::Explorer& explorer = *source(trace).explorer;
  return explorer.is_complete() && !explorer.has_seen(explore::Status::DeadEnd);
}

bool Copies::has_seen(explore::Status status) const {
  return std::any_of(sources_.begin(), sources_.end(), [&](const Source& s) { return s.explorer->has_seen(status); });
}

bool Copies::are_complete() const {
  return std::all_of(sources_.begin(), sources_.end(), [](const Source& s) { return s.explorer->is_complete(); });
}

std::uint64_t Copies::model_states() const {
  std::uint64_t states = 0;
  for (const Source& source : sources_) states += source.explorer->states();
  return states;
}

std::vector<Saving> Copies::savings() const {
  std::vector<Saving> all;
  for (const Source& source : sources_) {
    const Model& model = source.slice.model();
    const std::size_t dropped = source.slice.with_role(Role::Dropped).size();
    const std::vector<VarId> inputs = source.slice.with_role(Role::Input);
    const auto disguised =
        std::count_if(inputs.begin(), inputs.end(), [&](VarId id) { return !model.variables[id].is_input(); });
    if (source.is_narrowed)
      all.push_back(
          {"premises", fmt::format("{} applied before inputs are tried", source.slice.total->next.constraints.size())});
    if (source.is_kept) all.push_back({"shared graph", "explored for an earlier property"});
    if (dropped != 0)
      all.push_back({"cone of influence", fmt::format("dropped {} of {} variables", dropped, model.variables.size())});
    if (disguised != 0) all.push_back({"free variables", fmt::format("treated {} as inputs", disguised)});
    if (source.partition.classes == 0) continue;
    all.push_back(
        {"bisimulation", fmt::format("{} model states fall into {} classes{}", source.explorer->graph().size(),
                                     source.partition.classes, source.quotient ? "" : " (not used)")});
  }
  return all;
}

}  // namespace hypersafe::compose
