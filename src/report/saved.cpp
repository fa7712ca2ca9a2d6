#include "report/saved.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace hypersafe {
namespace {

/// Objects are sorted, so that a step with many variables is read in n log n.
using SavedJson = nlohmann::json;

template <class Read>
auto read_json(const SourceFile& file, Read read) {
  try {
    const SavedJson json = SavedJson::parse(file.text());
    if (json.is_object() && json.contains("#meta"))
      throw Error(
          fmt::format("{} is an ITF file, which is for other tools; save the result with check --json", file.name()));
    if (json.at("schema") != 1)
      throw Error(fmt::format("{} is not of schema 1, which this version reads", file.name()));
    return read(json);
  } catch (const SavedJson::parse_error& error) {
    const auto offset = static_cast<std::uint32_t>(std::min(error.byte - 1, file.text().size()));
    throw Error({&file, offset, offset}, "this is not valid JSON");
  } catch (const SavedJson::exception&) {
    throw Error(fmt::format("{} is not as hypersafe --json writes it: a key is missing, or a value has the wrong type",
                            file.name()));
  }
}

/// A value that the variable cannot take is given as one outside its domain.
Value value_of(const SavedJson& json, const Variable& variable, const Model& model) {
  if (json.is_boolean() && variable.type.kind == Type::Boolean) return json.get<bool>() ? 1 : 0;
  if (json.is_number_integer() && variable.type.kind != Type::Boolean) return json.get<Value>();
  const auto symbol = model.symbols.find(json.is_string() ? json.get<std::string>() : "");
  return symbol != model.symbols.end() ? symbol->second : kLeastValue;
}

PartialValuation partial_of(const SavedJson& step, const Model& model) {
  const auto& values = step.get_ref<const SavedJson::object_t&>();
  PartialValuation partial;
  for (const Variable& variable : model.variables) {
    auto found = values.find(variable.name);
    const std::size_t suffix =
        std::min({variable.name.rfind("$secret"), variable.name.rfind("$public"), variable.name.size()});
    if (const auto flat = model.flat_names.find(variable.name.substr(0, suffix));
        found == values.end() && flat != model.flat_names.end())
      found = values.find(flat->second + variable.name.substr(suffix));
    partial.push_back(found == values.end() ? std::nullopt : std::optional(value_of(found->second, variable, model)));
  }
  // A register may have been saved under the name of a wire that it drives.
  for (const auto& [name, value] : values) {
    const auto named = model.names.find(name);
    const std::optional<VarId> id = named != model.names.end() ? named->second.stored_in : std::nullopt;
    if (id && !partial[*id] && value.is_boolean()) partial[*id] = value_of(value, model.variables[*id], model);
  }
  if (!values.empty() && std::count(partial.begin(), partial.end(), std::nullopt) == std::ssize(partial)) {
    throw Error(fmt::format("the saved steps name no variable of {}", model.name));
  }
  return partial;
}

void add_steps(const SavedJson& steps, const Model& model, std::vector<PartialValuation>& trace) {
  for (const SavedJson& step : steps.get_ref<const SavedJson::array_t&>()) trace.push_back(partial_of(step, model));
}

SavedWitness::Run run_of(const SavedJson& result, const std::string& trace, const Model& model) {
  if (!result.contains("runs") || !result["runs"].contains(trace))
    throw Error(
        fmt::format("the saved result has no full run of '{}', which the spec reads at some steps only", trace));
  const SavedJson& saved = result["runs"][trace];
  SavedWitness::Run run{.loop = saved.at("loop").get<std::size_t>()};
  add_steps(saved.at("steps"), model, run.steps);
  if (run.loop >= run.steps.size()) throw Error("the loop of a saved run starts past its end");
  run.steps.push_back(partial_of(saved.at("next"), model));
  return run;
}

SavedWitness witness_of(const SavedJson& result, const Problem& problem) {
  SavedWitness saved{.stutters = result.value("stutters", false),
                     .verdict_holds = result.value("verdict", "") == "holds"};
  const auto continuation = result.find("continuation");
  const bool is_continued = continuation != result.end();
  const SavedJson no_loop;
  const SavedJson& loop = is_continued ? continuation->at("loop") : result.contains("loop") ? result["loop"] : no_loop;
  if (!loop.is_null()) saved.loop = loop.get<std::size_t>();
  for (std::size_t index = 0; index < problem.property.outer_block(); ++index) {
    const std::string& name = problem.property.quantifiers[index].trace;
    const Model& model = *problem.models[index];
    if (!result["traces"].contains(name)) throw Error(fmt::format("the saved result has no trace '{}'", name));
    std::vector<PartialValuation>& trace = saved.traces.emplace_back();
    add_steps(result["traces"][name], model, trace);
    const std::size_t shown = trace.size();
    if (is_continued) add_steps(continuation->at("traces").at(name), model, trace);
    const std::optional<std::size_t> prefix = is_continued || !saved.loop ? std::optional(shown) : std::nullopt;
    if (shown == 0 || saved.loop >= trace.size() ||
        (index != 0 && (trace.size() != saved.length || prefix != saved.prefix))) {
      throw Error("the saved traces are empty or of different lengths, or their loop starts past their end");
    }
    saved.runs.push_back(problem.property.quantifiers[index].at ? std::optional(run_of(result, name, model))
                                                                : std::nullopt);
    saved.length = trace.size();
    saved.prefix = prefix;
    trace.push_back(result.contains("next") ? partial_of(result["next"].at(name), model)
                    : saved.loop            ? trace[*saved.loop]
                                            : PartialValuation(model.variables.size()));
  }
  return saved;
}

bool has_traces(const SavedJson& result) { return result.contains("traces") && !result["traces"].is_null(); }

}  // namespace

std::vector<std::pair<Checked, SavedWitness>> read_saved(const SourceFile& file, std::span<const Checked> properties) {
  return read_json(file, [&](const SavedJson& json) {
    std::vector<std::pair<Checked, SavedWitness>> found;
    for (const SavedJson& result : json.at("results")) {
      const bool is_only_pair = properties.size() == 1 && json["results"].size() == 1;
      for (const Checked& checked : properties) {
        const bool is_meant = is_only_pair || result.at("name") == checked.name();
        if (is_meant && has_traces(result) && checked.problem->property.kind != Property::Kind::Other)
          found.emplace_back(checked, witness_of(result, *checked.problem));
      }
    }
    if (found.empty()) throw Error(fmt::format("{} holds no traces for these properties", file.name()));
    return found;
  });
}

std::vector<std::vector<PartialValuation>> read_runs(const SourceFile& file, const Model& model) {
  return read_json(file, [&](const SavedJson& json) {
    std::vector<std::vector<PartialValuation>> runs;
    if (json.contains("tests")) {
      for (const SavedJson& test : json["tests"]) add_steps(test.at("steps"), model, runs.emplace_back());
      return runs;
    }
    for (const SavedJson& result : json.at("results")) {
      for (const auto& [name, trace] : result.at("traces").items()) {
        const bool is_cut = result.contains("runs") && result["runs"].contains(name);
        add_steps(is_cut ? result["runs"][name].at("steps") : trace, model, runs.emplace_back());
      }
    }
    return runs;
  });
}

}  // namespace hypersafe
