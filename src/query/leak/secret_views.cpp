#include "query/leak/secret_views.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"

namespace hypersafe::query {
namespace {

using Replacements = std::unordered_map<ExprId, ExprId>;

void replace_in(Exprs& exprs, const std::vector<ExprId*>& places, const Replacements& replacements) {
  exprs.substitute_in(places, [&](ExprId id) {
    const auto found = replacements.find(id);
    return found == replacements.end() ? kNoExpr : found->second;
  });
}

/// `leaf` picks the present or the next value of a variable.
ExprId seen_through(Exprs& exprs, const Model& model, VarId id, const View& view, ExprId Variable::*leaf) {
  ExprId seen = view.driver != kNoExpr ? view.driver : model.variables[id].*leaf;
  for (const auto& [condition, free, mask, is_given] : view.layers) {
    ExprId value = model.variables[free].*leaf;
    if (mask != -1) {
      const ExprId secret_bits = exprs.make(Op::BitAnd, value, exprs.constant(mask));
      value = exprs.make(Op::BitOr, secret_bits, exprs.make(Op::BitAnd, seen, exprs.constant(~mask)));
    }
    seen = exprs.ite(condition, value, seen);
  }
  return seen;
}

/// A driver or a condition may read other views, so they are put in until nothing changes.
Replacements settle(Exprs& exprs, const Model& model, const std::map<VarId, View>& views,
                    std::map<VarId, View>& current) {
  constexpr std::size_t kLongestChain = 1000;
  Replacements replacements;
  for (std::size_t round = 0;; ++round) {
    current = views;
    std::vector<ExprId*> places;
    for (auto& [id, view] : current) {
      if (view.driver != kNoExpr) places.push_back(&view.driver);
      for (View::Layer& layer : view.layers) places.push_back(&layer.condition);
    }
    replace_in(exprs, places, replacements);
    std::optional<VarId> changed;
    for (const auto& [id, view] : current) {
      const ExprId seen = seen_through(exprs, model, id, view, &Variable::now);
      if (std::exchange(replacements[model.variables[id].now], seen) != seen) changed = id;
    }
    if (!changed) return replacements;
    if (round > std::min(views.size(), kLongestChain))
      throw Error(views.at(*changed).span, views.at(*changed).layers.back().is_given
                                               ? "the condition of this signal depends on the signal itself"
                                               : "the condition of this secret depends on the secret itself");
  }
}

ExprId given_values_are_own(Exprs& exprs, const Model& model, const std::map<VarId, View>& views) {
  ExprId all = kTrue;
  for (const auto& [id, view] : views) {
    View own = view;
    std::erase_if(own.layers, std::mem_fn(&View::Layer::is_given));
    for (const View::Layer& layer : std::span(view.layers).subspan(own.layers.size())) {
      all = exprs.both(
          all, exprs.equal(model.variables[layer.free].now, seen_through(exprs, model, id, own, &Variable::now)));
    }
  }
  return all;
}

class Places {
 public:
  Places(const Exprs& exprs, const std::map<VarId, View>& views) : exprs_(exprs), views_(views) {}

  std::vector<ExprId*> all;

  void add(std::vector<Choice>& choices) {
    for (Choice& choice : choices) all.insert(all.end(), {&choice.guard, &choice.low, &choice.high});
  }

  void add(std::vector<ExprId>& roots) {
    for (ExprId& root : roots) all.push_back(&root);
  }

  /// What only says which values a variable may have stays with the variable.
  void add(Relation& relation, const Model& model, bool is_step) {
    for (Assignment& assignment : relation.assignments) {
      if (!is_step || model.variables[assignment.target].kind != Variable::Kind::Frozen) add(assignment.choices);
    }
    for (ExprId& constraint : relation.constraints) {
      const std::vector<ExprId> leaves = exprs_.leaves({&constraint, 1});
      const auto view = leaves.size() == 1 ? views_.find(exprs_[leaves[0]].variable()) : views_.end();
      if (model.has_assumptions || view == views_.end() || view->second.driver != kNoExpr) all.push_back(&constraint);
    }
  }

  std::vector<ExprId> leaves() const {
    std::vector<ExprId> roots;
    roots.reserve(all.size());
    for (const ExprId* place : all) roots.push_back(*place);
    return exprs_.leaves(roots);
  }

 private:
  const Exprs& exprs_;
  const std::map<VarId, View>& views_;
};

void add_other_places(Model& model, Places& places) {
  for (Fairness& condition : model.fairness)
    places.all.insert(places.all.end(), {&condition.request, &condition.grant});
  for (auto& [name, named] : model.names) {
    if (!named.term.is_set()) places.all.push_back(&named.term.value);
    places.add(named.term.set);
    places.add(named.bits);
  }
  for (Action& action : model.actions) places.all.insert(places.all.end(), {&action.guard, &action.check});
  for (CaseArm& arm : model.arms) places.all.insert(places.all.end(), {&arm.taken, &arm.tested});
  for (CaseArm& statement : model.statements) places.all.push_back(&statement.taken);
  for (BlackBoxInstance& box : model.black_boxes) places.add(box.inputs);
  for (MemoryArray& memory : model.memories) append(places.all, memory.ports.signals());
  for (Cut& cut : model.cuts) places.all.push_back(&cut.driver);
  for (Secret& secret : model.secrets) places.all.push_back(&secret.condition);
}

}  // namespace

ExprId apply_views(Exprs& exprs, Model& model, const std::map<VarId, View>& views) {
  if (views.empty()) return kTrue;
  std::map<VarId, View> settled;
  Replacements replacements = settle(exprs, model, views, settled);
  Places places(exprs, views);
  places.add(model.initial, model, false);
  std::vector<ExprId> read_early = places.leaves();
  places.add(model.next, model, true);
  for (const ExprId leaf : places.leaves()) {
    if (exprs[leaf].op == Op::Next) read_early.push_back(leaf);
  }
  // These reads come before the values that a condition or a driver needs.
  for (const ExprId leaf : read_early) {
    const auto found = views.find(exprs[leaf].variable());
    if (found == views.end()) continue;
    const auto& [id, view] = *found;
    const auto is_conditional = [](const View::Layer& layer) { return layer.condition != kTrue; };
    const View::Layer& top = view.layers.back();
    const bool is_all_given = top.is_given && top.condition == kTrue && top.mask == -1;
    if (!is_all_given &&
        (view.driver != kNoExpr || std::any_of(view.layers.begin(), view.layers.end(), is_conditional)))
      throw Error(view.span,
                  fmt::format("only the whole of this can be {}, and always, since an initial or a next value reads it",
                              view.layers.back().is_given ? "declassified" : "secret"));
    if (exprs[leaf].op == Op::Next) replacements[leaf] = seen_through(exprs, model, id, view, &Variable::next);
  }
  add_other_places(model, places);
  replace_in(exprs, places.all, replacements);
  return given_values_are_own(exprs, model, settled);
}

}  // namespace hypersafe::query
