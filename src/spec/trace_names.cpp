#include "spec/trace_names.hpp"

#include <fmt/core.h>

#include "formats/smv/advice.hpp"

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
  if (const Named* array = find_in(model, name); array != nullptr && array->kind == Named::Kind::Array) {
    for (Value i = array->indices.low; i <= array->indices.high; ++i) {
      const std::string element = smv::element_name(whole, i);
      const Named* const named = find_in(model, element);
      const bool is_term = named != nullptr && named->kind == Named::Kind::Term;
      for (const std::string& rest : is_term ? std::vector<std::string>(1) : parts(element, trace))
        suffixes.push_back(element.substr(whole.size()) + rest);
    }
    return suffixes;
  }
  for (const Variable& variable : model.variables) {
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

ExprId condition_on(Context& context, const Model& model, const smv::Tree& tree, smv::NodeId root) {
  const Problem problem{{.quantifiers = {{true, ""}}}, {&model}};
  TraceNames names(problem);
  names.knows_secrets = true;
  return smv::Lowering(context, tree, names, true).condition(root, {"", 0});
}

}  // namespace hypersafe::spec
