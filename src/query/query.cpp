#include "query/query.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "query/leak/secrets.hpp"
#include "spec/binding.hpp"

namespace hypersafe::query {
namespace {

void refuse_unknown_parameters(std::span<const Model* const> models, std::span<const std::string> settings) {
  for (const std::string& setting : settings) {
    const std::string name = setting.substr(0, setting.find('='));
    NearestName nearest(name);
    bool is_known = false;
    for (const Model* model : models) {
      if (model->exports == nullptr) continue;
      is_known |= model->exports->parameters.contains(name);
      for (const std::string& known : model->exports->parameters) nearest.consider(known);
    }
    if (!is_known)
      throw Error(fmt::format("-G names '{}', but the model has no such PARAMETER{}", name, nearest.hint()));
  }
}

}  // namespace

Query::Query(Context& context, const Sources& sources, const Request& request, const Budget& budget)
    : context_(context), budget_(budget) {
  const Exprs::Watch watch(context.exprs, budget);
  if (const auto* const leak = std::get_if<LeakQuestion>(&request.question)) {
    ask(*leak, sources, request);
  } else {
    const auto* const spec = std::get_if<SpecQuestion>(&request.question);
    ask(spec != nullptr ? *spec : SpecQuestion(), sources, request);
  }
  for (Obligations& property : properties_) property.basis = request.basis;
}

void Query::ask(const SpecQuestion& question, const Sources& sources, const Request& request) {
  selection_ = question.property;
  with_covers_ = question.with_covers;
  has_spec_ = question.spec.has_value();
  if (!question.spec) {
    if (read_models(sources, request, {}, "") == nullptr) throw Error("several models need a spec that relates them");
    if (with_covers_ && !models_[0]->is_design) throw Error("--cover is for the cover statements of a Verilog design");
    return add(own_problems(context_, *models_[0]));
  }
  if (sources.models.empty() && request.learned == nullptr)
    throw Error(fmt::format("{} is a spec; give a model before it", question.spec->name));
  if (request.learned != nullptr && !question.further_specs.empty()) throw Error("a black box takes one spec file");
  std::vector<SourceFile> files{source_of(*question.spec)};
  for (const File& further : question.further_specs) files.push_back(source_of(further));
  std::string wanted;
  for (const SourceFile& file : files) wanted += spec::declares_secrets(file) ? "" : std::string(file.text()) + '\n';
  // Secrets change a model, so each spec with secrets has its own.
  std::vector<const Model*> plain_models;
  std::vector<const Model*> first_models;
  for (SourceFile& file : files) {
    models_.clear();
    if (spec::declares_secrets(file)) {
      add_spec_with_secrets(context_.keep(std::move(file)), sources, request);
    } else {
      if (plain_models.empty()) {
        read_models(sources, request, {}, wanted);
        plain_models = models_;
      }
      add(read_spec(context_, std::move(file), plain_models));
    }
    if (first_models.empty()) first_models = models_;
  }
  models_ = std::move(first_models);
}

void Query::add_spec_with_secrets(const SourceFile& file, const Sources& sources, const Request& request) {
  const smv::SpecSyntax syntax = spec::parse_spec_with_secrets(context_, file);
  Model* const model = read_models(sources, request, secret_names(syntax), file.text());
  if (model == nullptr)
    throw Error(syntax.tree[syntax.secrets.at(0).target].span, "secrets can be declared only for one model");
  const LeakFormulator formulator(context_, *model, syntax);
  for (const smv::PropertySyntax& property : syntax.properties)
    properties_.push_back({formulator.formulate(syntax.tree, property), properties_.size() + 1});
}

void Query::ask(const LeakQuestion& question, const Sources& sources, const Request& request) {
  has_spec_ = true;
  LeakSyntax syntax(context_, question);
  std::string wanted = names_read_by(question);
  for (const LeakQuestion& later : request.later_questions) wanted += ' ' + names_read_by(later);
  Model* const model = read_models(sources, request, secret_names(syntax.spec()), wanted);
  if (model == nullptr) throw Error("several models need a spec that relates them");
  properties_.push_back(formulator_.emplace(context_, *model, syntax.spec()).obligations_of(syntax));
}

const Obligations& Query::pose(const LeakQuestion& question) {
  const Exprs::Watch watch(context_.exprs, budget_);
  LeakSyntax syntax(context_, question);
  return posed_.emplace_back(formulator_.value().obligations_of(syntax));
}

Model* Query::read_models(const Sources& sources, const Request& request, std::vector<SecretName> secrets,
                          std::string_view wanted) {
  VerilogDesign design = sources.verilog;
  design.is_formal = !has_spec_ && !std::holds_alternative<std::monostate>(request.question);
  design.may_be_several = has_spec_ && secrets.empty();
  design.secrets = std::move(secrets);
  if (request.needs_only_cone) design.wanted = wanted;
  const auto observes_outputs = [](const LeakQuestion& question) { return question.observed.empty(); };
  const auto* const leak = std::get_if<LeakQuestion>(&request.question);
  design.wants_outputs = (leak != nullptr && observes_outputs(*leak)) ||
                         std::any_of(request.later_questions.begin(), request.later_questions.end(), observes_outputs);
  design.cache = request.cache;
  if (const auto* const own = std::get_if<SpecQuestion>(&request.question)) {
    design.resets = resets_in(own->reset, own->reset_cycles);
    design.reset_cycles = own->reset_cycles;
    if (!design.resets.empty() && (!design.is_formal || design.files.empty()))
      throw Error("--reset is for a leak question, or for the assertions of a Verilog design");
  }
  std::vector<std::size_t> first_models;
  for (auto file = sources.models.begin(); file != sources.models.end(); ++file) {
    first_models.push_back(models_.size());
    const auto is_same = [&](const std::optional<SourceFile>& other) {
      return other && *file && other->name() == (*file)->name() && other->text() == (*file)->text();
    };
    if (const auto known = std::find_if(sources.models.begin(), file, is_same); known != file) {
      models_.push_back(models_[first_models[known - sources.models.begin()]]);
      continue;
    }
    const std::optional<SourceFile>& text = *file;
    if (text)
      models_.push_back(
          &own_models_.emplace_back(read_model(context_, *text, design.secrets, design.options.parameters)));
    for (Model& model : text ? std::vector<Model>() : read_verilog(context_, design, budget_))
      models_.push_back(&own_models_.emplace_back(std::move(model)));
  }
  if (design.files.empty()) refuse_unknown_parameters(models_, design.options.parameters);
  if (request.learned != nullptr) models_.push_back(request.learned);
  if (models_.empty()) throw Error("no model is given");
  if (models_.size() > 1) return nullptr;
  return request.learned != nullptr ? request.learned : &own_models_.back();
}

void Query::add(std::vector<Problem> problems) {
  for (Problem& problem : problems) properties_.push_back({{std::move(problem)}, properties_.size() + 1});
}

std::vector<const Obligations*> Query::selected() const {
  if (properties_.empty()) {
    throw Error(fmt::format("nothing to check: {} has no {}, and no spec file is given", models_[0]->name,
                            models_[0]->is_design ? "assertion or cover" : "SPEC, LTLSPEC, INVARSPEC or HYPERSPEC"));
  }
  std::vector<const Obligations*> all;
  NearestName nearest(selection_);
  for (const Obligations& own : properties_) {
    // Properties of several files may have one name.
    const bool is_default = !own.property().is_cover() || with_covers_ || properties_[0].property().is_cover();
    if ((selection_.empty() && is_default) || (!selection_.empty() && own.property().name == selection_) ||
        std::to_string(own.number) == selection_)
      all.push_back(&own);
    nearest.consider(own.property().name);
  }
  if (!all.empty()) return all;
  throw Error(fmt::format("none of the {} properties has the name or number '{}'{}", properties_.size(), selection_,
                          nearest.hint()));
}

std::vector<const Model*> Query::models_with_unchecked_specs() const {
  std::vector<const Model*> found;
  for (const Model* model : models_) {
    const bool has_specs =
        !model->properties.empty() || (model->exports != nullptr && !model->exports->hyperspecs.empty());
    if (has_spec_ && has_specs && !contains(found, model)) found.push_back(model);
  }
  return found;
}

const Obligations& Query::only_property(bool may_branch) const {
  const std::vector<const Obligations*> all = selected();
  if (all.size() > 1) throw Error(fmt::format("there are {} properties; choose one with --property", all.size()));
  const Property& property = all[0]->property();
  if (property.kind == Property::Kind::Other) throw Error(property.span, "this logic is not supported");
  if (!may_branch && property.is_branching())
    throw Error(property.span, "this speaks of all paths from a state, so it has no monitor and no self-composition");
  return *all[0];
}

std::vector<Problem> Query::all_problems() const {
  std::vector<Problem> problems = own_problems(context_, *models_[0]);
  for (std::size_t index = 0; has_spec_ && index < properties_.size(); ++index)
    problems.push_back(properties_[index].usual.problem);
  return problems;
}

const Model& Query::only_model() const {
  if (has_spec_) throw Error("this command takes one model and no spec");
  return *models_[0];
}

}  // namespace hypersafe::query
