#include "hypersafe/spec/noninterference.hpp"

#include <fmt/format.h>

#include <map>

#include "formats/smv/syntax.hpp"
#include "model/freedom.hpp"

namespace hypersafe {
namespace {

/// Whether the spec language gives the word a meaning of its own.
bool is_keyword(const std::string& word) {
  try {
    std::vector<Remark> warnings;
    const SourceFile probe("", "forall A. same(" + word + ")[A, A]");
    smv::parse_spec(probe, warnings);
    return false;
  } catch (const Error&) {
    return true;
  }
}

class LeakSpec {
 public:
  LeakSpec(Context& context, Model& model) : context_(context), model_(model), is_secret_(model.variables.size()) {
    for (VarId id = 0; id < model.variables.size(); ++id) {
      variable_of_[model.variables[id].now] = id;
      // A register with an asynchronous reset shows another value than it stores.
      variable_of_.try_emplace(model.names.at(model.variables[id].name).term.value, id);
    }
  }

  std::string write(const LeakQuestion& question) {
    for (const std::string& secret : question.secrets) mark_secret(declared(secret));
    free_secrets();
    std::vector<std::string> premises;
    const auto [always, initially] = public_choices();
    if (!initially.empty()) premises.push_back(same(grouped(initially)));
    if (!always.empty()) premises.push_back("G " + same(grouped(always)));
    std::vector<std::string> observed;
    for (const std::string& name : question.observed) observed.push_back(declared(name));
    std::string conclusion = same(observed);
    if (!question.reset.empty()) {
      const bool is_low = question.reset.starts_with('!');
      const std::string signal = quoted(declared(question.reset.substr(is_low ? 1 : 0))) + "[A]";
      conclusion =
          fmt::format("(O ({1}{0} & Y {2}{0}) -> {3})", signal, is_low ? "" : "!", is_low ? "!" : "", conclusion);
    }
    return fmt::format("forall A. forall B.\n  {}{}G {}\n", fmt::join(premises, "\n  & "),
                       premises.empty() ? "" : "\n  -> ", conclusion);
  }

 private:
  std::string declared(const std::string& name) const {
    if (model_.names.contains(name)) return name;
    if (model_.names.contains('"' + name + '"')) return '"' + name + '"';
    NearestName nearest(name);
    for (const auto& entry : model_.names) nearest.consider(entry.first);
    throw Error(fmt::format("'{}' is not defined in {}{}", name, model_.name, nearest.hint()));
  }

  std::string quoted(const std::string& name) const {
    if (name.starts_with('"') && name.find('"', 1) == name.size() - 1) return name;
    const auto is_plain = [](unsigned char c) { return std::islower(c) != 0 || std::isdigit(c) != 0 || c == '_'; };
    if (std::islower(static_cast<unsigned char>(name[0])) != 0 && std::all_of(name.begin(), name.end(), is_plain) &&
        !is_keyword(name))
      return name;
    if (name.find('"') != std::string::npos)
      throw Error(fmt::format("a spec cannot name '{}', which holds a quote", name));
    return '"' + name + '"';
  }

  std::string same(const std::vector<std::string>& names) const {
    std::vector<std::string> parts;
    parts.reserve(names.size());
    for (const std::string& name : names) parts.push_back(quoted(name));
    return fmt::format("same({})[A, B]", fmt::join(parts, ", "));
  }

  /// The variables that `name` consists of; none if any part of it is computed.
  std::vector<VarId> variables_of(const std::string& name) const {
    const Named& named = model_.names.at(name);
    if (const auto own = variable_of_.find(named.term.value);
        named.kind == Named::Kind::Term && own != variable_of_.end())
      return {own->second};
    std::vector<VarId> found;
    for (const auto& [part, meaning] : model_.names) {
      if (meaning.kind != Named::Kind::Term || !(part.starts_with(name + '[') || part.starts_with(name + '.')))
        continue;
      if (const auto own = variable_of_.find(meaning.term.value); own != variable_of_.end())
        found.push_back(own->second);
    }
    return found;
  }

  void mark_secret(const std::string& name) {
    const std::vector<VarId> variables = variables_of(name);
    if (variables.empty())
      throw Error(fmt::format("the secret '{}' is computed; name the input or register that it comes from", name));
    for (const VarId id : variables) is_secret_[id] = true;
  }

  // A secret that has one possible value would leak nothing, whatever the design does with it.
  void free_secrets() {
    std::vector<VarId> freed;
    std::erase_if(model_.initial.assignments, [&](const Assignment& assignment) {
      const bool is_freed = is_secret_[assignment.target] && is_single(assignment) &&
                            context_.exprs[assignment.choices[0].low].reads == 0;
      if (is_freed) freed.push_back(assignment.target);
      return is_freed;
    });
    if (freed.empty()) return;
    context_.warnings.emplace_back().message = fmt::format(
        "the secret {} may start at any value here, though the model gives it one", fmt::join(grouped(freed), ", "));
  }

  /// Requiring agreement on something that depends on a secret would hide the leak.
  std::vector<bool> tied_to_secrets() const {
    std::vector<bool> is_tied = is_secret_;
    const auto variables_in = [&](std::span<const ExprId> roots) {
      std::vector<VarId> read;
      for (const ExprId leaf : context_.exprs.leaves(roots)) read.push_back(context_.exprs[leaf].variable());
      return read;
    };
    // If any variable on the left is tied, all on the right are.
    std::vector<std::pair<std::vector<VarId>, std::vector<VarId>>> links;
    for (const ExprId constraint : model_.initial.constraints)
      links.emplace_back(variables_in({&constraint, 1}), variables_in({&constraint, 1}));
    for (const Assignment& assignment : model_.initial.assignments) {
      const std::vector<VarId> read = variables_in(assignment.exprs());
      links.push_back({read, {assignment.target}});
      if (is_secret_[assignment.target]) links.push_back({{assignment.target}, read});
    }
    for (bool grew = true; std::exchange(grew, false);) {
      for (auto& [sources, targets] : links) {
        if (std::none_of(sources.begin(), sources.end(), [&](VarId id) -> bool { return is_tied[id]; })) continue;
        grew |= !targets.empty();
        for (const VarId id : std::exchange(targets, {})) is_tied[id] = true;
      }
    }
    return is_tied;
  }

  /// What the environment chooses at every step, and what it chooses once.
  std::pair<std::vector<VarId>, std::vector<VarId>> public_choices() const {
    const Freedom freedom(context_.exprs, model_);
    const std::vector<bool> is_tied = tied_to_secrets();
    std::pair<std::vector<VarId>, std::vector<VarId>> choices;
    for (VarId id = 0; id < is_secret_.size(); ++id) {
      if (!is_tied[id] && freedom.is_input[id]) choices.first.push_back(id);
      if (!is_tied[id] && freedom.has_open_start[id]) choices.second.push_back(id);
    }
    return choices;
  }

  /// The names of the variables, with a word or an array in place of its parts where all of those are among them.
  std::vector<std::string> grouped(const std::vector<VarId>& variables) const {
    std::map<std::string, std::size_t> members;
    const auto whole_of = [&](VarId id) {
      return model_.variables[id].name.substr(0, model_.variables[id].name.rfind('['));
    };
    for (const VarId id : variables) ++members[whole_of(id)];
    std::vector<std::string> names;
    for (const VarId id : variables) {
      const auto whole = model_.names.find(whole_of(id));
      const bool is_whole =
          whole != model_.names.end() && model_.variables[id].name.ends_with(']') &&
          members[whole->first] == (whole->second.kind == Named::Kind::Array ? whole->second.indices.width() + 1
                                                                             : whole->second.term.type.width);
      const std::string& name = is_whole ? whole->first : model_.variables[id].name;
      if (names.empty() || names.back() != name) names.push_back(name);
    }
    return names;
  }

  Context& context_;
  Model& model_;
  std::vector<bool> is_secret_;
  std::unordered_map<ExprId, VarId> variable_of_;
};

}  // namespace

std::string noninterference_spec(Context& context, Model& model, const LeakQuestion& question) {
  return LeakSpec(context, model).write(question);
}

}  // namespace hypersafe
