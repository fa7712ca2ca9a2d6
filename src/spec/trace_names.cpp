#include "spec/trace_names.hpp"

#include <fmt/core.h>

#include "formats/smv/advice.hpp"
#include "formats/smv/temporal.hpp"
#include "model/actions.hpp"

namespace hypersafe::spec {

using smv::kNoTrace;

std::string declared_form(const Model& model, const std::string& name) {
  if (!name.starts_with('"') || model.names.contains(name)) return name;
  std::string bare = name;
  std::erase(bare, '"');
  return bare;
}

const Named* find_in(const Model& model, const std::string& name) {
  const auto found = model.names.find(declared_form(model, name));
  return found == model.names.end() ? nullptr : &found->second;
}

TraceNames::TraceNames(Exprs& exprs, const Problem& problem, const smv::Tree& tree,
                       std::span<const smv::Function> parts)
    : exprs_(exprs), problem_(problem), tree_(tree) {
  for (const smv::Function& part : parts) {
    const smv::Node& name = part.name(tree);
    if (!functions_.try_emplace({nullptr, std::string(name.text)}, part).second)
      throw Error(name.span, fmt::format("two parts are named '{}'", name.text));
    const bool hides_name = tree[part.head].kind == smv::Kind::Name &&
                            (symbol(std::string(name.text), kNoTrace) ||
                             std::any_of(problem.models.begin(), problem.models.end(), [&](const Model* model) {
                               return model->names.contains(std::string(name.text));
                             }));
    if (hides_name) throw Error(name.span, fmt::format("the model has the name '{}' already", name.text));
  }
  smv::check_functions(tree, parts);
  for (const Model* model : std::set(problem.models.begin(), problem.models.end())) {
    if (model->exports == nullptr || model->exports->functions.empty()) continue;
    if (with_functions_.empty()) with_functions_ = tree;
    const smv::NodeId offset = smv::graft(with_functions_, model->exports->tree);
    for (const auto& [name, function] : model->exports->functions)
      functions_[{model, name}] = {function.head + offset, function.body + offset, function.instance};
  }
}

std::span<const Model* const> TraceNames::models_of(int trace) const {
  return trace == kNoTrace ? std::span(problem_.models) : std::span(problem_.models).subspan(trace, 1);
}

const smv::Function* TraceNames::function(const std::string& name, const smv::Scope& scope) const {
  auto found = scope.is_in_function ? functions_.end() : functions_.find({nullptr, name});
  for (const Model* model : models_of(scope.trace)) {
    if (found == functions_.end()) found = functions_.find({model, name});
  }
  return found == functions_.end() ? nullptr : &found->second;
}

const ValueList* TraceNames::values_of_type(const std::string& name, int trace, const Span& use) {
  const ValueList* first = nullptr;
  for (const Model* model : models_of(trace)) {
    if (model->exports == nullptr || !model->exports->types.contains(name)) continue;
    const ValueList& own = model->exports->types.at(name);
    if (first != nullptr && (own.range != first->range || own.listed != first->listed))
      throw Error(use, fmt::format("the models differ in the type '{0}'; name a trace, as in {0}[{1}]", name,
                                   problem_.property.quantifiers[0].trace));
    first = &own;
  }
  return first;
}

bool TraceNames::is_inherited(std::string_view written, const std::string& own, int trace) const {
  const Model& model = *models_of(trace)[0];
  return model.exports != nullptr && !model.names.contains(own) && !model.exports->types.contains(own) &&
         (model.exports->parameters.contains(written) || model.exports->types.contains(std::string(written)));
}

ExprId TraceNames::enabled(const std::string& action, int trace, const Span& /*use*/) {
  const Model& model = *models_of(trace)[0];
  for (const Action& own : model.actions) {
    if (model.variables[own.taken].name == action) return for_some_values(exprs_, model, own.guard, own.arguments);
  }
  return kNoExpr;
}

const Named* TraceNames::find(const std::string& name, int trace, const Span& /*use*/) {
  if (trace != kNoTrace) return find_in(*problem_.models[trace], name);
  // Without a trace, a name must mean one thing in all models that have it.
  const Named* first = nullptr;
  for (const Model* model : problem_.models) {
    const Named* named = find_in(*model, name);
    if (first != nullptr && named != nullptr && named->term.value != first->term.value) return nullptr;
    if (first == nullptr) first = named;
  }
  return first;
}

std::optional<Value> TraceNames::symbol(const std::string& name, int /*trace*/) const {
  for (const Model* model : problem_.models) {
    for (const std::string& form : {name, declared_form(*model, name)}) {
      if (const auto found = model->symbols.find(form); found != model->symbols.end()) return found->second;
    }
  }
  return {};
}

std::optional<smv::Names::Alias> TraceNames::alias(const std::string& /*name*/) const { return {}; }

int TraceNames::trace_named(std::string_view name) const {
  const std::vector<Quantifier>& quantifiers = problem_.property.quantifiers;
  const auto found = std::find_if(quantifiers.begin(), quantifiers.end(), [&](auto& q) { return q.trace == name; });
  return found == quantifiers.end() ? kNoTrace : static_cast<int>(found - quantifiers.begin());
}

std::vector<std::string> TraceNames::parts(const std::string& name, int trace) const {
  const Model& model = *problem_.models[std::max(trace, 0)];
  const std::string whole = declared_form(model, name);
  std::vector<std::string> suffixes;
  if (const Named* array = find_in(model, name); array != nullptr && array->is_compound()) {
    for (const std::string& suffix : array->suffixes()) {
      const std::string element = whole + suffix;
      const Named* const named = find_in(model, element);
      const bool is_term = named != nullptr && named->kind == Named::Kind::Term;
      for (const std::string& rest : is_term ? std::vector<std::string>(1) : parts(element, trace))
        suffixes.push_back(suffix + rest);
    }
    return suffixes;
  }
  for (const Variable& variable : model.variables) {
    if (variable.is_choice) continue;
    if (variable.name.starts_with(whole + '.') || variable.name.starts_with(whole + '[')) {
      suffixes.push_back(variable.name.substr(whole.size()));
    }
  }
  return suffixes;
}

Error TraceNames::undefined(const Span& use, const std::string& name, const smv::Scope& scope) const {
  const auto declares = [&](const Model* model) { return find_in(*model, name) != nullptr; };
  if (scope.trace == kNoTrace && std::any_of(problem_.models.begin(), problem_.models.end(), declares)) {
    return {use, fmt::format("'{0}' needs a trace, as in {0}[{1}]", name, problem_.property.quantifiers[0].trace)};
  }
  if (function(name, scope) != nullptr) return {use, fmt::format("'{}' needs its arguments", name)};
  const Model& model = *problem_.models[std::max(scope.trace, 0)];
  if (const std::optional<std::string> advice = smv::advice_for_word(name, true))
    return {use, fmt::format("'{}' is not defined in {}; {}", name, model.name, *advice)};
  for (const Quantifier& quantifier : problem_.property.quantifiers) {
    if (!name.ends_with('_' + quantifier.trace)) continue;
    const std::string bare = name.substr(0, name.size() - quantifier.trace.size() - 1);
    if (find_in(model, bare) != nullptr)
      return {use, fmt::format("'{}' is not defined in {}; write {}[{}] for this notation of EAHyper and RVHyper", name,
                               model.name, bare, quantifier.trace)};
  }
  const auto is_known = [&](std::string_view part) { return find_in(model, std::string(part)) != nullptr; };
  if (const std::optional<std::string> advice = smv::advice_for_dashes(name, is_known))
    return {use, fmt::format("'{}' is not defined in {}; {}", name, model.name, *advice)};
  NearestName nearest(declared_form(model, name));
  for (const auto& [known, named] : model.names) nearest.consider(known);
  for (const auto& [known, value] : model.symbols) nearest.consider(known);
  for (const std::string_view truth : {"TRUE", "FALSE"}) nearest.consider(truth);
  return {use, fmt::format("'{}' is not defined in {}{}", declared_form(model, name), model.name, nearest.hint())};
}

const std::vector<ExprId>* TraceNames::group(std::string_view name) const {
  const auto found = groups.find(name);
  return found == groups.end() ? nullptr : &found->second;
}

namespace {

/// Lowers a part of a leak question, which names no trace.
template <class Lower>
auto lower_on(Context& context, const Model& model, const smv::Tree& tree, Lower lower) {
  const Problem problem{{.quantifiers = {{true, ""}, {true, ""}}}, {&model, &model}};
  TraceNames names(context.exprs, problem, tree);
  names.knows_secrets = true;
  smv::Lowering lowering(context, names.tree(), names, true);
  return lowering.explaining_errors([&] { return lower(lowering); });
}

}  // namespace

ExprId condition_on(Context& context, const Model& model, const smv::Tree& tree, smv::NodeId root) {
  return lower_on(context, model, tree, [&](smv::Lowering& lowering) { return lowering.condition(root, {"", 0}); });
}

Term term_on(Context& context, const Model& model, const smv::Tree& tree, smv::NodeId root) {
  return lower_on(context, model, tree, [&](smv::Lowering& lowering) { return lowering.term(root, {"", 0}); });
}

Formula formula_on(Context& context, const Model& model, const smv::Tree& tree, smv::NodeId root) {
  return lower_on(context, model, tree, [&](smv::Lowering& lowering) {
    return smv::lower_formula(lowering, root, {"", 0});
  });
}

ExprId agreement_on(Context& context, const Model& model, const smv::Tree& tree, smv::NodeId root) {
  return lower_on(context, model, tree, [&](smv::Lowering& lowering) {
    return lowering.same_in(root, {"", 0}, {"", 1});
  });
}

}  // namespace hypersafe::spec
