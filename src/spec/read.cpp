#include "spec/read.hpp"

#include <fmt/core.h>

#include <set>

#include "base/collections.hpp"
#include "formats/scanner.hpp"
#include "formats/smv/temporal.hpp"
#include "model/faults.hpp"
#include "source/limits.hpp"
#include "spec/binding.hpp"
#include "spec/black_boxes.hpp"
#include "spec/dialect.hpp"
#include "spec/trajectories.hpp"

namespace hypersafe {
namespace {

smv::SpecSyntax parse(Context& context, const SourceFile& file, spec::Dialect dialect,
                      std::span<const Model* const> models) {
  switch (dialect) {
    case spec::Dialect::AutoHyper: return spec::parse_autohyper(file, models, context.warnings);
    case spec::Dialect::HyperQB: return spec::parse_hyperqb(file, models, context.warnings);
    default:
      return smv::parse_spec(file, context.warnings,
                             std::any_of(models.begin(), models.end(), std::mem_fn(&Model::is_design)));
  }
}

smv::SpecSyntax with_distinct_names(smv::SpecSyntax syntax) {
  std::set<std::string_view> names;
  for (const smv::PropertySyntax& property : syntax.properties) {
    if (property.name == smv::kNoNode) continue;
    if (const smv::Node& name = syntax.tree[property.name]; !names.insert(name.text).second)
      throw Error(name.span, fmt::format("two properties are named '{}'", name.text));
  }
  return syntax;
}

Reading reading_of(Context& context, const Model& model, const smv::Tree& tree, smv::NodeId condition,
                   std::span<const smv::Function> parts) {
  const Problem now_and_before{{.quantifiers = {{true, ""}, {true, ""}}}, {&model, &model}};
  spec::TraceNames names(context.exprs, now_and_before, tree, parts);
  names.knows_secrets = !model.secrets.empty();
  smv::Lowering lowering(context, names.tree(), names, true);
  Reading at = lowering.explaining_errors([&] { return lowering.reading(condition); });
  const Total total = FaultAnalysis(context.exprs).split(at.condition);
  if (total.fault != kFalse)
    throw Error(tree[condition].span, "this condition could fault; guard it, as in x != 0 & 6 / x = 3");
  if ((context.exprs[total.value].reads & Expr::kNext) != 0)
    throw Error(tree[condition].span, "this condition reads a next value");
  for (Mention& mention : at.mentions) mention.name = spec::declared_form(model, mention.name);
  at.condition = total.value;
  return at;
}

/// What only makes sense for traces in lockstep.
void refuse_lockstep_features(const Exprs& exprs, const Problem& problem) {
  for (const Formula::Node& node : problem.property.body.nodes) {
    for (const ExprId leaf :
         node.connective == Connective::Atom ? exprs.leaves({&node.atom, 1}) : std::vector<ExprId>()) {
      if (exprs[leaf].op == Op::Next && problem.property.quantifiers[exprs[leaf].trace()].at)
        throw Error(node.span, "this reads a next value of a trace that has 'at'; use the operator X");
    }
  }
  if (std::any_of(problem.models.begin(), problem.models.end(),
                  [](const Model* model) { return !model->black_boxes.empty(); }))
    throw Error(problem.property.span, "runs with black boxes can only be compared in lockstep");
}

void refuse_traces_in(const smv::Tree& tree, smv::NodeId condition, const smv::PropertySyntax& syntax) {
  for (std::vector<smv::NodeId> pending{condition}; !pending.empty();) {
    const smv::Node& node = tree[pending.back()];
    pending.pop_back();
    append(pending, node.children);
    for (const smv::QuantifierSyntax& quantifier : syntax.quantifiers) {
      const std::string_view trace = tree[quantifier.trace].text;
      if (node.kind == smv::Kind::Index && tree[node.children[1]].span.text() == trace)
        throw Error(node.span,
                    fmt::format("the condition after 'at' reads only its own trace; write it without '[{}]'", trace));
    }
  }
}

}  // namespace

bool spec::declares_secrets(const SourceFile& file) {
  const std::string_view first = Scanner(file, plain_name_length).peek_name();
  return first == "secret" || first == "declassify";
}

smv::SpecSyntax spec::parse_spec_with_secrets(Context& context, const SourceFile& file) {
  return with_distinct_names(smv::parse_spec(file, context.warnings, true));
}

Problem spec::bind(Context& context, const smv::Tree& tree, const smv::PropertySyntax& syntax,
                   std::span<const Model* const> models, Groups groups) {
  const std::size_t traces = syntax.quantifiers.size();
  if (traces * (1 + syntax.trajectories.size()) > limits::kQuantifiers) {
    throw Error(syntax.span,
                fmt::format("the formula has more than the limit of {} quantifiers", limits::kQuantifiers));
  }
  if (models.size() != 1 && models.size() != traces) {
    throw Error(syntax.span, fmt::format("{} models are given for {} quantifiers; give one for all, or one for each",
                                         models.size(), traces));
  }
  Problem problem;
  std::set<std::string_view> trace_names;
  problem.property.span = syntax.span;
  if (syntax.name != smv::kNoNode) problem.property.name = tree[syntax.name].text;
  for (const auto& [universal, trace, at] : syntax.quantifiers) {
    if (!trace_names.insert(tree[trace].text).second) {
      throw Error(tree[trace].span, fmt::format("the trace '{}' is quantified twice", tree[trace].text));
    }
    problem.property.quantifiers.push_back({universal, std::string(tree[trace].text)});
    problem.models.push_back(models[models.size() == 1 ? 0 : problem.models.size()]);
    if (at == smv::kNoNode) continue;
    refuse_traces_in(tree, at, syntax);
    problem.property.quantifiers.back().at = reading_of(context, *problem.models.back(), tree, at, syntax.parts);
  }
  const std::optional<smv::Tree> paced = spec::add_paced_traces(tree, syntax.trajectories, problem);
  spec::TraceNames names(context.exprs, problem, paced ? *paced : tree, syntax.parts);
  names.groups = std::move(groups);
  names.knows_secrets = !models[0]->secrets.empty();
  smv::Lowering lowering(context, names.tree(), names, true);
  Formula& body = problem.property.body =
      lowering.explaining_errors([&] { return smv::lower_formula(lowering, syntax.body, {}); });
  for (Formula::Node& node : body.nodes) {
    for (Mention& mention : node.mentions)
      mention.name = spec::declared_form(*problem.models[mention.trace], mention.name);
  }
  if (paced) spec::settle_trajectories(context.exprs, syntax.trajectories, problem);
  if (!paced) spec::relate_black_boxes(context, problem, body);
  if (paced || problem.property.skips_steps()) refuse_lockstep_features(context.exprs, problem);
  return problem;
}

std::vector<Problem> read_spec(Context& context, SourceFile source, std::span<const Model* const> models) {
  const SourceFile& file = context.keep(std::move(source));
  const spec::Dialect dialect = spec::dialect_of(file);
  const smv::SpecSyntax syntax = with_distinct_names(parse(context, file, dialect, models));
  if (!syntax.secrets.empty()) throw std::logic_error("only a query can pose a spec with secrets");
  std::vector<Problem> problems;
  for (const smv::PropertySyntax& property : syntax.properties) {
    problems.push_back(spec::bind(context, syntax.tree, property, models));
    if (dialect != spec::Dialect::Native) {
      problems.back().property.notes.push_back(fmt::format(
          "The formula was read in {}'s dialect.", dialect == spec::Dialect::HyperQB ? "HyperQB" : "AutoHyper"));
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

bool has_one_inner_block(const Property& property) {
  return alternations(property) == 1 && property.trajectories() <= 1;
}

bool is_invariant_of_states(const Exprs& exprs, const Property& property) {
  const std::vector<ExprId> atoms = property.body.atoms();
  const auto reads_step = [&](ExprId atom) { return (exprs[atom].reads & (Expr::kInput | Expr::kNext)) != 0; };
  return property.kind == Property::Kind::Invariant && std::none_of(atoms.begin(), atoms.end(), reads_step);
}

std::vector<Problem> own_problems(Context& context, const Model& model) {
  std::vector<Problem> problems;
  for (const Property& property : model.properties) problems.push_back({property, {&model}});
  if (model.exports == nullptr || !model.secrets.empty()) return problems;
  const smv::Tree& tree = model.exports->tree;
  for (const smv::PropertySyntax& syntax : model.exports->hyperspecs) {
    Problem problem = spec::bind(context, tree, syntax, std::array{&model});
    const auto comes_later = [&](const Problem& own) {
      return own.property.instance.empty() && own.property.span.begin > syntax.span.begin;
    };
    problems.insert(std::find_if(problems.begin(), problems.end(), comes_later), std::move(problem));
  }
  return problems;
}

}  // namespace hypersafe
