#include <fmt/core.h>

#include "base/deep_stack.hpp"
#include "formats/smv/advice.hpp"
#include "formats/smv/hierarchy.hpp"
#include "formats/smv/temporal.hpp"

// The part of Hierarchy that gives DEFINEs and parameters their values.
namespace hypersafe::smv {
namespace {

/// A full name as it is written inside the instance.
std::string_view local_name(std::string_view name, const Scope& scope) {
  const std::string prefix = member_name(scope.instance, "");
  return name.substr(name.starts_with(prefix) ? prefix.size() : 0);
}

}  // namespace

void Hierarchy::define(const std::string& name, const Span& span, const Definition& definition) {
  claim(name, span);
  const Node& body = tree_[definition.body];
  if (body.kind != Kind::Array) {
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
    if (!definition.is_parameter) find(definition.name, kNoTrace, {});
  }
}

void Hierarchy::record_definitions() {
  constexpr std::size_t kLargestRecorded = 200'000;
  if (context_.exprs.size() + definitions_.size() > kLargestRecorded) return;
  for (const Outline::Definition& own : model_.outline.definitions) {
    const auto named = model_.names.find(own.name);
    if (named == model_.names.end() || named->second.term.is_set() || named->second.term.type != kBoolean) continue;
    const Definition& definition = definitions_.at(own.name);
    model_.definitions[own.name] = lower_formula(lowering_, definition.body, {definition.instance->name});
  }
}

void Hierarchy::cut_if_secret(const std::string& name, Term& term) {
  std::string bare = name;
  std::erase(bare, '"');
  const auto covers = [&](const SecretName& secret) { return secret.covers(bare); };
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
  const Scope scope{definition.instance->name};
  Named named;
  if (lowering_.is_name(definition.body)) {
    named = lowering_.meaning(definition.body, scope);
  } else if (const std::optional<Interval> indices = lowering_.indices_of(definition.body, scope, definition.suffix)) {
    named = {Named::Kind::Array, {}, *indices};
    for (Value i = indices->low; i <= indices->high; ++i) {
      definitions_[element_name(name, i)] = {definition.body, definition.instance, definition.is_parameter, false,
                                             element_name(definition.suffix, i)};
      declared_at_[element_name(name, i)] = declared_at_.at(name);
      find(element_name(name, i), kNoTrace, use);
    }
  } else {
    named.term = lowering_.element(definition.body, scope, definition.suffix);
  }
  lowering_.enter(std::move(outer));
  open_definitions_.pop_back();
  if (!definition.is_parameter && named.kind == Named::Kind::Term) cut_if_secret(name, named.term);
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

std::optional<Names::Alias> Hierarchy::alias(const std::string& name) const {
  const auto found = definitions_.find(name);
  if (found == definitions_.end() || !lowering_.is_name(found->second.body)) return {};
  return Alias{found->second.body, found->second.instance->name};
}

Error Hierarchy::undefined(const Span& use, const std::string& name, const Scope& scope) const {
  const std::string_view local = local_name(name, scope);
  const bool is_like_trace =
      local.size() == 1 && std::isupper(local[0]) != 0 && use.begin != 0 && use.file->text()[use.begin - 1] == '[';
  if (const std::optional<std::string> advice = is_like_trace ? kTracesNeedSpecFile : advice_for_word(local, false))
    return {use, fmt::format("'{}' is not defined; {}", local, *advice)};
  NearestName nearest(local);
  for (const auto& [known, span] : declared_at_) nearest.consider(local_name(known, scope));
  for (const auto& [known, value] : model_.symbols) nearest.consider(known);
  for (const std::string_view truth : {"TRUE", "FALSE"}) nearest.consider(truth);
  Error error(use, fmt::format("'{}' is not defined{}", local, nearest.hint()));
  if (local.find('-') == std::string_view::npos) return error;
  return std::move(error).with_note("a name may contain '-': put a blank before '-' and '->'");
}

}  // namespace hypersafe::smv
