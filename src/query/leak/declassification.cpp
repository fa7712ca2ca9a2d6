#include "query/leak/declassification.hpp"

#include <fmt/format.h>

#include "query/leak/groups.hpp"
#include "query/leak/roles.hpp"
#include "spec/trace_names.hpp"

namespace hypersafe::query {
namespace {

std::string name_for_given(const Model& model, const std::string& signal) {
  std::string name = signal + "$given";
  while (model.names.contains(name)) name += '\'';
  return name;
}

}  // namespace

void Declassifier::add(const smv::Tree& tree, const smv::SecretSyntax& syntax) {
  const SecretName name = secret_name_at(tree, syntax.target);
  const Span& span = tree[syntax.target].span;
  model_.names.try_emplace(kUnaltered, Named{.term = {kBoolean, kTrue, {}}});
  Signal& signal = signals_.emplace_back(Signal{parts_of(exprs_, model_, name, span), kTrue, span});
  descriptions_.push_back(fmt::format("'{}'", text_of(name)));
  if (syntax.condition == smv::kNoNode) return;
  signal.condition = in_both_runs(spec::condition_on(context_, model_, tree, syntax.condition));
  descriptions_.back() += " while " + tree[syntax.condition].span.summary(100);
}

// A public input tells the second run whether the condition holds in the first.
ExprId Declassifier::in_both_runs(ExprId condition) {
  const VarId in_first = model_.declare(
      exprs_,
      {.name = fmt::format("$released[{}]", signals_.size()), .kind = Variable::Kind::Input, .domain = Domain()});
  model_.given.push_back(in_first);
  ExprId& unaltered = model_.names.at(kUnaltered).term.value;
  unaltered = exprs_.both(unaltered, exprs_.equal(model_.variables[in_first].now, condition));
  return exprs_.both(model_.variables[in_first].now, condition);
}

VarId Declassifier::declare_given(VarId id) {
  const Variable own = model_.variables[id];
  const std::string& signal = own.stands_for.empty() ? own.name : own.stands_for;
  return model_.declare(exprs_, {.name = name_for_given(model_, signal),
                                 .kind = own.is_input() ? Variable::Kind::Input : Variable::Kind::State,
                                 .type = own.type,
                                 .domain = own.domain,
                                 .span = own.span,
                                 .stands_for = signal});
}

void Declassifier::rename_as_given(VarId id) {
  Variable& variable = model_.variables[id];
  auto entry = model_.names.extract(variable.name);
  entry.key() = variable.name = name_for_given(model_, variable.stands_for);
  model_.names.insert(std::move(entry));
}

void Declassifier::cover(std::map<VarId, View>& views) {
  // A cut that no secret uses can supply the given value itself.
  std::map<VarId, ExprId> unused_cuts;
  const std::vector<bool> is_secret = secret_variables(model_);
  for (const Cut& cut : model_.cuts) {
    if (!is_secret[cut.variable] && !views.contains(cut.variable)) unused_cuts[cut.variable] = cut.driver;
  }
  std::map<VarId, VarId> given_for;
  for (const Signal& signal : signals_) {
    for (const SecretPart& part : signal.parts) {
      View& view = views[part.variable];
      view.span = signal.span;
      const auto [given, is_new] = given_for.try_emplace(part.variable, part.variable);
      if (const auto cut = unused_cuts.find(part.variable); is_new && cut != unused_cuts.end()) {
        view.driver = cut->second;
        rename_as_given(part.variable);
      } else if (is_new) {
        given->second = declare_given(part.variable);
      }
      if (is_new) model_.given.push_back(given->second);
      view.layers.push_back({signal.condition, given->second, part.mask, true});
    }
  }
}

void Declassifier::finish(ExprId values_are_own) {
  if (signals_.empty()) return;
  ExprId& unaltered = model_.names.at(kUnaltered).term.value;
  unaltered = exprs_.both(unaltered, values_are_own);
  model_.notes.push_back(fmt::format("Declassified: {}.", fmt::join(descriptions_, "; ")));
}

}  // namespace hypersafe::query
