#include <fmt/format.h>

#include <set>

#include "formats/scanner.hpp"
#include "report/exports.hpp"
#include "report/json_values.hpp"

namespace hypersafe {
namespace {

/// Apalache's types can name only fields that are identifiers.
std::string as_identifier(std::string name, std::set<std::string>& taken) {
  std::erase_if(name, [](char c) { return c == ']' || c == '"'; });
  std::replace_if(
      name.begin(), name.end(), [](char c) { return !is_word_character(c); }, '_');
  if (name.empty() || is_digit(name[0])) name.insert(0, "_");
  while (!taken.insert(name).second) name += '_';
  return name;
}

/// Writes a trace as one record per state, and returns the record's type.
std::string add_records(const report::Json& steps, const Model& model, const std::string& trace, report::Json& states) {
  std::set<std::string> taken;
  std::vector<std::string> types;
  for (report::Json& state : states) state[trace] = report::Json::object();
  for (const auto& [name, first] : steps[0].get_ref<const report::Json::object_t&>()) {
    const std::string field = as_identifier(name, taken);
    const auto named = model.names.find(name);
    const bool is_text =
        first.is_string() || (named != model.names.end() && named->second.term.type.kind == Type::Mixed);
    for (std::size_t step = 0; step < steps.size(); ++step) {
      report::Json value = (steps[step].get_ref<const report::Json::object_t&>().begin() + std::ssize(types))->second;
      if (value.is_number()) value = is_text ? report::Json(value.dump()) : report::Json{{"#bigint", value.dump()}};
      states[step][trace].get_ref<report::Json::object_t&>().emplace_back(field, std::move(value));
    }
    types.push_back(fmt::format("{}: {}", field, is_text ? "Str" : first.is_boolean() ? "Bool" : "Int"));
  }
  return fmt::format("{{ {} }}", fmt::join(types, ", "));
}

}  // namespace

std::string to_itf(const Context& context, const Checked& checked) {
  using report::Json;
  const Problem& problem = *checked.problem;
  const Witness& witness = checked.result.witness.value();
  Json json{{"#meta",
             {{"format", "ITF"},
              {"format-description", "https://apalache-mc.org/docs/adr/015adr-trace.html"},
              {"source", problem.models[0]->name},
              {"description", "Created by hypersafe"}}},
            {"vars", Json::array()},
            {"states", Json::array()}};
  for (std::size_t step = 0; step < witness.answer_length(); ++step)
    json["states"].push_back({{"#meta", {{"index", step}}}});
  std::set<std::string> taken;
  for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
    const std::string name = as_identifier(problem.property.quantifiers[trace].trace, taken);
    const Model& model = *problem.models[trace];
    const Json steps = report::json_of(context, model, std::span(witness.traces[trace]).first(witness.answer_length()));
    json["vars"].push_back(name);
    json["#meta"]["varTypes"][name] = add_records(steps, model, name, json["states"]);
  }
  if (witness.loop && !witness.prefix) json["loop"] = *witness.loop;
  return report::dump(json);
}

}  // namespace hypersafe
