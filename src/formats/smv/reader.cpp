#include <fmt/core.h>

#include <set>

#include "base/collections.hpp"
#include "formats/readers.hpp"
#include "formats/smv/actions.hpp"
#include "formats/smv/temporal.hpp"
#include "model/inference.hpp"

namespace hypersafe {
namespace smv {
namespace {

using Form = Statement::Form;

Property::Kind kind_of(Form form) {
  using Kinds = Property::Kind;
  constexpr std::array kKinds{Kinds::Ltl, Kinds::Invariant, Kinds::Ctl, Kinds::Minimum, Kinds::Maximum, Kinds::Other};
  return kKinds.at(static_cast<std::size_t>(form) - static_cast<std::size_t>(Form::Ltlspec));
}

std::string instance_of(Hierarchy& hierarchy, const Hierarchy::Placed& placed) {
  const NodeId written = placed.statement->instance;
  if (written == kNoNode) return placed.instance->name;
  const Span span = hierarchy.lowering().tree()[written].span;
  std::string name = hierarchy.lowering().target_name(written, {placed.instance->name});
  const Named* const named = hierarchy.find(name, kNoTrace, span);
  if (named == nullptr) throw hierarchy.undefined(span, name, {placed.instance->name});
  if (named->kind != Named::Kind::Module) throw Error(span, "IN needs a module instance");
  return name;
}

Property read_property(Hierarchy& hierarchy, const Hierarchy::Placed& placed) {
  Lowering& lowering = hierarchy.lowering();
  const Statement& statement = *placed.statement;
  Property property{.kind = kind_of(statement.form),
                    .quantifiers = {{true, "A"}},
                    .span = statement.span,
                    .instance = placed.instance->name};
  if (statement.left != kNoNode)
    property.name = member_name(property.instance, lowering.tree()[statement.left].span.text());
  if (property.kind == Property::Kind::Other) return property;

  const Node& body = lowering.tree()[statement.right];
  if (property.kind == Property::Kind::Invariant && body.has_temporal) {
    throw Error(body.span, "an INVARSPEC cannot hold temporal operators; use LTLSPEC or SPEC");
  }
  const bool is_ctl = property.kind == Property::Kind::Ctl || property.is_computation();
  if (property.kind == Property::Kind::Ctl && body.kind == Kind::Array)
    throw Error(body.span, "a boolean is needed here");
  property.body = lower_formula(lowering, statement.right, {instance_of(hierarchy, placed)}, is_ctl);
  for (const Formula::Node& node : property.body.nodes) {
    if (is_ctl && node.connective == Connective::Atom)
      restrict_reads(lowering.exprs(), node.atom, 0, node.span, "CTL, which speaks of states");
  }
  if (property.kind == Property::Kind::Invariant) {
    property.body.add({Connective::Always, {property.body.root()}, kNoExpr, {}, body.span});
  }
  return property;
}

void note_trivial_mentions(const Exprs& exprs, ExprId constraint, std::span<const Mention> mentions, Model& model) {
  std::set<VarId> read;
  for (const ExprId leaf : exprs.leaves({&constraint, 1})) read.insert(exprs[leaf].variable());
  for (const Mention& mention : mentions) {
    if (mention.expr != kNoExpr && exprs[mention.expr].op == Op::State &&
        !read.contains(exprs[mention.expr].variable()))
      model.trivially_constrained.push_back(exprs[mention.expr].variable());
  }
}

void read_constraint(Context& context, Lowering& lowering, const Hierarchy::Placed& placed, Model& model) {
  const Statement& statement = *placed.statement;
  const auto condition = [&](NodeId id, unsigned allowed, std::string_view place) {
    const ExprId value = lowering.condition(id, {placed.instance->name});
    restrict_reads(context.exprs, value, allowed, lowering.tree()[id].span, place);
    if (statement.form == Form::Trans || statement.form == Form::Invar)
      note_trivial_mentions(context.exprs, value, lowering.take_mentions(), model);
    return value;
  };
  using Place = CaseArm::Place;
  lowering.enter({statement.form == Form::Init    ? Place::Initial
                  : statement.form == Form::Trans ? Place::Step
                                                  : Place::Always});
  // Each top-level conjunct is a constraint of its own, so a false one excuses a fault in any other.
  const auto constrain = [&](Relation& relation, ExprId value) {
    append(relation.constraints, context.exprs.conjuncts(value));
  };
  if (statement.form == Form::Init) constrain(model.initial, condition(statement.right, 0, "INIT"));
  if (statement.form == Form::Trans)
    constrain(model.next, condition(statement.right, Expr::kInput | Expr::kNext, "TRANS"));
  if (statement.form == Form::Invar) {
    const ExprId invariant = condition(statement.right, 0, "INVAR");
    constrain(model.initial, invariant);
    constrain(model.next, lowering.in_next_state(statement.span, {{}, invariant, {}}).value);
  }
  if (statement.form == Form::Justice || statement.form == Form::Compassion) {
    const ExprId request =
        statement.form == Form::Justice ? kTrue : condition(statement.left, Expr::kInput, "fairness");
    model.fairness.push_back({request, condition(statement.right, Expr::kInput, "fairness")});
  }
}

void read_statements(Context& context, Hierarchy& hierarchy, Model& model) {
  Lowering& lowering = hierarchy.lowering();
  Assignments assignments(context, hierarchy, model);
  for (const Hierarchy::Placed& placed : hierarchy.statements()) {
    if (placed.statement->form == Form::Assign) {
      assignments.add(placed);
    } else if (placed.statement->form >= Form::Ltlspec) {
      model.properties.push_back(read_property(hierarchy, placed));
    } else {
      read_constraint(context, lowering, placed, model);
    }
    lowering.take_mentions();
    lowering.enter({});
  }
  lower_actions(context, hierarchy, assignments, model);
  model.arms = std::move(lowering.records().arms);
  model.outline.comparisons = std::move(lowering.records().comparisons);
  model.outline.uses = std::move(lowering.records().uses);
  assignments.finish();
}

Model build(Context& context, const ModelSyntax& syntax, std::span<const Interval> ranges,
            std::span<const SecretName> secrets, const Hierarchy::Settings& settings) {
  Model model;
  Hierarchy hierarchy(context, syntax, model, ranges, secrets, settings);
  hierarchy.lowering().explaining_errors([&] { read_statements(context, hierarchy, model); });
  hierarchy.record_definitions();
  hierarchy.export_declarations(syntax.hyperspecs);
  hierarchy.declare_process_names();
  return model;
}

/// Adds the values of those `NAME=VALUE` to the tree that name a PARAMETER. The last value for a name counts.
Hierarchy::Settings read_settings(Context& context, ModelSyntax& syntax, std::span<const std::string> given) {
  Hierarchy::Settings settings;
  for (const Module& module : syntax.modules) {
    for (const Statement& statement : module.statements) {
      const std::string_view name = statement.form == Form::Parameter ? syntax.tree[statement.left].text : "";
      for (const std::string& setting : name.empty() ? std::span<const std::string>() : given) {
        if (setting.substr(0, setting.find('=')) != name) continue;
        if (setting == name) throw Error(fmt::format("-G needs a value, as in -G {}=3", name));
        auto [tree, root] =
            parse_expression(context.keep({"-G " + std::string(name), setting.substr(name.size() + 1)}));
        settings[name] = root + graft(syntax.tree, std::move(tree));
      }
    }
  }
  return settings;
}

void warn_of_unbounded(Context& context, const Model& model) {
  constexpr std::size_t kMostWarnings = 20;
  std::set<std::uint32_t> declarations;
  for (const Variable& variable : model.variables) {
    if (!variable.is_unbounded() || !declarations.insert(variable.span.begin).second) continue;
    context.warnings.push_back({Location::of(variable.span), no_bound_message(variable)});
    if (declarations.size() == kMostWarnings) return;
  }
}

}  // namespace
}  // namespace smv

// Expressions are simplified by the ranges of their variables, so the model is built again once these are known.
Model read_smv(Context& context, const SourceFile& file, std::span<const SecretName> secrets,
               std::span<const std::string> parameters) {
  smv::ModelSyntax syntax = smv::parse_model(file, context.warnings);
  const smv::Hierarchy::Settings settings = smv::read_settings(context, syntax, parameters);
  Model model = smv::build(context, syntax, {}, secrets, settings);
  const auto is_inferred = [](const Variable& variable) { return variable.is_inferred; };
  if (std::none_of(model.variables.begin(), model.variables.end(), is_inferred)) return model;
  std::vector<Interval> ranges;
  for (const ValueSet& values : infer_values(context.exprs, model, Budget()).needed) {
    ranges.push_back(values.empty() ? Interval{0, 0} : values.hull());
  }
  model = smv::build(context, syntax, ranges, secrets, settings);
  smv::warn_of_unbounded(context, model);
  return model;
}

}  // namespace hypersafe
