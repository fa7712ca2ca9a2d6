#include "transform/cut_model.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "explore/tracer.hpp"

namespace hypersafe::transform {
namespace {

using explore::Hop;
using explore::LabelId;
using SkipEdge = explore::ObservedGraph::Edge;

constexpr std::size_t kMostFairnessConditions = 64;
constexpr VarId kPlace = 0;
constexpr VarId kChoice = 1;

std::vector<ExprId> with_leaves_of(Exprs& exprs, const Reading& reading, std::vector<ExprId> leaves) {
  append(leaves, reading.leaves(exprs));
  sort_unique(leaves);
  return leaves;
}

/// A request and a grant for each fairness condition, and then the leaves.
explore::Observed labels_for(const TotalModel& source, std::size_t conditions, const std::vector<ExprId>& leaves) {
  explore::Observed observed;
  for (const Fairness& condition : std::span(source.fairness).first(conditions))
    append(observed.on_edges, std::array{condition.request, condition.grant});
  append(observed.on_edges, leaves);
  return observed;
}

}  // namespace

CutModel::CutModel(const TotalModel& source, const Reading& reading, std::vector<ExprId> leaves, const Task& task,
                   Workspace& workspace)
    : workspace_(workspace),
      exprs_(workspace.context.exprs),
      source_(source),
      conditions_(task.is_fair ? source.fairness.size() : 0),
      formula_leaves_(std::move(leaves)),
      leaves_(with_leaves_of(exprs_, reading, formula_leaves_)),
      stutters_(source.model.stutters(task.stuttering)),
      // A dead end that stutters keeps its free variables too, so they are no inputs then.
      slice_(exprs_, source, leaves_,
             {workspace.settings.reductions.cone,
              workspace.settings.reductions.free_inputs && (!stutters_ || source.model.next.constraints.empty()),
              task.is_fair}),
      explorer_(exprs_, slice_, labels_for(source, conditions_, leaves_), stutters_, workspace.workers,
                workspace.budget) {
  if (conditions_ > kMostFairnessConditions) {
    throw Error(task.property().span,
                fmt::format("a trace with 'at' may have at most {} fairness conditions", kMostFairnessConditions));
  }
  constexpr std::uint64_t kWorkPerRound = 1 << 20;
  faults_ = !explorer_.start();
  while (!faults_ && !explorer_.is_complete()) {
    explorer_.run_ahead(explorer_.work() + kWorkPerRound);
    faults_ = explorer_.has_seen(explore::Status::Faults);
  }
  if (faults_) return;
  find_nodes(reading);
  closure_.emplace(graph_, workspace.budget);
  find_hops();
  drop_dead_places();
  build_model();
}

Value CutModel::label_value(LabelId label, ExprId leaf) const {
  const auto column = std::lower_bound(leaves_.begin(), leaves_.end(), leaf) - leaves_.begin();
  return explorer_.graph().values_of_label(label)[2 * conditions_ + static_cast<std::size_t>(column)];
}

void CutModel::find_nodes(const Reading& reading) {
  const explore::Graph& states = explorer_.graph();
  const std::vector<ExprId> remembered = reading.leaves(exprs_, Reading::kBefore);
  // Number 0 is what the first step has before it.
  Interner<Value> memories;
  memories.intern(std::array{Value{1}});
  Evaluator evaluator(workspace_.context);
  Valuation now(source_.model.variables.size());
  Valuation before = now;
  struct Verdict {
    bool is_observed;
    std::uint32_t memory;
  };
  std::unordered_map<std::uint64_t, Verdict> verdicts;
  const auto judge = [&](std::uint32_t memory, LabelId label) {
    const auto [known, is_new] = verdicts.try_emplace(std::uint64_t{memory} << 32 | label);
    if (!is_new) return known->second;
    for (const ExprId leaf : leaves_) now[exprs_[leaf].variable()] = label_value(label, leaf);
    std::vector<Value> kept{0};
    for (std::size_t i = 0; i < remembered.size(); ++i) {
      const VarId id = exprs_[remembered[i]].variable();
      before[id] = memory == 0 ? now[id] : memories[memory][1 + i];
      kept.push_back(now[id]);
    }
    const Valuation is_first{memory == 0 ? 1 : 0};
    evaluator.look_at(std::array{Frame{&now}, Frame{&before}, Frame{&is_first}});
    return known->second = {evaluator(reading.condition).is(true), memories.intern(kept)};
  };

  Interner<std::uint32_t> nodes;
  for (const explore::StateId state : states.initial) nodes.intern(std::array{state, std::uint32_t{0}});
  initial_places_ = 2 * std::size_t{nodes.size()};
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    workspace_.budget.check();
    const std::uint32_t memory = nodes[node][1];
    std::vector<SkipEdge>& edges = graph_.edges.emplace_back();
    states.for_each_edge(state_of_.emplace_back(nodes[node][0]), [&](LabelId label, explore::StateId target) {
      const Verdict verdict = judge(memory, label);
      SkipEdge& edge = edges.emplace_back(
          SkipEdge{nodes.intern(std::array{target, verdict.memory}), label, verdict.is_observed, 0, 0});
      const Value* const values = states.values_of_label(label);
      for (std::size_t i = 0; i < conditions_; ++i) {
        edge.requests |= std::uint64_t{source_.fairness[i].request != kTrue && values[2 * i] != 0} << i;
        edge.grants |= std::uint64_t{values[2 * i + 1] != 0} << i;
      }
    });
  }
}

void CutModel::find_hops() {
  constexpr std::uint32_t kUnseen = UINT32_MAX;
  std::vector<std::uint32_t> numbers(2 * graph_.edges.size(), kUnseen);
  const auto number_of = [&](Place place) {
    if (numbers[place] != kUnseen) return numbers[place];
    places_.push_back(place);
    return numbers[place] = static_cast<std::uint32_t>(places_.size() - 1);
  };
  for (Place place = 0; place < initial_places_; place += 2) number_of(place);
  initial_places_ = places_.size();
  for (std::size_t number = 0; number < places_.size(); ++number) {
    workspace_.budget.check();
    const Place place = places_[number];
    std::vector<Hop> hops = place % 2 == 0 ? closure_.value().hops_from(place / 2) : std::vector<Hop>();
    for (Hop& hop : hops) hop.target = number_of(2 * hop.target);
    for (const SkipEdge& edge : graph_.edges[place / 2]) {
      if (!edge.is_observed && closure_.value().can_stay_silent(edge.target))
        hops.push_back({number_of(2 * edge.target + 1), edge.label, edge.requests, edge.grants});
    }
    hops_.push_back(std::move(hops));
  }
}

void CutModel::drop_dead_places() {
  std::vector<std::vector<std::uint32_t>> sources(hops_.size());
  std::vector<std::size_t> live_hops;
  std::vector<std::uint32_t> dead;
  for (std::uint32_t place = 0; place < hops_.size(); ++place) {
    for (const Hop& hop : hops_[place]) sources[hop.target].push_back(place);
    if (live_hops.emplace_back(hops_[place].size()) == 0) dead.push_back(place);
  }
  for (std::size_t i = 0; i < dead.size(); ++i) {
    for (const std::uint32_t source : sources[dead[i]]) {
      if (--live_hops[source] == 0) dead.push_back(source);
    }
  }
  for (std::vector<Hop>& hops : hops_) std::erase_if(hops, [&](const Hop& hop) { return live_hops[hop.target] == 0; });
}

ExprId CutModel::column(std::vector<Value> by_hop, ExprId hop) const {
  if (by_hop.empty()) return kFalse;
  return exprs_.make(Op::Lookup, hop, exprs_.add_table(std::move(by_hop)));
}

void CutModel::build_model() {
  std::vector<Hop> all;
  std::vector<Value> first_hops;
  std::vector<Value> last_choices;
  std::vector<Value> is_start;
  Value most_hops = 1;
  for (std::size_t place = 0; place < hops_.size(); ++place) {
    first_hops.push_back(std::ssize(all));
    last_choices.push_back(std::max<Value>(std::ssize(hops_[place]) - 1, 0));
    most_hops = std::max<Value>(most_hops, std::ssize(hops_[place]));
    if (place < initial_places_) is_start.push_back(hops_[place].empty() ? 0 : 1);
    append(all, hops_[place]);
  }
  model_.name = source_.model.name;
  const auto range_of = [](std::size_t count) {
    return Domain(Interval{0, std::max<Value>(static_cast<Value>(count) - 1, 0)});
  };
  model_.declare(exprs_, {.name = "$place", .type = kInteger, .domain = range_of(hops_.size())});
  model_.declare(exprs_, {.name = "$hop",
                          .kind = Variable::Kind::Input,
                          .type = kInteger,
                          .domain = range_of(static_cast<std::size_t>(most_hops))});
  const ExprId place = model_.variables[kPlace].now;
  const ExprId choice = model_.variables[kChoice].now;
  const ExprId last = column(std::move(last_choices), place);
  const ExprId hop =
      exprs_.make(Op::Add, column(std::move(first_hops), place), exprs_.ite(exprs_.less(choice, last), choice, last));
  const auto by_hop = [&](const std::function<Value(const Hop&)>& value) {
    std::vector<Value> values(all.size());
    std::transform(all.begin(), all.end(), values.begin(), value);
    return column(std::move(values), hop);
  };

  model_.initial.assignments.push_back(
      {kPlace, {{kTrue, kFalse, exprs_.constant(range_of(initial_places_).range().high)}}, {}});
  model_.initial.constraints.push_back(column(std::move(is_start), place));
  model_.next.assignments.push_back(
      {kPlace, {Choice::of(by_hop([](const Hop& own) { return Value{own.target}; }))}, {}});
  for (const ExprId leaf : formula_leaves_)
    values_[leaf] = by_hop([&](const Hop& own) { return label_value(own.label, leaf); });
  for (std::size_t i = 0; i < conditions_; ++i) {
    const ExprId request = source_.fairness[i].request == kTrue
                               ? kTrue
                               : by_hop([&](const Hop& own) { return static_cast<Value>(own.requests >> i & 1); });
    model_.fairness.push_back(
        {request, by_hop([&](const Hop& own) { return static_cast<Value>(own.grants >> i & 1); })});
  }
}

FullRun CutModel::run_of(const Trace& trace, std::optional<std::size_t> loop) const {
  const std::size_t length = trace.size() - 1;
  std::vector<std::pair<std::size_t, Hop>> taken;
  for (const Valuation& values : std::span(trace).first(length)) {
    const auto place = static_cast<std::size_t>(values[kPlace]);
    taken.emplace_back(place,
                       hops_[place][std::min(static_cast<std::size_t>(values[kChoice]), hops_[place].size() - 1)]);
  }
  for (std::unordered_map<std::size_t, std::size_t> position_of; !loop;) {
    const std::size_t place = taken.back().second.target;
    if (const auto [known, is_new] = position_of.try_emplace(place, taken.size()); !is_new) loop = known->second;
    if (!loop) taken.emplace_back(place, hops_[place][0]);
  }

  explore::Tracer tracer(workspace_.context, slice_, explorer_.label(), stutters_, workspace_.budget);
  const auto packed_state_of = [&](std::uint32_t node) { return explorer_.packed_state(state_of_[node]); };
  FullRun run{{tracer.start(packed_state_of(places_[taken[0].first] / 2))}};
  for (std::size_t position = 0; position < taken.size(); ++position) {
    auto [place, hop] = taken[position];
    if (position == *loop) run.loop = run.length();
    const bool is_silent = places_[hop.target] % 2 != 0;
    hop.target = places_[hop.target] / 2;
    for (const SkipEdge& edge : is_silent ? std::vector{SkipEdge{hop.target, hop.label}}
                                          : closure_.value().edges_of(places_[place] / 2, hop, position >= *loop)) {
      Valuation next = tracer.step(run.steps.back(), packed_state_of(edge.target), explorer_.packed_label(edge.label));
      run.steps.push_back(std::move(next));
    }
    if (position < length) run.read.push_back(run.length() - 1);
  }
  for (const VarId id : slice_.with_role(Slice::Role::Input)) run.steps.back()[id] = run.steps[run.loop][id];
  return run;
}

}  // namespace hypersafe::transform
