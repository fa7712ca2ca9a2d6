#include "witness/walker.hpp"

#include <fmt/core.h>

namespace hypersafe::witness {
namespace {

std::vector<PlainSteps::Role> declared_roles(const Model& model) {
  std::vector<PlainSteps::Role> roles;
  for (const Variable& variable : model.variables)
    roles.push_back(variable.is_input() ? PlainSteps::Role::Input : PlainSteps::Role::State);
  return roles;
}

/// Makes a random value the first, and keeps all the others.
void rotate_randomly(std::vector<Interval>& values, std::mt19937_64& random) {
  if (values.empty()) return;
  std::swap(values.front(), values[random() % values.size()]);
  const Interval whole = values.front();
  const std::uint64_t offset = whole.width() == UINT64_MAX ? random() : random() % (whole.width() + 1);
  values.front().low = static_cast<Value>(static_cast<std::uint64_t>(whole.low) + offset);
  if (offset != 0) values.push_back({whole.low, values.front().low - 1});
}

}  // namespace

Walker::Walker(const Context& context, const Model& model, const Budget& budget)
    : context_(context), model_(model), plain_(context, model, declared_roles(model), budget) {
  plain_.throws_faults = true;
}

std::vector<Walker::Step> Walker::steps(const Valuation* state, const PartialValuation& now,
                                        const PartialValuation& next, std::size_t most, std::mt19937_64* random) {
  std::unordered_map<VarId, std::size_t> later_actions;
  for (const Action& action : model_.actions)
    later_actions.emplace(action.taken, model_.actions.size() - later_actions.size() - 1);
  plain_.narrow = [&](VarId id, std::vector<Interval>& values) {
    const PartialValuation& given = model_.variables[id].is_input() ? now : next;
    if (!given.empty() && given[id]) {
      const bool is_offered =
          std::any_of(values.begin(), values.end(), [&](Interval offered) { return offered.contains(*given[id]); });
      values.assign(is_offered ? 1 : 0, {*given[id], *given[id]});
    }
    if (const auto later = later_actions.find(id);
        later != later_actions.end() && values.size() == 1 && !values[0].is_point()) {
      // Actions are listed in their order, and a random one is as likely as each of those after it.
      const Value first = random == nullptr || (*random)() % (later->second + 1) == 0 ? 1 : 0;
      values = {{first, first}, {1 - first, 1 - first}};
    } else if (random != nullptr) {
      rotate_randomly(values, *random);
    }
  };
  std::vector<Step> found;
  const auto keep = [&](const Valuation& from, const Valuation& to) {
    found.push_back({from, to});
    return found.size() < most;
  };
  state == nullptr ? plain_.for_each_initial(keep) : plain_.for_each_step(*state, keep);
  return found;
}

Trace Walker::follow(std::span<const PartialValuation> positions, bool stutter) {
  Trace path;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    std::vector<Step> found =
        i == 0 ? steps(nullptr, {}, positions[0], 1) : steps(&path.back(), positions[i - 1], positions[i], 1);
    if (found.empty()) {
      if (i == 0 || !stutter) break;
      Step& stay = found.emplace_back(Step{path.back(), path.back()});
      for (VarId id = 0; id < stay.now.size(); ++id) {
        const Variable& variable = model_.variables[id];
        if (variable.is_input() && positions[i - 1][id]) stay.now[id] = *positions[i - 1][id];
        if (!variable.domain.contains(stay.now[id])) return path;
        if (!variable.is_input() && positions[i][id].value_or(stay.now[id]) != stay.now[id]) return path;
      }
    }
    if (i != 0) path.back() = std::move(found[0].now);
    path.push_back(std::move(found[0].next));
  }
  return path;
}

std::string Walker::why_stuck(const Trace& path, std::span<const PartialValuation> positions) {
  const std::size_t step = path.size();
  std::string place =
      step == 0 ? "step 0 is no initial state" : fmt::format("step {} cannot follow step {}", step, step - 1);
  const Valuation* const state = step == 0 ? nullptr : &path.back();
  const PartialValuation inputs = step == 0 ? PartialValuation() : positions[step - 1];
  std::vector<Step> other = steps(state, inputs, {}, 1);
  if (other.empty()) return place + (step == 0 ? "" : ": the model has no step there with these inputs");
  // The values are fixed one by one, so the first that cannot be is one that the model really refuses.
  PartialValuation fixed(model_.variables.size());
  for (VarId id = 0; id < fixed.size(); ++id) {
    const Variable& variable = model_.variables[id];
    fixed[id] = positions[step][id];
    if (variable.is_input() || fixed[id].value_or(other[0].next[id]) == other[0].next[id]) continue;
    if (std::vector<Step> closer = steps(state, inputs, fixed, 1); !closer.empty()) {
      other = std::move(closer);
      continue;
    }
    const std::string wanted =
        variable.domain.contains(*fixed[id]) ? variable.type.format(*fixed[id], context_) : "the saved value";
    return fmt::format("{}: '{}' can be {} there, but not {}", place, variable.name,
                       variable.type.format(other[0].next[id], context_), wanted);
  }
  return place;
}

}  // namespace hypersafe::witness
