#include "analysis/readers.hpp"

namespace hypersafe::analysis {
namespace {

constexpr std::string_view kBetweenWords = " \t\n()[]{}!&|=<>+*/,;:?.";

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t begin = text.find_first_not_of(kBetweenWords); begin != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(kBetweenWords, begin);
    words.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(kBetweenWords, end);
  }
  return words;
}

}  // namespace

Readers::Readers(const Exprs& exprs, const Model& model, std::span<const Problem> problems) {
  for (const Use& use : model.outline.uses) {
    if (use.name != use.owner || problems.empty()) read_.insert(use.name);
  }
  // A whole array is assigned without a use of its elements.
  for (const Relation* relation : {&model.initial, &model.next}) {
    for (const Assignment& assignment : relation->assignments) {
      const Expr source = exprs[assignment.choices[0].low];
      if (is_variable(source.op) && source.variable() != assignment.target)
        read_.insert(model.variables[source.variable()].name);
    }
  }
  for (const Action& action : model.actions) read_.insert(model.variables[action.taken].name);
  // Other formats do not record uses, and a variable of theirs may be an output.
  for (const Variable& variable : model.variables) {
    if (model.outline.instances.empty()) read_.insert(variable.name);
  }
  for (const Problem& problem : problems) add_property(exprs, model, problem.property);
  spread_constraints(model);
}

void Readers::add_property(const Exprs& exprs, const Model& model, const Property& property) {
  if (property.kind == Property::Kind::Other) {
    for (const std::string_view word : words_of(property.span.text())) words_.insert(word);
  }
  for (const ExprId leaf : exprs.leaves(property.body.atoms()))
    read_.insert(model.variables[exprs[leaf].variable()].name);
  for (const Formula::Node& node : property.body.nodes) {
    for (const Mention& mention : node.mentions) read_.insert(mention.name);
  }
}

bool Readers::is_read(const std::string& name) const {
  if (read_.contains(name)) return true;
  const std::vector<std::string_view> words = words_of(std::string_view(name).substr(name.rfind('.') + 1));
  return !words.empty() && words_.contains(words[0]);
}

void Readers::spread_constraints(const Model& model) {
  std::unordered_multimap<std::string_view, const Use*> uses_by;
  std::vector<const Use*> pending;
  for (const Use& use : model.outline.uses) {
    if (use.owner.empty()) pending.push_back(&use);
    if (use.place == CaseArm::Place::Definition) uses_by.emplace(use.owner, &use);
  }
  while (!pending.empty()) {
    const Use& use = *pending.back();
    pending.pop_back();
    const Granted granted = use.is_next ? Granted::Types : granted_to(use.place, use.owner);
    Granted& known = granted_.try_emplace(use.name, Granted::Everything).first->second;
    if (granted <= known) continue;
    known = granted;
    for (auto [inner, end] = uses_by.equal_range(use.name); inner != end; ++inner) pending.push_back(inner->second);
  }
}

Granted Readers::granted_to(CaseArm::Place place, const std::string& owner) const {
  if (owner.empty()) return place == CaseArm::Place::Step ? Granted::State : Granted::Types;
  const auto found = granted_.find(owner);
  return place != CaseArm::Place::Definition || found == granted_.end() ? Granted::Everything : found->second;
}

}  // namespace hypersafe::analysis
