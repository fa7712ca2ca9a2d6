#include "hypersafe/spec/read.hpp"

#include <fmt/core.h>

#include <set>

#include "formats/smv/temporal.hpp"
#include "hypersafe/source/limits.hpp"
#include "spec/dialect.hpp"

namespace hypersafe {
namespace {

using smv::kNoTrace;

/// SMV keeps the quotes of a quoted name; in a spec, quotes may also merely protect a name.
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

class TraceNames : public smv::Names {
 public:
  explicit TraceNames(const Problem& problem) : problem_(problem) {}

  const Named* find(const std::string& name, int trace, const Span& /*use*/) override {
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

  std::optional<Value> symbol(const std::string& name, int /*trace*/) const override {
    for (const Model* model : problem_.models) {
      for (const std::string& form : {name, declared_form(*model, name)}) {
        if (const auto found = model->symbols.find(form); found != model->symbols.end()) return found->second;
      }
    }
    return {};
  }

  std::optional<Alias> alias(const std::string& /*name*/) const override { return {}; }

  int trace_named(std::string_view name) const override {
    const std::vector<Quantifier>& quantifiers = problem_.property.quantifiers;
    const auto found = std::find_if(quantifiers.begin(), quantifiers.end(), [&](auto& q) { return q.trace == name; });
    return found == quantifiers.end() ? kNoTrace : static_cast<int>(found - quantifiers.begin());
  }

  std::vector<std::string> parts(const std::string& name, int trace) const override {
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

  Error undefined(const Span& use, const std::string& name, const smv::Scope& scope) const override {
    const auto declares = [&](const Model* model) { return find_in(*model, name) != nullptr; };
    if (scope.trace == kNoTrace && std::any_of(problem_.models.begin(), problem_.models.end(), declares)) {
      return {use, fmt::format("'{0}' needs a trace, as in {0}[{1}]", name, problem_.property.quantifiers[0].trace)};
    }
    const Model& model = *problem_.models[std::max(scope.trace, 0)];
    NearestName nearest(declared_form(model, name));
    for (const auto& [known, named] : model.names) nearest.consider(known);
    for (const auto& [known, value] : model.symbols) nearest.consider(known);
    for (const std::string_view truth : {"TRUE", "FALSE"}) nearest.consider(truth);
    return {use, fmt::format("'{}' is not defined in {}{}", declared_form(model, name), model.name, nearest.hint())};
  }

 private:
  const Problem& problem_;
};

smv::SpecSyntax parse(Context& context, const SourceFile& file, std::span<const Model* const> models) {
  switch (spec::dialect_of(file)) {
    case spec::Dialect::AutoHyper: return spec::parse_autohyper(file);
    case spec::Dialect::HyperQB:
      return spec::parse_hyperqb(file, [&](std::string_view name) {
        return std::any_of(models.begin(), models.end(),
                           [&](auto* model) { return model->names.contains(std::string(name)); });
      });
    default: return smv::parse_spec(file, context.warnings);
  }
}

Problem bind(Context& context, const smv::Tree& tree, const smv::PropertySyntax& syntax,
             std::span<const Model* const> models) {
  const std::size_t traces = syntax.quantifiers.size();
  if (traces > limits::kQuantifiers) {
    throw Error(syntax.span,
                fmt::format("the formula has more than the limit of {} quantifiers", limits::kQuantifiers));
  }
  if (models.size() != 1 && models.size() != traces) {
    throw Error(syntax.span, fmt::format("{} models are given for {} quantifiers; give one for all, or one for each",
                                         models.size(), traces));
  }
  Problem problem;
  TraceNames names(problem);
  problem.property.span = syntax.span;
  if (syntax.name != smv::kNoNode) problem.property.name = tree[syntax.name].text;
  for (const auto& [universal, trace] : syntax.quantifiers) {
    if (names.trace_named(tree[trace].text) != kNoTrace) {
      throw Error(tree[trace].span, fmt::format("the trace '{}' is quantified twice", tree[trace].text));
    }
    problem.property.quantifiers.push_back({universal, std::string(tree[trace].text)});
    problem.models.push_back(models[models.size() == 1 ? 0 : problem.models.size()]);
  }
  smv::Lowering lowering(context, tree, names, true);
  problem.property.body = smv::lower_formula(lowering, syntax.body, {});
  for (Formula::Node& node : problem.property.body.nodes) {
    for (Mention& mention : node.mentions) mention.name = declared_form(*problem.models[mention.trace], mention.name);
  }
  return problem;
}

}  // namespace

std::vector<Problem> read_spec(Context& context, SourceFile source, std::span<const Model* const> models) {
  const smv::SpecSyntax syntax = parse(context, context.keep(std::move(source)), models);
  std::vector<Problem> problems;
  std::set<std::string> names;
  for (const smv::PropertySyntax& property : syntax.properties) {
    problems.push_back(bind(context, syntax.tree, property, models));
    if (const std::string& name = problems.back().property.name; !names.insert(name).second) {
      throw Error(syntax.tree[property.name].span, fmt::format("two properties are named '{}'", name));
    }
  }
  return problems;
}

std::size_t alternations(const Property& property) {
  std::size_t count = 0;
  for (std::size_t i = 1; i < property.quantifiers.size(); ++i)
    count += property.quantifiers[i].universal != property.quantifiers[i - 1].universal ? 1 : 0;
  return count;
}

bool is_invariant_of_states(const Exprs& exprs, const Property& property) {
  const std::vector<ExprId> atoms = property.body.atoms();
  const auto reads_step = [&](ExprId atom) { return (exprs[atom].reads & (Expr::kInput | Expr::kNext)) != 0; };
  return property.kind == Property::Kind::Invariant && std::none_of(atoms.begin(), atoms.end(), reads_step);
}

std::vector<Problem> own_problems(const Model& model) {
  std::vector<Problem> problems;
  for (const Property& property : model.properties) problems.push_back({property, {&model}});
  return problems;
}

}  // namespace hypersafe
