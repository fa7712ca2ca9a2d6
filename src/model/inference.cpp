#include "model/inference.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/collections.hpp"

namespace hypersafe {
namespace {

/// How often a set may grow as it is, and then how often to the next constant of the model.
constexpr unsigned kExactGrowths = 20;
constexpr unsigned kWidenedGrowths = 12;
constexpr unsigned kNarrowingRounds = 3;
constexpr std::size_t kWorkWithModes = 600'000;
constexpr std::size_t kWorkWithoutModes = 3'000'000;
constexpr std::uint64_t kMostModeValues = 32;
constexpr std::uint64_t kMostModes = 256;
constexpr std::size_t kMostModesTimesNodes = 20'000;

/// The values of the control variables, for each of which a box of its own is kept. That keeps what a guard on one
/// step says about the next, as in a loop that tests its counter in one state and raises it in another.
using Mode = std::vector<Value>;
using Boxes = std::map<Mode, Box>;

void join_into(Box& box, const Box& more) {
  box.resize(more.size());
  for (std::size_t id = 0; id < box.size(); ++id) box[id] = box[id] | more[id];
}

class Inference {
 public:
  Inference(Exprs& exprs, const Model& model, const Budget& budget)
      : model_(model), budget_(budget), initial_(exprs, model, model.initial), next_(exprs, model, model.next) {
    std::vector<ExprId> roots = model.next.exprs();
    append(roots, model.initial.exprs());
    for (const ExprId id : exprs.below(roots)) {
      if (exprs[id].op != Op::Constant) continue;
      for (const Value step : {-1, 0, 1}) thresholds_.push_back(apply(Op::Add, exprs[id].range.low, step));
    }
    append(thresholds_, std::array{kLeastValue, kGreatestValue});
    sort_unique(thresholds_);
    choose_control(exprs);
  }

  InferredValues run() {
    std::optional<Boxes> boxes = control_.empty() ? std::nullopt : ascend(kWorkWithModes);
    if (!boxes) {
      control_.clear();
      boxes = ascend(kWorkWithoutModes);
    }
    if (!boxes) boxes.emplace().emplace(Mode(), declared());
    for (unsigned round = 0; round < kNarrowingRounds; ++round) descend(*boxes);

    InferredValues inferred{Box(model_.variables.size()), needed_, Box(model_.variables.size()), !boxes->empty()};
    for (const auto& [mode, box] : *boxes) join_into(inferred.reachable, box);
    join_into(inferred.needed, inferred.reachable);
    for (const auto& [mode, box] : image(initial_, {})) join_into(inferred.initial, box);
    return inferred;
  }

 private:
  Box declared() const {
    Box box;
    for (const Variable& variable : model_.variables) box.push_back(ValueSet::of(variable.domain));
    return box;
  }

  void choose_control(const Exprs& exprs) {
    const auto is_wide = [](const Variable& variable) { return variable.domain.last_code() > 1; };
    if (std::none_of(model_.variables.begin(), model_.variables.end(), is_wide)) return;
    const std::vector<bool> is_free = model_.free_variables(exprs);
    std::uint64_t modes_left = std::min<std::uint64_t>(kMostModes, kMostModesTimesNodes / next_.evaluator().size());
    for (const Type::Kind kind : {Type::Symbolic, Type::Boolean, Type::Integer, Type::Unsigned}) {
      for (VarId id = 0; id < is_free.size(); ++id) {
        const Variable& variable = model_.variables[id];
        if (variable.type.kind != kind || is_free[id]) continue;
        if (variable.domain.last_code() >= std::min(kMostModeValues, modes_left) || variable.domain.bits() == 0)
          continue;
        control_.push_back(id);
        modes_left /= variable.domain.last_code() + 1;
      }
    }
  }

  /// Where the relation leads from a box. For an input, a box holds the values of the steps that lead into it.
  Boxes image(AbstractRelation& relation, const Box& from) {
    budget_.check();
    Boxes found;
    relation.start(from);
    if (Mode mode; relation.gather_needs(needed_) && relation.keep_allowed()) split(relation, mode, found);
    return found;
  }

  void split(AbstractRelation& relation, Mode& mode, Boxes& found) {
    if (mode.size() < control_.size()) {
      const VarId id = control_[mode.size()];
      for (const Value value : relation.chosen(id).members()) {
        const AbstractEvaluator::Scope scope(relation.evaluator());
        mode.push_back(value);
        if (relation.keep_leading_to(id, value)) split(relation, mode, found);
        mode.pop_back();
      }
    } else if (control_.empty() || relation.keep_allowed()) {
      Box& box = found[mode];
      for (VarId id = 0; id < model_.variables.size(); ++id) {
        box.push_back(&relation == &initial_ && model_.variables[id].is_input() ? ValueSet() : relation.chosen(id));
      }
    }
  }

  ValueSet widened(VarId id, const ValueSet& old, const ValueSet& grown, unsigned growths) const {
    if (growths < kExactGrowths || old.empty()) return grown;
    Interval hull = grown.hull();
    const bool is_last = growths >= kExactGrowths + kWidenedGrowths;
    if (hull.low < old.hull().low) {
      hull.low = is_last ? kLeastValue : *(std::upper_bound(thresholds_.begin(), thresholds_.end(), hull.low) - 1);
    }
    if (hull.high > old.hull().high) {
      hull.high = is_last ? kGreatestValue : *std::lower_bound(thresholds_.begin(), thresholds_.end(), hull.high);
    }
    return ValueSet::of(model_.variables[id].domain) & hull;
  }

  /// Boxes that hold the initial states and are closed under steps, unless that takes more than `work`.
  std::optional<Boxes> ascend(std::size_t work) {
    const std::size_t limit = next_.evaluator().work() + work;
    needed_.resize(model_.variables.size());
    Boxes boxes = image(initial_, {});
    std::map<Mode, std::vector<unsigned>> growths;
    std::set<Mode> pending;
    for (const auto& [mode, box] : boxes) pending.insert(mode);
    while (!pending.empty()) {
      for (const Mode& source : std::exchange(pending, {})) {
        if (next_.evaluator().work() > limit) return {};
        for (const auto& [mode, more] : image(next_, boxes[source])) {
          if (!boxes.contains(mode)) pending.insert(mode);
          Box& box = boxes.try_emplace(mode, more.size()).first->second;
          std::vector<unsigned>& counts = growths.try_emplace(mode, more.size()).first->second;
          for (VarId id = 0; id < box.size(); ++id) {
            if (more[id].within(box[id])) continue;
            box[id] = widened(id, box[id], box[id] | more[id], counts[id]++);
            pending.insert(mode);
          }
        }
      }
    }
    return boxes;
  }

  // What holds all reachable states still does when cut down to the initial states and its own image.
  void descend(Boxes& boxes) {
    needed_.assign(model_.variables.size(), {});
    Boxes reached = image(initial_, {});
    for (const auto& [source, from] : boxes) {
      for (const auto& [mode, box] : image(next_, from)) join_into(reached[mode], box);
    }
    std::erase_if(reached, [&](const auto& entry) { return !boxes.contains(entry.first); });
    for (auto& [mode, box] : reached) {
      for (VarId id = 0; id < box.size(); ++id) box[id] = boxes[mode][id] & box[id];
    }
    boxes = std::move(reached);
  }

  const Model& model_;
  const Budget& budget_;
  AbstractRelation initial_;
  AbstractRelation next_;
  std::vector<Value> thresholds_;
  std::vector<VarId> control_;
  Box needed_;
};

}  // namespace

InferredValues infer_values(Exprs& exprs, const Model& model, const Budget& budget) {
  if (model.variables.empty()) return {.has_states = true};
  return Inference(exprs, model, budget).run();
}

std::string no_bound_message(const Variable& variable) {
  const Interval range = variable.domain.range();
  const char* const side = range.low >= -kLargestBound ? "upper " : range.high <= kLargestBound ? "lower " : "";
  return fmt::format(
      "no {}bound was found for '{}', so a search may not end; give it a range, or use --depth or --timeout", side,
      variable.name);
}

}  // namespace hypersafe
