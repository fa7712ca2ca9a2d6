#include "witness/inner_graph.hpp"

#include <set>

#include "base/collections.hpp"

namespace hypersafe::witness {
namespace {

using Role = PlainSteps::Role;

constexpr std::uint32_t kNoView = UINT32_MAX;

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

}  // namespace

InnerGraph::InnerGraph(const Context& context, const Problem& problem, std::size_t trace, bool stutter,
                       const Budget& budget)
    : model_(*problem.models[trace]),
      leaves_(problem.property.leaves_on(context.exprs, trace)),
      stutter_(stutter),
      roles_(roles_of(context.exprs, model_, leaves_, stutter)),
      plain_(context, model_, roles_, budget),
      evaluator_(context),
      budget_(budget) {
  plain_.for_each_initial([&](const Valuation& state, const Valuation& /*same*/) {
    initial.push_back(states_.intern(state));
    return true;
  });
  if (const std::optional<Reading>& at = problem.property.quantifiers[trace].at) cut(*at);
  if (problem.property.quantifiers[trace].paced) add_pauses();
}

InnerGraph::InnerGraph(const Context& context, const Problem& problem, std::size_t trace, const Witness& lasso,
                       const Budget& budget)
    : initial{0},
      model_(*problem.models[trace]),
      leaves_(problem.property.leaves_on(context.exprs, trace)),
      stutter_(false),
      roles_(roles_of(context.exprs, model_, leaves_, false)),
      plain_(context, model_, roles_, budget),
      evaluator_(context),
      budget_(budget),
      is_cut_(true) {
  const Trace& run = lasso.traces[problem.property.run_of(trace)];
  for (std::uint32_t step = 0; step < lasso.length(); ++step) {
    const auto next = static_cast<std::uint32_t>(step + 1 == lasso.length() ? lasso.loop.value() : step + 1);
    cut_steps_.push_back(add_position(view_of(run[step], run[step + 1]), step, {&next, 1}));
  }
}

// That the trace moves on is one more condition of fairness.
std::vector<InnerGraph::Step> InnerGraph::add_position(std::uint32_t view, std::uint32_t own,
                                                       std::span<const std::uint32_t> following) {
  const auto paced = [&](bool pauses) {
    View seen = views[view];
    seen.pauses = pauses;
    append(seen.fairness, std::array{true, !pauses});
    return intern(std::move(seen));
  };
  std::vector<Step> found{{paced(true), own}};
  const std::uint32_t moving = paced(false);
  for (const std::uint32_t target : following) found.push_back({moving, target});
  return found;
}

void InnerGraph::add_pauses() {
  Interner<std::uint32_t> positions;
  const auto positions_from = [&](std::uint32_t state) {
    std::vector<std::uint32_t> found;
    for (const Step& step : steps_of_state(state))
      found.push_back(positions.intern(std::array{step.view, step.target}));
    return found;
  };
  for (const std::uint32_t state : std::exchange(initial, {})) append(initial, positions_from(state));
  for (std::uint32_t id = 0; id < positions.size(); ++id) {
    budget_.check();
    const std::uint32_t view = positions[id][0];
    cut_steps_.push_back(add_position(view, id, positions_from(positions[id][1])));
  }
  is_cut_ = true;
}

const std::vector<InnerGraph::Step>& InnerGraph::steps_of_state(std::uint32_t id) {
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

std::uint32_t InnerGraph::view_of(const Valuation& now, const Valuation& next) {
  View view{now, next};
  evaluator_.look_at(now, next);
  for (const ExprId condition : model_.fairness_exprs()) view.fairness.push_back(evaluator_(condition).value != 0);
  return intern(std::move(view));
}

std::uint32_t InnerGraph::intern(View view) {
  std::vector<Value> seen(view.fairness.begin(), view.fairness.end());
  for (const ExprId leaf : leaves_) {
    const Expr read = evaluator_.context().exprs[leaf];
    seen.push_back((read.op == Op::Next ? view.next : view.now)[read.variable()]);
  }
  const std::uint32_t id = view_ids_.intern(seen);
  if (id == views.size()) views.push_back(std::move(view));
  return id;
}

void InnerGraph::add_stutters(std::uint32_t id, const Valuation& state, std::vector<Step>& found) {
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

std::vector<InnerGraph::Step> InnerGraph::next_read(const Reading& reading, Place from) {
  const bool was_silent = from[2] != 0;
  std::vector<Step> found;
  // The view of a skipped step has the fairness of all that were skipped before it.
  std::vector<Step> skipped{{from[1], from[0]}};
  std::set<Step> seen;
  for (std::size_t i = 0; i < skipped.size(); ++i) {
    budget_.check();
    const Step last = skipped[i];
    for (const Step& step : steps_of_state(last.target)) {
      View view = views[step.view];
      const Valuation is_first{last.view == kNoView ? 1 : 0};
      const Valuation& before = last.view == kNoView ? view.now : views[last.view].now;
      evaluator_.look_at(std::array{Frame{&view.now}, Frame{&before}, Frame{&is_first}});
      const bool is_read = evaluator_(reading.condition).is(true);
      for (std::size_t mark = 0; i != 0 && mark < view.fairness.size(); ++mark)
        view.fairness[mark] = view.fairness[mark] || views[last.view].fairness[mark];
      const Step gathered{intern(std::move(view)), step.target};
      if (is_read ? !was_silent : i == 0)
        found.push_back({gathered.view, places_.intern(Place{step.target, step.view, is_read ? 0U : 1U})});
      if (!is_read && !was_silent && seen.insert(gathered).second) skipped.push_back(gathered);
    }
  }
  sort_unique(found);
  return found;
}

void InnerGraph::cut(const Reading& reading) {
  is_cut_ = true;
  for (std::uint32_t& start : initial) start = places_.intern(Place{start, kNoView, 0});
  for (std::uint32_t id = 0; id < places_.size(); ++id)
    cut_steps_.push_back(next_read(reading, {places_[id][0], places_[id][1], places_[id][2]}));
  // Whether a step is read depends on the future, so only steps that have one count.
  for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
    budget_.check();
    for (auto own = cut_steps_.rbegin(); own != cut_steps_.rend(); ++own)
      has_shrunk |= std::erase_if(*own, [&](const Step& step) { return cut_steps_[step.target].empty(); }) != 0;
  }
}

}  // namespace hypersafe::witness
