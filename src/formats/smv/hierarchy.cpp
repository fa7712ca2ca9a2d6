#include "formats/smv/hierarchy.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "formats/smv/nuxmv.hpp"
#include "source/limits.hpp"

namespace hypersafe::smv {
namespace {

using Form = Statement::Form;

bool is_declaration(const Statement& statement) { return statement.form <= Form::Frozenvar; }

NodeId element_type(const Tree& tree, NodeId type) {
  while (tree[type].kind == Kind::ArrayType || tree[type].kind == Kind::Process) type = tree[type].children.back();
  return type;
}

std::string process_name(const Hierarchy::Instance& process) { return process.name.empty() ? "main" : process.name; }

}  // namespace

void Hierarchy::check_size(std::uint64_t size, const Span& span) {
  if (size <= limits::kVariablesAndInstances) return;
  throw Error(span, fmt::format("this makes the model larger than the limit of {} variables and module instances",
                                limits::kVariablesAndInstances));
}

NodeId Hierarchy::module_name_in(NodeId type) const {
  const Node& node = tree_[type];
  if (node.kind == Kind::Name) return node.text == "integer" || node.text == "boolean" ? kNoNode : type;
  return node.kind == Kind::Call ? node.children[0] : kNoNode;
}

Hierarchy::Hierarchy(Context& context, const ModelSyntax& syntax, Model& model, std::span<const Interval> ranges,
                     std::span<const SecretName> secrets, const Settings& settings)
    : context_(context),
      tree_(syntax.tree),
      model_(model),
      ranges_(ranges),
      secrets_(secrets),
      settings_(settings),
      lowering_(context, syntax.tree, *this, false) {
  for (const Module& module : syntax.modules) {
    const Node& name = tree_[module.name];
    if (const auto [first, is_new] = modules_.emplace(name.text, &module); !is_new) {
      throw Error(name.span, fmt::format("module '{}' is declared twice", name.text))
          .with_note(tree_[first->second->name].span, "it is first declared here");
    }
  }
  for (const Module& module : syntax.modules) {
    for (const Statement& statement : module.statements) {
      if (statement.form != Form::Type) continue;
      const Node& name = tree_[statement.left];
      if (modules_.contains(name.text) || name.text == "integer")
        throw Error(name.span, fmt::format("'{}' is a type or a module already", name.text));
      type_names_.insert(name.text);
    }
  }
  if (!modules_.contains("main")) throw Error(tree_[syntax.modules[0].name].span, "the file has no 'MODULE main'");
  const Module& main = *modules_["main"];
  if (!main.parameters.empty()) throw Error(tree_[main.name].span, "module 'main' cannot have parameters");
  least_size(main);
  model_.names[""].kind = Named::Kind::Module;
  processes_.push_back(&instances_.emplace_back());
  lowering_.explaining_errors([&] {
    instantiate(main, instances_.front());
    // `a.b := e` may reach through parameters, so it waits until every instance exists.
    for (const auto& [statement, instance] : foreign_defines_) {
      define(lowering_.fixed_name(statement->left, {instance->name}), tree_[statement->left].span,
             {statement->right, instance});
    }
    declare_running();
    lower_definitions();
  });
}

const Module& Hierarchy::module_named(NodeId name) const {
  const Node& node = tree_[name];
  if (const auto found = modules_.find(node.text); found != modules_.end()) return *found->second;
  refuse_nuxmv_type(node.span);
  NearestName nearest(node.text);
  nearest.consider("boolean");
  nearest.consider("integer");
  for (const auto& [known, module] : modules_) nearest.consider(known);
  if (type_names_.contains(node.text))
    throw Error(
        node.span,
        fmt::format("the type '{}' belongs to another module, or takes no arguments; all modules see the types of main",
                    node.text));
  for (const std::string_view known : type_names_) nearest.consider(known);
  throw Error(node.span, fmt::format("no module or type is named '{}'{}", node.text, nearest.hint()));
}

void Hierarchy::enter(const Module& module, const Span& use) {
  const auto first = std::find(open_modules_.begin(), open_modules_.end(), &module);
  if (first != open_modules_.end()) {
    std::string cycle;
    for (auto open = first; open != open_modules_.end(); ++open)
      cycle += fmt::format("{} -> ", tree_[(*open)->name].text);
    throw Error(use, fmt::format("module '{0}' is recursive: {1}{0}", tree_[module.name].text, cycle));
  }
  if (open_modules_.size() >= limits::kModuleNesting) {
    throw Error(use, fmt::format("modules nest deeper than the limit of {} levels", limits::kModuleNesting));
  }
  open_modules_.push_back(&module);
}

// Refuses recursion and exponential instantiation before anything is built.
std::uint64_t Hierarchy::least_size(const Module& module) {
  if (const auto known = least_sizes_.find(&module); known != least_sizes_.end()) return known->second;
  if (open_modules_.empty()) enter(module, {});
  std::uint64_t size = 1;
  for (const Statement& statement : module.statements) {
    if (statement.form != Form::Isa && !is_declaration(statement)) continue;
    const NodeId name =
        statement.form == Form::Isa ? statement.left : module_name_in(element_type(tree_, statement.right));
    if (name != kNoNode && !type_names_.contains(tree_[name].text)) {
      enter(module_named(name), tree_[name].span);
      size += with_enough_stack([&] { return least_size(module_named(name)); });
      open_modules_.pop_back();
    } else {
      ++size;
    }
    check_size(size, statement.span);
  }
  return least_sizes_[&module] = size;
}

void Hierarchy::expand(const Module& module, std::vector<const Statement*>& statements) {
  for (const Statement& statement : module.statements) {
    if (statement.form != Form::Isa) {
      statements.push_back(&statement);
    } else if (module_named(statement.left).parameters.empty()) {
      expand(module_named(statement.left), statements);
    } else {
      throw Error(statement.span, "ISA needs a module without parameters");
    }
  }
}

void Hierarchy::instantiate(const Module& module, const Instance& instance) {
  model_.outline.instances.push_back({instance.name, std::string(tree_[module.name].text), {}});
  for (const NodeId parameter : module.parameters) {
    model_.outline.instances.back().parameters.emplace_back(tree_[parameter].text);
  }
  std::vector<const Statement*> statements;
  expand(module, statements);
  // These come first, because a type may use one as a bound.
  define_names(statements, instance);
  for (const Statement* statement : statements) {
    if (statement->form == Form::Type) type_named(member_name(instance.name, tree_[statement->left].text), {});
  }
  // The inputs of actions steer all else, so they come early in the order of a BDD.
  for (const Statement* statement : statements) {
    if (statement->form == Form::Action) declare_action(*statement, instance);
  }
  for (const Statement* statement : statements) {
    if (is_declaration(*statement)) declare_variables(*statement, instance);
    if (statement->form >= Form::Assign) statements_.push_back({statement, &instance});
  }
}

void Hierarchy::claim(const std::string& name, const Span& span) {
  if (name == "self" || name.empty()) throw Error(span, "'self' cannot be declared");
  if (const auto [first, is_new] = declared_at_.emplace(name, span); !is_new) {
    throw Error(span, fmt::format("'{}' is declared twice", name)).with_note(first->second, "it is also declared here");
  }
}

void Hierarchy::declare_instance(const std::string& name, NodeId type, const Instance& parent) {
  const bool is_process = tree_[type].kind == Kind::Process;
  if (is_process) type = tree_[type].children[0];
  const Node& node = tree_[type];
  if (module_name_in(type) == kNoNode) throw Error(node.span, "'process' needs a module");
  const Module& module = module_named(module_name_in(type));
  const std::size_t given = node.kind == Kind::Call ? node.children.size() - 1 : 0;
  if (given != module.parameters.size()) {
    throw Error(node.span, fmt::format("module '{}' takes {} parameters, not {}", tree_[module.name].text,
                                       module.parameters.size(), given))
        .with_note(tree_[module.name].span, "it is declared here");
  }
  const Instance& instance = instances_.emplace_back(Instance{name, is_process ? processes_.size() : parent.process});
  if (is_process) processes_.push_back(&instance);
  model_.names[name].kind = Named::Kind::Module;
  for (std::size_t i = 0; i < given; ++i) {
    const Node& parameter = tree_[module.parameters[i]];
    define(member_name(name, parameter.text), parameter.span, {node.children[i + 1], &parent, true});
  }
  instantiate(module, instance);
}

void Hierarchy::declare_process_names() {
  if (!has_processes()) return;
  for (const Instance* process : processes_) declare_symbol(process_name(*process));
}

void Hierarchy::declare_running() {
  if (!has_processes()) return;
  std::vector<Value> symbols;
  for (const Instance* process : processes_) symbols.push_back(context_.symbol(process_name(*process)));
  Variable selector{"_process_selector_", Variable::Kind::Input, {Type::Symbolic}, Domain(symbols), {}};
  claim(selector.name, {});
  if (std::any_of(tree_.begin(), tree_.end(), [&](const Node& node) { return node.text == selector.name; })) {
    for (std::size_t i = 0; i < symbols.size(); ++i) process_symbols_[process_name(*processes_[i])] = symbols[i];
  }
  const ExprId selected = model_.variables[model_.declare(context_.exprs, std::move(selector))].now;
  for (const Value symbol : symbols)
    running_.push_back(context_.exprs.equal(selected, context_.exprs.constant(symbol)));
  for (const Instance& instance : instances_) {
    const std::string name = member_name(instance.name, "running");
    if (!declared_at_.contains(name)) model_.names[name].term = {{Type::Boolean}, running_[instance.process], {}};
  }
}

}  // namespace hypersafe::smv
