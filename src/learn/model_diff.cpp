#include "learn/model_diff.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "learn/compare.hpp"

namespace hypersafe::learn {
namespace {

constexpr std::size_t kMostListedNames = 30;

const Term* value_named(const Model& model, const std::string& name) {
  const auto found = model.names.find(name);
  const bool is_value =
      found != model.names.end() && found->second.kind == Named::Kind::Term && !found->second.term.is_set();
  return is_value ? &found->second.term : nullptr;
}

const Variable* variable_named(const Model& model, const std::string& name) {
  const auto found = std::find_if(model.variables.begin(), model.variables.end(),
                                  [&](const Variable& one) { return one.name == name; });
  return found == model.variables.end() ? nullptr : &*found;
}

std::string listed(std::vector<std::string> names) {
  if (names.size() > kMostListedNames) {
    names.resize(kMostListedNames);
    names.emplace_back("...");
  }
  return fmt::to_string(fmt::join(names, ", "));
}

/// The values that `name` stands for: itself, or the elements of an array or the bits of a bus.
std::vector<std::string> values_under(const Model& model, const std::string& name) {
  if (value_named(model, name) != nullptr) return {name};
  std::vector<std::string> parts;
  NearestName nearest(name);
  for (const auto& [known, named] : model.names) {
    const bool is_part = known.starts_with(name + '[') || known.starts_with(name + '.');
    if (is_part && value_named(model, known) != nullptr) parts.push_back(known);
    if (known != name) nearest.consider(known);
  }
  if (parts.empty()) throw Error(fmt::format("'{}' is not a value in {}{}", name, model.name, nearest.hint()));
  sort_unique(parts);
  return parts;
}

/// The variables that nothing restricts. The bits of a bus go by its name. Verilog's x bits, whose names start with
/// `$`, are a design's own choices.
std::vector<std::string> inputs_of(const Context& context, const Model& model) {
  const std::vector<bool> is_free = model.free_variables(context.exprs);
  std::vector<std::string> names;
  for (VarId id = 0; id < is_free.size(); ++id) {
    const std::string& name = model.variables[id].name;
    if (!is_free[id] || name.starts_with('$') || value_named(model, name) == nullptr) continue;
    const std::string bus = name.substr(0, name.rfind('['));
    const Term* const whole = value_named(model, bus);
    const std::vector<ExprId> bits =
        whole == nullptr ? std::vector<ExprId>() : context.exprs.leaves({&whole->value, 1});
    const bool is_in_bus =
        contains(bits, model.variables[id].now) &&
        std::all_of(bits.begin(), bits.end(), [&](ExprId bit) { return is_free[context.exprs[bit].variable()]; });
    if (!contains(names, is_in_bus ? bus : name)) names.push_back(is_in_bus ? bus : name);
  }
  return names;
}

bool has_same_values(const Domain& one, const Domain& other) {
  if (one.range() != other.range() || one.last_code() != other.last_code()) return false;
  for (std::uint64_t code = 0; one.has_gaps() && code <= one.last_code(); ++code) {
    if (one.value(code) != other.value(code)) return false;
  }
  return true;
}

class PortMatcher {
 public:
  PortMatcher(const Context& context, const Model& left, const Model& right)
      : context_(context), models_{&left, &right} {}

  Ports match(const Ports& given) const {
    Ports ports{inputs_with(expanded(given.inputs)), expanded(given.outputs)};
    for (const std::string& name : ports.inputs) check_domains(name);
    if (!ports.outputs.empty()) return ports;
    std::vector<std::string> shared;
    for (const auto& [name, named] : models_[0]->names) {
      if (value_named(*models_[0], name) != nullptr && value_named(*models_[1], name) != nullptr &&
          !contains(ports.inputs, name))
        shared.push_back(name);
    }
    sort_unique(shared);
    throw Error("name the outputs to compare with --output")
        .with_note(shared.empty() ? "the models share no name but their inputs"
                                  : "both models have: " + listed(shared));
  }

 private:
  std::vector<std::string> expanded(const std::vector<std::string>& names) const {
    std::vector<std::string> all;
    for (const std::string& name : names) {
      const std::vector<std::string> parts = values_under(*models_[0], name);
      if (parts != values_under(*models_[1], name))
        throw Error(fmt::format("'{}' has different parts in the two models", name));
      for (const std::string& part : parts) {
        check_types(part);
        if (!contains(all, part)) all.push_back(part);
      }
    }
    return all;
  }

  std::vector<std::string> inputs_with(std::vector<std::string> names) const {
    std::array<std::vector<std::string>, 2> own{inputs_of(context_, *models_[0]), inputs_of(context_, *models_[1])};
    for (std::vector<std::string>& inputs : own)
      std::erase_if(inputs, [&](const std::string& name) { return contains(names, name); });
    Error error("the two models have different inputs");
    bool differ = false;
    for (std::size_t side = 0; side < 2; ++side) {
      std::vector<std::string> extra = own[side];
      std::erase_if(extra, [&](const std::string& name) { return contains(own[1 - side], name); });
      if (extra.empty()) continue;
      differ = true;
      error = std::move(error).with_note(fmt::format("only {} has: {}", models_[side]->name, listed(extra)));
    }
    if (differ) throw std::move(error);
    append(names, own[0]);
    return names;
  }

  void check_types(const std::string& name) const {
    const Type one = value_named(*models_[0], name)->type;
    const Type other = value_named(*models_[1], name)->type;
    if (one != other && !(one.is_enumerable() && other.is_enumerable())) throw mismatch(name, one.name(), other.name());
  }

  /// Holding an input equal would otherwise drop the values that only one side has.
  void check_domains(const std::string& name) const {
    check_types(name);
    const Variable* const one = variable_named(*models_[0], name);
    const Variable* const other = variable_named(*models_[1], name);
    if (one == nullptr || other == nullptr || has_same_values(one->domain, other->domain)) return;
    throw mismatch(name, one->domain.describe(one->type, context_), other->domain.describe(other->type, context_));
  }

  Error mismatch(const std::string& name, const std::string& one, const std::string& other) const {
    return Error(fmt::format("'{}' is {} in {}, but {} in {}", name, one, models_[0]->name, other, models_[1]->name));
  }

  const Context& context_;
  std::array<const Model*, 2> models_;
};

bool restricts(const Model& model, const std::vector<std::string>& named_inputs) {
  return !model.initial.constraints.empty() || !model.next.constraints.empty() || !model.fairness.empty() ||
         !named_inputs.empty();
}

}  // namespace

ModelDiff diff_models(Context& context, const Model& left, const Model& right, const Ports& ports,
                      const Options& options, const Budget& budget) {
  ModelDiff diff;
  diff.may_refuse_inputs = restricts(left, ports.inputs) || restricts(right, ports.inputs);
  diff.ports = PortMatcher(context, left, right).match(ports);
  diff.problem = sameness(context, left, right, diff.ports.inputs, diff.ports.outputs);
  diff.result = Checker(context, options, budget)
                    .check(query::Obligations{.usual = {diff.problem}, .must_not_be_vacuous = true})
                    .result;
  if (diff.result.verdict != Verdict::Violated) return diff;
  Options bounded = options;
  bounded.notify = nullptr;
  bounded.depth = diff.result.witness.value().answer_length();
  for (const Model* model : {&right, &left}) {
    const Problem alone = sameness(context, *model, *model, diff.ports.inputs, diff.ports.outputs);
    budget.attempt(1 + diff.result.stats.seconds, [&](const Budget& brief) {
      if (Checker(context, bounded, brief).check(alone).verdict == Verdict::Violated) diff.nondeterministic = model;
    });
  }
  return diff;
}

}  // namespace hypersafe::learn
