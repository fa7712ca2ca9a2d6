#include <fmt/core.h>

#include <set>

#include "base/deep_stack.hpp"
#include "formats/smv/advice.hpp"
#include "formats/smv/hierarchy.hpp"
#include "formats/smv/temporal.hpp"
#include "model/actions.hpp"

// The part of Hierarchy that gives DEFINEs and parameters their values.
namespace hypersafe::smv {
namespace {

/// A full name as it is written inside the instance.
std::string_view local_name(std::string_view name, const Scope& scope) {
  const std::string prefix = member_name(scope.instance, "");
  return name.substr(name.starts_with(prefix) ? prefix.size() : 0);
}

}  // namespace

void Hierarchy::define_names(std::span<const Statement* const> statements, const Instance& instance) {
  using Form = Statement::Form;
  std::vector<Function> functions;
  for (const Statement* statement : statements) {
    if (statement->form == Form::Constant) declare_symbol(symbol_name(statement->left));
    if (statement->form != Form::Define && statement->form != Form::Parameter && statement->form != Form::Type)
      continue;
    const Function function{statement->left, statement->right, instance.name};
    const Node& written = function.name(tree_);
    const std::string name = member_name(instance.name, written.text);
    if (statement->form != Form::Define && instance.name.empty()) inherited_.insert(written.text);
    if (written.kind != Kind::Name) {
      foreign_defines_.push_back({statement, &instance});
    } else if (statement->form == Form::Type) {
      claim(name, written.span);
      types_[name] = {statement->right, &instance};
    } else if (statement->form == Form::Parameter) {
      const auto given = settings_.find(written.text);
      exports_.parameters.emplace(written.text);
      define(name, written.span,
             {.body = given == settings_.end() ? statement->right : given->second,
              .instance = &instance,
              .declared_value = statement->right});
    } else if (tree_[statement->left].kind == Kind::Call) {
      if (written.text == "init" || written.text == "next")
        throw Error(written.span, fmt::format("{}(...) is assigned under ASSIGN, not under DEFINE", written.text));
      claim(name, written.span);
      functions.push_back(exports_.functions[name] = function);
    } else {
      define(name, written.span, {statement->right, &instance});
    }
  }
  check_functions(tree_, functions);
}

Named Hierarchy::value_of_setting(const std::string& name, const Definition& definition) {
  const auto constant_at = [&](NodeId id) {
    Term value = lowering_.term(id, {definition.instance->name});
    if (value.is_set() || context_.exprs[value.value].op != Op::Constant)
      throw Error(tree_[id].span, fmt::format("the parameter '{}' needs a constant", name));
    return value;
  };
  const Type type = constant_at(definition.declared_value).type;
  Named named{.term = constant_at(definition.body), .is_setting = true};
  if (named.term.type == type) return named;
  throw Error(tree_[definition.body].span, fmt::format("the parameter '{}' is {}", name, type.name()))
      .with_note(declared_at_.at(name), "it is declared here");
}

const Function* Hierarchy::function(const std::string& name, const Scope& /*scope*/) const {
  const auto found = exports_.functions.find(name);
  return found == exports_.functions.end() ? nullptr : &found->second;
}

bool Hierarchy::is_inherited(std::string_view written, const std::string& own, int /*trace*/) const {
  return inherited_.contains(written) && !declared_at_.contains(own);
}

ExprId Hierarchy::enabled(const std::string& action, int /*trace*/, const Span& use) {
  const auto number = action_numbers_.find(action);
  if (number == action_numbers_.end()) return kNoExpr;
  const Term& guard = find(guard_name(action), kNoTrace, use)->term;
  if (guard.is_set() || guard.type != kBoolean)
    throw Error(declared_at_.at(guard_name(action)), "a boolean is needed here");
  return for_some_values(context_.exprs, model_, guard.value, model_.actions[number->second].arguments);
}

void Hierarchy::export_parts(const std::string& name, const Closure& body, const std::string& suffix) {
  const Named* const shape = lowering_.compound_of(body.id, body.scope, suffix);
  if (shape == nullptr) {
    const Named* const first = find(lowering_.target(body.id, body.scope).options[0].name + suffix, kNoTrace, {});
    if (first != nullptr && first->kind == Named::Kind::Term)
      model_.names.try_emplace(name + suffix, Named{.term = lowering_.element(body.id, body.scope, suffix)});
    return;
  }
  model_.names.try_emplace(name + suffix, *shape);
  for (const std::string& part : shape->suffixes()) {
    with_enough_stack([&] {
      export_parts(name, body, suffix + part);
      return true;
    });
  }
}

void Hierarchy::export_declarations(const std::vector<PropertySyntax>& hyperspecs) {
  for (const Outline::Definition& own : model_.outline.definitions) {
    const std::optional<Alias> other = own.is_parameter ? std::nullopt : alias(own.name);
    if (other && model_.names.at(own.name).is_compound())
      export_parts(own.name, {other->expression, {other->instance}}, "");
  }
  exports_.hyperspecs = hyperspecs;
  if (!exports_.functions.empty() || !hyperspecs.empty()) exports_.tree = tree_;
  if (!exports_.tree.empty() || !exports_.types.empty() || !exports_.parameters.empty())
    model_.exports = std::make_shared<const Exports>(std::move(exports_));
}

void Hierarchy::define(const std::string& name, const Span& span, const Definition& definition) {
  claim(name, span);
  const Node& body = tree_[definition.body];
  if (body.kind != Kind::Array || definition.is_setting()) {
    definitions_.emplace(name, definition);
    model_.outline.definitions.push_back({name, definition.is_parameter});
    return;
  }
  model_.names[name] = {Named::Kind::Array, {}, {0, static_cast<Value>(body.children.size()) - 1}};
  for (std::size_t i = 0; i < body.children.size(); ++i) {
    with_enough_stack([&] {
      define(element_name(name, static_cast<Value>(i)), span, {body.children[i], definition.instance});
      return true;
    });
  }
}

// A DEFINE is checked even if nothing uses it; a parameter, as in NuSMV, only where it is used.
void Hierarchy::lower_definitions() {
  for (const Outline::Definition& definition : model_.outline.definitions) {
    if (definition.is_parameter) continue;
    find(definition.name, kNoTrace, {});
    if (const auto named = model_.names.find(definition.name); named != model_.names.end())
      named->second.span = declared_at_.at(definition.name);
  }
}

void Hierarchy::record_definitions() {
  constexpr std::size_t kLargestRecorded = 200'000;
  if (context_.exprs.size() + definitions_.size() > kLargestRecorded) return;
  for (const Outline::Definition& own : model_.outline.definitions) {
    const auto named = model_.names.find(own.name);
    if (named == model_.names.end() || named->second.is_setting || named->second.term.is_set() ||
        named->second.term.type != kBoolean)
      continue;
    const Definition& definition = definitions_.at(own.name);
    model_.definitions[own.name] = lower_formula(lowering_, definition.body, {definition.instance->name});
  }
}

void Hierarchy::cut_if_secret(const std::string& name, std::size_t suffix_size, Term& term) {
  std::string bare = name;
  std::erase(bare, '"');
  const auto covers = [&](const SecretName& written) {
    const SecretName secret = written.resolved_by(bare);
    return secret.covers(bare) || (secret.holds_member(bare) && secret.name.size() + suffix_size >= bare.size());
  };
  if (term.is_set() || std::none_of(secrets_.begin(), secrets_.end(), covers)) return;
  const Expr driver = context_.exprs[term.value];
  if ((driver.reads & Expr::kNext) != 0) return;
  // As a variable that nothing assigns, it may stand wherever the DEFINE may.
  Variable variable{.kind = (driver.reads & Expr::kInput) != 0 ? Variable::Kind::Input : Variable::Kind::State,
                    .type = term.type,
                    .domain = Domain(),
                    .span = declared_at_.at(name)};
  if (term.type.is_word()) variable.domain = Domain(term.type.word_range());
  if (term.type == kInteger) variable.domain = Domain(driver.range);
  if (term.type.kind == Type::Mixed) throw Error(variable.span, "a secret DEFINE cannot mix symbols and integers");
  if (term.type.kind == Type::Symbolic) {
    std::vector<Value> symbols;
    for (const auto& [symbol, value] : model_.symbols) {
      if (driver.range.contains(value)) symbols.push_back(value);
    }
    variable.domain = symbols.empty() ? Domain(driver.range) : Domain(std::move(symbols));
  }
  const VarId id = model_.declare_stand_in(context_.exprs, name, std::move(variable));
  model_.cuts.push_back({id, std::exchange(term.value, model_.variables[id].now)});
}

Error Hierarchy::cycle_through(const std::string& name, const Span& use) const {
  std::string cycle;
  const auto first = std::find(open_definitions_.begin(), open_definitions_.end(), name);
  for (auto open = first; open != open_definitions_.end(); ++open) cycle += *open + " -> ";
  return Error(use, fmt::format("'{0}' is defined in terms of itself: {1}{0}", name, cycle))
      .with_note(declared_at_.at(name), fmt::format("'{}' is defined here", name));
}

const Named* Hierarchy::find(const std::string& name, int /*trace*/, const Span& use) {
  if (const auto known = model_.names.find(name); known != model_.names.end()) return &known->second;
  const auto found = definitions_.find(name);
  if (found == definitions_.end()) return nullptr;
  Definition& definition = found->second;
  if (definition.in_progress) throw cycle_through(name, use);
  definition.in_progress = true;
  open_definitions_.push_back(name);
  Lowering::Site outer = lowering_.enter({CaseArm::Place::Definition, name});
  const Scope scope{definition.instance->name, kNoTrace, definition.locals};
  const std::uint64_t read_before = lowering_.settings_read();
  Named named;
  if (definition.is_setting()) {
    named = value_of_setting(name, definition);
  } else if (is_alias(definition)) {
    named = lowering_.meaning(definition.body, scope);
  } else if (const Named* const shape = lowering_.compound_of(definition.body, scope, definition.suffix)) {
    named = *shape;
    for (const std::string& part : named.suffixes()) {
      definitions_[name + part] = {
          definition.body, definition.instance, definition.is_parameter, false, definition.suffix + part,
          kNoNode,         definition.locals};
      declared_at_[name + part] = declared_at_.at(name);
      find(name + part, kNoTrace, use);
    }
  } else {
    named.term = lowering_.element(definition.body, scope, definition.suffix);
  }
  lowering_.enter(std::move(outer));
  open_definitions_.pop_back();
  if (!definition.is_parameter && named.kind == Named::Kind::Term)
    cut_if_secret(name, definition.suffix.size(), named.term);
  named.is_setting |= lowering_.is_setting(named.term.value, read_before);
  return &(model_.names[name] = std::move(named));
}

std::optional<Value> Hierarchy::symbol(const std::string& name, int /*trace*/) const {
  const auto found = model_.symbols.find(name);
  return found == model_.symbols.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Value> Hierarchy::implied_symbol(const std::string& name, const Scope& scope) const {
  const auto process = [&](const std::string& own) {
    const auto found = process_symbols_.find(own.empty() ? "main" : own);
    return found == process_symbols_.end() ? std::nullopt : std::optional(found->second);
  };
  if (model_.names.contains(name)) return process(name);
  // Symbols are global, so the instance in which one is written is no part of its name.
  const std::string written(local_name(name, scope));
  const std::optional<Value> declared = symbol(written, kNoTrace);
  return declared ? declared : process(written);
}

bool Hierarchy::is_alias(const Definition& definition) const {
  NodeId root = definition.body;
  while (tree_[root].kind == Kind::Member || tree_[root].kind == Kind::Index) root = tree_[root].children[0];
  return tree_[root].kind == Kind::Name && definition.locals == nullptr && !definition.is_setting();
}

std::optional<Names::Alias> Hierarchy::alias(const std::string& name) const {
  const auto found = definitions_.find(name);
  if (found == definitions_.end() || !is_alias(found->second)) return {};
  return Alias{found->second.body, found->second.instance->name};
}

Error Hierarchy::undefined(const Span& use, const std::string& name, const Scope& scope) const {
  const std::string_view local = local_name(name, scope);
  if (exports_.functions.contains(name))
    return {use, fmt::format("'{}' is a function, and needs its arguments", local)};
  const bool is_like_trace =
      local.size() == 1 && std::isupper(local[0]) != 0 && use.begin != 0 && use.file->text()[use.begin - 1] == '[';
  if (const std::optional<std::string> advice = is_like_trace ? kTracesNeedSpecFile : advice_for_word(local, false))
    return {use, fmt::format("'{}' is not defined; {}", local, *advice)};
  std::set<std::string, std::less<>> names{"TRUE", "FALSE"};
  for (const auto& [known, span] : declared_at_) names.emplace(local_name(known, scope));
  for (const Local* own = scope.locals.get(); own != nullptr && !own->name.empty(); own = own->outer.get())
    names.emplace(own->name);
  for (const auto& [known, value] : model_.symbols) names.emplace(known);
  if (const auto advice = advice_for_dashes(local, [&](std::string_view part) { return names.contains(part); }))
    return {use, fmt::format("'{}' is not defined; {}", local, *advice)};
  NearestName nearest(local);
  for (const std::string& known : names) nearest.consider(known);
  Error error(use, fmt::format("'{}' is not defined{}", local, nearest.hint()));
  if (local.find('-') == std::string_view::npos) return error;
  return std::move(error).with_note("a name may contain '-': put a blank before '-' and '->'");
}

}  // namespace hypersafe::smv
