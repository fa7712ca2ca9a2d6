#include "analysis/signatures.hpp"

#include <fmt/format.h>

#include <map>

#include "base/collections.hpp"

namespace hypersafe::analysis {
namespace {

constexpr std::uint64_t kMostListedIntegers = 16;
constexpr std::size_t kWorkOnDefinitions = 500'000;

class Profiler {
 public:
  Profiler(Context& context, const Model& model) : context_(context), model_(model) {}

  void add_variables(const InferredValues& inferred) {
    for (VarId id = 0; id < model_.variables.size(); ++id) {
      const Variable& variable = model_.variables[id];
      if (variable.span.file == nullptr && !model_.outline.instances.empty()) continue;
      const Signature::Kind kind = variable.is_input()                       ? Signature::Kind::Input
                                   : variable.kind == Variable::Kind::Frozen ? Signature::Kind::Frozen
                                                                             : Signature::Kind::Variable;
      const ValueSet& needed = inferred.needed[id];
      add({kind, variable.name, variable.type, needed.empty() ? ValueSet::of(variable.domain) : needed, &variable});
    }
  }

  void add_definitions(const InferredValues& inferred, const Budget& budget) {
    std::vector<ExprId> parts;
    for (const Outline::Definition& definition : model_.outline.definitions) {
      if (const Term* term = term_of(definition.name)) append(parts, Assignment{0, term->choices(), {}}.exprs());
    }
    // A constraint may read a DEFINE in a state that it then refutes, but those are not the model's states.
    AbstractEvaluator evaluator(context_.exprs, parts);
    evaluator.start([&](const Expr& leaf) { return inferred.reachable[leaf.variable()]; }, kWorkOnDefinitions);
    for (const Outline::Definition& definition : model_.outline.definitions) {
      budget.check();
      const Signature::Kind kind = definition.is_parameter ? Signature::Kind::Parameter : Signature::Kind::Define;
      if (const Term* term = term_of(definition.name)) {
        add({kind, definition.name, term->type, offered_values(evaluator, term->choices())});
      } else {
        signatures_.push_back({kind, definition.name, {}, {}, nullptr, kind_of_non_value(definition.name)});
      }
    }
  }

  Profile finish() {
    std::map<std::string_view, std::vector<Signature>> members;
    for (const Outline::Instance& instance : model_.outline.instances) members[instance.name];
    for (const Signature& signature : signatures_) {
      std::string_view owner = signature.name;
      do {
        const std::size_t dot = owner.rfind('.');
        owner = owner.substr(0, dot == std::string_view::npos ? 0 : dot);
      } while (!owner.empty() && !members.contains(owner));
      add_member(members[owner], signature);
    }
    Profile profile;
    std::map<std::string, std::size_t> known;
    const std::vector<Outline::Instance> only_main{{"", "main", {}}};
    for (const Outline::Instance& instance : model_.outline.instances.empty() ? only_main : model_.outline.instances) {
      std::vector<Signature>& own = members[instance.name];
      std::stable_sort(own.begin(), own.end(), [](const Signature& a, const Signature& b) { return a.kind < b.kind; });
      std::string key = instance.module;
      for (Signature& member : own) {
        finish_member(member, instance.name);
        key += fmt::format("\n{}:{}:{}", member.name, member.declaration, member.remark);
      }
      const auto [entry, is_new] = known.emplace(std::move(key), profile.instantiations.size());
      if (is_new) profile.instantiations.push_back({instance.module, instance.parameters, {}, std::move(own)});
      profile.instantiations[entry->second].instances.push_back(instance.name);
    }
    profile.signatures = std::move(signatures_);
    return profile;
  }

 private:
  const Named* named(const std::string& name) const {
    const auto found = model_.names.find(name);
    return found == model_.names.end() ? nullptr : &found->second;
  }

  const Term* term_of(const std::string& name) const {
    const Named* found = named(name);
    return found != nullptr && found->kind == Named::Kind::Term ? &found->term : nullptr;
  }

  // Reading a part of what a parameter stands for is no use of the parameter's own value.
  std::string kind_of_non_value(const std::string& name) const {
    const Named* found = named(name);
    return found == nullptr                     ? "not read as a value"
           : found->kind == Named::Kind::Array  ? "array"
           : found->kind == Named::Kind::Record ? "record"
                                                : "module";
  }

  void add(Signature signature) {
    describe(signature);
    signatures_.push_back(std::move(signature));
  }

  std::string listed(const Signature& signature) const {
    const Variable* variable = signature.variable;
    std::vector<std::string> names;
    for (const Interval run : signature.values.runs()) {
      // Between the members of an enum, a run may hold far more than it has.
      if (variable == nullptr) {
        for (const Value value : ValueSet(run).members()) names.push_back(signature.type->format(value, context_));
        continue;
      }
      const Domain& domain = variable->domain;
      for (std::uint64_t code = domain.code(run.low); code <= domain.last_code() && domain.value(code) <= run.high;
           ++code) {
        names.push_back(signature.type->format(domain.value(code), context_));
      }
    }
    return fmt::format("{{{}}}", fmt::join(names, ", "));
  }

  void describe(Signature& signature) const {
    constexpr std::uint64_t kMostListedSymbols = 1 << 20;
    const Type type = signature.type.value();
    const ValueSet& values = signature.values;
    const Variable* variable = signature.variable;
    signature.declaration = type.name();
    signature.remark = values.empty() ? "it never has a value" : "";
    if (values.empty()) return;
    const Interval hull = values.hull();
    const std::string range = fmt::format("{}..{}", type.format(hull.low, context_), type.format(hull.high, context_));
    if (!type.is_enumerable()) {
      const bool is_ordered = type.kind == Type::Signed || hull.low >= 0;
      if (type.is_word() && hull != type.word_range() && is_ordered) signature.remark = "within " + range;
      if (values.is_point()) signature.remark = "always " + type.format(hull.low, context_);
    } else if (type.kind != Type::Integer || (variable != nullptr && variable->domain.has_gaps()) ||
               (values.runs().size() > 1 && values.size() <= kMostListedIntegers)) {
      if (variable != nullptr || values.size() <= kMostListedSymbols) signature.declaration = listed(signature);
    } else if (hull.within({-kLargestBound, kLargestBound}) || (variable != nullptr && !variable->is_inferred)) {
      signature.declaration = range;
    } else if (hull.low >= -kLargestBound || hull.high <= kLargestBound) {
      signature.remark =
          hull.low >= -kLargestBound ? fmt::format("at least {}", hull.low) : fmt::format("at most {}", hull.high);
    }
    if (variable == nullptr || !type.is_enumerable() || variable->is_inferred) return;
    if (!ValueSet::of(variable->domain).within(signature.declaration == range ? hull : values)) {
      signature.remark = "declared as " + variable->domain.describe(type, context_);
    }
  }

  /// The name without its last indices and with `[]` for the others in arrays of records; and the `array ... of` of its
  /// type.
  std::pair<std::string, std::string> whole_of(std::string name) const {
    std::string dimensions;
    std::string fields;
    for (std::size_t end = name.find_last_of(".["); end != std::string::npos; end = name.find_last_of(".[")) {
      const Named* const outer = named(name.substr(0, end));
      if (outer == nullptr || !outer->is_compound()) break;
      if (outer->kind == Named::Kind::Record || !fields.empty()) {
        fields.insert(0, outer->kind == Named::Kind::Record ? name.substr(end) : "[]");
      } else if (outer->parts == nullptr) {
        dimensions.insert(0, fmt::format("array {}..{} of ", outer->indices.low, outer->indices.high));
      } else {
        std::vector<std::string> indices;
        for (const std::string& suffix : outer->suffixes()) indices.push_back(suffix.substr(1, suffix.size() - 2));
        dimensions.insert(0, fmt::format("array {{{}}} of ", fmt::join(indices, ", ")));
      }
      name.resize(end);
    }
    return {name + fields, dimensions};
  }

  void add_member(std::vector<Signature>& members, const Signature& signature) {
    const auto [first, is_new] = member_of_.try_emplace(whole_of(signature.name).first, members.size());
    if (!is_new && signature.type && members[first->second].type == signature.type) {
      members[first->second].values = members[first->second].values | signature.values;
    } else {
      first->second = members.size();
      members.push_back(signature);
    }
  }

  void finish_member(Signature& member, const std::string& instance) const {
    const auto [whole, dimensions] = whole_of(member.name);
    if (member.type && whole != member.name) describe(member);
    member.declaration.insert(0, dimensions);
    member.name = whole.substr(instance.empty() ? 0 : instance.size() + 1);
  }

  Context& context_;
  const Model& model_;
  std::vector<Signature> signatures_;
  /// This gives the place among its instance's members of the entry for all elements of an array.
  std::unordered_map<std::string, std::size_t> member_of_;
};

}  // namespace

Profile profile_of(Context& context, const Model& model, const InferredValues& inferred, const Budget& budget) {
  Profiler profiler(context, model);
  profiler.add_variables(inferred);
  profiler.add_definitions(inferred, budget);
  return profiler.finish();
}

}  // namespace hypersafe::analysis
