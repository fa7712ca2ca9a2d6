#include <fmt/format.h>

#include "base/collections.hpp"
#include "formats/smv/hierarchy.hpp"
#include "source/limits.hpp"

// The part of Hierarchy that resolves types, and declares variables and the inputs of actions.
namespace hypersafe::smv {

using Form = Statement::Form;

Value Hierarchy::declare_symbol(std::string_view name) {
  return model_.symbols[std::string(name)] = context_.symbol(name);
}

/// It is empty unless the node is a name or several with dots between them.
std::string Hierarchy::symbol_name(NodeId id) const {
  std::vector<std::string_view> parts;
  for (; tree_[id].kind == Kind::Member; id = tree_[id].children[0]) parts.push_back(tree_[id].text);
  if (tree_[id].kind != Kind::Name) return {};
  parts.push_back(tree_[id].text);
  return fmt::format("{}", fmt::join(parts.rbegin(), parts.rend(), "."));
}

ValueList Hierarchy::enumeration(const Node& set, const Instance& parent) {
  std::vector<Term> members;
  ValueList values;
  std::set<Value> seen;
  for (const NodeId child : set.children) {
    const Node& node = tree_[child];
    Type type{Type::Symbolic};
    Value value = 0;
    const std::string symbol = symbol_name(child);
    const auto defined =
        symbol.empty() ? definitions_.end() : definitions_.find(lowering_.fixed_name(child, {parent.name}));
    if (!symbol.empty() &&
        (defined == definitions_.end() || (node.kind == Kind::Name && !defined->second.is_setting()))) {
      value = declare_symbol(symbol);
    } else {
      type = node.kind == Kind::Literal && node.type.kind == Type::Boolean ? node.type : Type{Type::Integer};
      value = type.kind == Type::Boolean ? node.value : lowering_.constant(child, {parent.name});
    }
    members.push_back({type, context_.exprs.constant(value), {}});
    if (seen.insert(value).second) values.listed.push_back(value);
  }
  values.type = lowering_.operators().set(set, members).type;
  return values;
}

Hierarchy::DataType Hierarchy::scalar_type(const Node& node, const Instance& parent) {
  if (node.kind == Kind::WordType) {
    const Value width = lowering_.constant(node.children.back(), {parent.name});
    const bool is_signed = node.children.size() == 2 && tree_[node.children[0]].text == "signed";
    const Type type{is_signed ? Type::Signed : Type::Unsigned, Operators::word_width(node.span, width)};
    return {.values = {type, type.word_range()}};
  }
  if (node.kind == Kind::Set) return {.values = enumeration(node, parent)};
  if (node.kind == Kind::BooleanType || node.text == "boolean") return {.values = {kBoolean, {0, 1}}};
  if (node.kind == Kind::Name) return {.values = {kInteger, Interval::all()}, .is_inferred = true};
  if (node.kind != Kind::Range) throw Error(node.span, "a type such as boolean, 0..7 or {a, b} is needed here");
  const Choice range = lowering_.term(static_cast<NodeId>(&node - tree_.data()), {parent.name}).set[0];
  return {.values = {kInteger, context_.exprs[range.low].range.hull(context_.exprs[range.high].range)}};
}

Hierarchy::DataType Hierarchy::array_type(const Node& node, const Instance& parent, bool may_hold_modules) {
  const Node& written = tree_[node.children[0]];
  const bool is_unknown = written.kind == Kind::Name && written.text != "boolean" &&
                          !types_.contains(lowering_.full_name(written.text, {parent.name}));
  if (is_unknown || written.kind == Kind::Call)
    throw Error(written.span, "a range, an enum or the name of one is needed here");
  const SharedType index = type_of(node.children[0], parent, false);
  if (!index->is_listable()) throw Error(written.span, "a range, an enum or the name of one is needed here");
  const ValueList& indices = index->values;
  DataType type{.shape = {Named::Kind::Array, {}, indices.range},
                .parts = {type_of(node.children[1], parent, may_hold_modules)}};
  type.size = std::min<std::uint64_t>(indices.size(), UINT32_MAX) * type.parts[0]->size;
  check_size(type.size, node.span);
  if (indices.type == kInteger && indices.listed.empty()) {
    if (!indices.range.within({INT32_MIN, INT32_MAX})) throw Error(node.span, "array bounds must fit in 32 bits");
    return type;
  }
  Named::Parts parts{{}, indices};
  for (std::uint64_t i = 0; i < indices.size(); ++i)
    parts.suffixes.push_back('[' + indices.type.format(indices[i], context_) + ']');
  type.shape.parts = std::make_shared<const Named::Parts>(std::move(parts));
  return type;
}

Hierarchy::DataType Hierarchy::record_type(const Node& node, const Instance& parent) {
  DataType type{.shape = {Named::Kind::Record}, .size = 0};
  Named::Parts parts;
  std::set<std::string_view> names;
  for (std::size_t i = 0; i < node.children.size(); i += 2) {
    const Node& name = tree_[node.children[i]];
    if (!names.insert(name.text).second) throw Error(name.span, fmt::format("'{}' is declared twice", name.text));
    parts.suffixes.push_back('.' + std::string(name.text));
    type.size += type.parts.emplace_back(type_of(node.children[i + 1], parent, false))->size;
    check_size(type.size, node.span);
  }
  type.shape.parts = std::make_shared<const Named::Parts>(std::move(parts));
  return type;
}

const Hierarchy::SharedType& Hierarchy::type_named(const std::string& name, const Span& use) {
  TypeDefinition& definition = types_.at(name);
  if (definition.type != nullptr) return definition.type;
  if (std::exchange(definition.in_progress, true))
    throw Error(use, fmt::format("the type '{}' is defined in terms of itself", name));
  definition.type = type_of(definition.body, *definition.instance, false);
  if (definition.type->is_listable()) exports_.types[name] = definition.type->values;
  return definition.type;
}

Hierarchy::SharedType Hierarchy::type_of(NodeId id, const Instance& parent, bool may_hold_modules) {
  const Node& node = tree_[id];
  if (node.kind == Kind::Name) {
    const std::string name = lowering_.full_name(node.text, {parent.name});
    if (types_.contains(name)) return with_enough_stack([&] { return type_named(name, node.span); });
  }
  return std::make_shared<const DataType>(with_enough_stack([&]() -> DataType {
    if (node.kind == Kind::ArrayType) return array_type(node, parent, may_hold_modules);
    if (node.kind == Kind::RecordType) return record_type(node, parent);
    const NodeId module = module_name_in(id);
    if (module == kNoNode && node.kind != Kind::Process) return scalar_type(node, parent);
    const std::uint64_t size = module == kNoNode ? 1 : least_size(module_named(module));
    if (!may_hold_modules) throw Error(node.span, "a module instance can only be declared under VAR");
    return {.shape = {Named::Kind::Module}, .instance = id, .size = size};
  }));
}

const ValueList* Hierarchy::values_of_type(const std::string& name, int /*trace*/, const Span& use) {
  if (!types_.contains(name)) return nullptr;
  const DataType& type = *type_named(name, use);
  if (!type.is_listable()) throw Error(use, fmt::format("the type '{}' is no range and no enum", name));
  return &type.values;
}

void Hierarchy::declare(const std::string& name, const DataType& type, const Declaration& declaration) {
  claim(name, declaration.span);
  check_size(model_.variables.size() + instances_.size(), declaration.span);
  if (type.shape.kind == Named::Kind::Module) return declare_instance(name, type.instance, *declaration.parent);
  if (type.shape.kind == Named::Kind::Term) {
    const ValueList& values = type.values;
    const bool has_range = type.is_inferred && !ranges_.empty();
    first_of_declaration_.resize(model_.variables.size() + 1, UINT32_MAX);
    first_of_declaration_.back() = declaration.first;
    model_.declare(context_.exprs, {.name = name,
                                    .kind = declaration.kind,
                                    .type = values.type,
                                    .domain = !values.listed.empty() ? Domain(values.listed)
                                              : has_range            ? Domain(ranges_[model_.variables.size()])
                                                                     : Domain(values.range),
                                    .span = declaration.span,
                                    .is_inferred = type.is_inferred});
    return;
  }
  model_.names[name] = type.shape;
  const std::vector<std::string> suffixes = type.shape.suffixes();
  for (std::size_t i = 0; i < suffixes.size(); ++i) {
    with_enough_stack([&] {
      declare(name + suffixes[i], *type.parts[type.shape.kind == Named::Kind::Array ? 0 : i], declaration);
      return true;
    });
  }
}

void Hierarchy::declare_variables(const Statement& statement, const Instance& parent) {
  const std::string name = lowering_.fixed_name(statement.left, {parent.name});
  const SharedType type = type_of(statement.right, parent, statement.form == Form::Var);
  const Variable::Kind kind = statement.form == Form::Ivar        ? Variable::Kind::Input
                              : statement.form == Form::Frozenvar ? Variable::Kind::Frozen
                                                                  : Variable::Kind::State;
  declare(name, *type, {kind, tree_[statement.left].span, &parent, static_cast<VarId>(model_.variables.size())});
}

void Hierarchy::declare_action(const Statement& statement, const Instance& instance) {
  const std::vector<NodeId>& parts = tree_[statement.right].children;
  const std::string name = member_name(instance.name, tree_[parts[0]].text);
  const auto declare_input = [&](const std::string& own, const DataType& type, NodeId written) {
    const auto id = static_cast<VarId>(model_.variables.size());
    declare(own, type, {Variable::Kind::Input, tree_[written].span, &instance, id});
    return id;
  };
  Action action{declare_input(name, {.values = {kBoolean, {0, 1}}}, parts[0])};
  const DataType arguments = record_type(tree_[parts[1]], instance);
  Scope scope{instance.name};
  for (std::size_t i = 0; i < arguments.parts.size(); ++i) {
    const NodeId written = tree_[parts[1]].children[2 * i];
    const DataType& type = *arguments.parts[i];
    if (type.shape.kind != Named::Kind::Term || type.is_inferred) {
      throw Error(tree_[tree_[parts[1]].children[2 * i + 1]].span,
                  "a parameter of an action is a boolean, a range, an enum or a word");
    }
    const VarId id =
        action.arguments.emplace_back(declare_input(name + arguments.shape.parts->suffixes[i], type, written));
    scope = scope.with(tree_[written].text, {type.values.type, model_.variables[id].now, {}});
  }
  model_.names[name].parts = arguments.shape.parts;
  definitions_[guard_name(name)] = {.body = parts[2], .instance = &instance, .locals = scope.locals};
  declared_at_[guard_name(name)] = tree_[parts[2]].span;
  action_numbers_[name] = actions_.size();
  actions_.push_back({statement.right, std::move(scope)});
  model_.actions.push_back(std::move(action));
}

}  // namespace hypersafe::smv
