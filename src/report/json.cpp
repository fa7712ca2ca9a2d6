#include <set>

#include "report/explanation.hpp"
#include "report/json_values.hpp"
#include "report/leak_chain.hpp"
#include "report/phrases.hpp"
#include "report/proof.hpp"
#include "report/trace_table.hpp"
#include "witness/replay.hpp"

namespace hypersafe {
namespace report {

Json json_of(const Context& context, const Type& type, Value value) {
  if (type.kind == Type::Boolean) return value != 0;
  if (type.is_symbol(value)) return context.symbol_name(value);
  return type.kind == Type::Unsigned ? Json(static_cast<std::uint64_t>(value)) : Json(value);
}

Json json_of(const Context& context, const Model& model, std::span<const Valuation> trace, const Formula& formula) {
  std::set<std::string> derived;
  for (const Formula::Node& node : formula.nodes) {
    for (const Mention& mention : node.mentions) {
      const auto named = model.names.find(mention.name);
      if (named == model.names.end() || named->second.term.is_set()) continue;
      if ((context.exprs[named->second.term.value].reads & Expr::kNext) == 0) derived.insert(mention.name);
    }
  }
  for (VarId id = 0; id < model.variables.size(); ++id) {
    const auto whole = model.names.find(model.signal_of(id));
    if (whole != model.names.end() && !whole->second.term.is_set()) derived.insert(whole->first);
  }
  for (const Variable& variable : model.variables) derived.erase(variable.name);
  Evaluator evaluator(context);
  Json steps = Json::array();
  for (const Valuation& valuation : trace) {
    // The names are distinct, so they are appended without the search that `operator[]` makes.
    Json::object_t step;
    for (VarId id = 0; id < valuation.size(); ++id) {
      step.emplace_back(model.variables[id].name, json_of(context, model.variables[id].type, valuation[id]));
    }
    evaluator.look_at(valuation, valuation);
    for (const std::string& name : derived) {
      const Term& term = model.names.at(name).term;
      const Outcome outcome = evaluator(term.value);
      step.emplace_back(name, outcome.faulted() ? Json() : json_of(context, term.type, outcome.value));
    }
    steps.push_back(std::move(step));
  }
  return steps;
}

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace report

namespace {

using report::Json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(std::optional<Reason> reason) { return reason ? Json(report::name_of(*reason)) : Json(); }

Json json_of(const std::optional<Distance>& distance) {
  if (!distance) return {};
  return distance->kind == Distance::Steps ? Json(distance->steps) : Json(report::text_of(*distance));
}

Json traces_of(const Context& context, const Problem& problem, const Witness& witness, std::size_t first,
               std::size_t end) {
  Json traces = Json::object();
  for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
    traces[problem.property.quantifiers[trace].trace] =
        report::json_of(context, *problem.models[trace], std::span(witness.traces[trace]).subspan(first, end - first),
                        problem.property.body);
  }
  return traces;
}

void add_witness(const Context& context, const Checked& checked, const Witness& witness, Json& json) {
  const Problem& problem = *checked.problem;
  json["traces"] = traces_of(context, problem, witness, 0, witness.answer_length());
  json["shortest"] = checked.result.is_shortest;
  if (!witness.prefix) json["loop"] = or_null(witness.loop);
  if (witness.prefix && witness.loop) {
    json["continuation"] = {{"traces", traces_of(context, problem, witness, *witness.prefix, witness.length())},
                            {"loop", *witness.loop}};
  }
  const Json after = traces_of(context, problem, witness, witness.length(), witness.length() + 1);
  for (const auto& [name, steps] : after.items()) {
    if (witness.loop || !problem.property.is_branching()) json["next"][name] = steps[0];
  }
  for (std::size_t trace = 0; trace < witness.traces.size(); ++trace) {
    const FullRun* const run = witness.run_of(trace);
    if (run == nullptr) continue;
    Json steps = report::json_of(context, *problem.models[trace], run->steps, problem.property.body);
    Json next = std::move(steps.back());
    steps.erase(run->length());
    json["runs"][problem.property.quantifiers[trace].trace] = {
        {"steps", std::move(steps)}, {"loop", run->loop}, {"read", run->read}, {"next", std::move(next)}};
  }
  if (const std::optional<Cause>& cause = checked.result.cause) {
    constexpr std::array kKinds{"input", "start", "choice"};
    json["cause"] = {{"smallest", cause->is_smallest}, {"differences", Json::array()}};
    for (const auto& [variable, step, kind] : cause->differences) {
      json["cause"]["differences"].push_back(
          {{"name", problem.models[0]->variables[variable].name}, {"step", step}, {"kind", kKinds[kind]}});
    }
  }
  for (const auto& [step, signal, bits, span] : report::leak_chain(context, checked)) {
    const Location place = Location::of(span);
    json["path"].push_back({{"step", step},
                            {"signal", signal},
                            {"bits", bits},
                            {"file", place.line != 0 ? Json(place.file) : Json()},
                            {"line", place.line != 0 ? Json(place.line) : Json()}});
  }
  if (const std::optional<Attempt> attempt = report::attempt_in(context, checked))
    json["attempt"] = {{"start", attempt->start}, {"end", or_null(attempt->end)}, {"part", attempt->part.text()}};
  if (checked.result.witness_stutters) json["stutters"] = true;
  for (std::size_t trace = 0; witness.loop && trace < witness.traces.size(); ++trace) {
    for (const VarId id : witness::drifting_variables(*problem.models[trace], witness.traces[trace], *witness.loop)) {
      json["drifting"][problem.property.quantifiers[trace].trace].push_back(problem.models[trace]->variables[id].name);
    }
  }
  if (const std::optional<Blame>& blame = checked.result.blame) {
    json["decided_by"] = {{"step", blame->position},
                          {"subformula", problem.property.body.nodes[blame->node].span.text()},
                          {"value", blame->truth}};
  } else if (problem.property.alternates()) {
    json["rechecked"] = checked.result.inner_rechecked;
  }
  for (const Claim& claim : checked.result.claims) {
    const std::string_view subformula = problem.property.body.nodes[claim.node].span.text();
    json["shows"].push_back(
        {{"from", claim.first}, {"to", or_null(claim.last)}, {"subformula", subformula}, {"value", claim.truth}});
    json["decided_by"] = {
        {"step", claim.last.value_or(claim.first)}, {"subformula", subformula}, {"value", claim.truth}};
  }
}

Json json_of(const Context& context, const DeadEnd& dead_end) {
  return {{"model", dead_end.model->name}, {"trace", report::json_of(context, *dead_end.model, dead_end.trace)}};
}

Json json_of(const Stats& stats) {
  Json savings = Json::array();
  for (const Saving& saving : stats.savings)
    savings.push_back({{"reduction", saving.reduction}, {"effect", saving.effect}});
  Json unfinished;
  if (stats.unfinished) {
    unfinished = {{"phase", stats.unfinished->phase}, {"engines", Json::array()}};
    for (const auto& [engine, method, seconds, depth, states] : stats.unfinished->engines)
      unfinished["engines"].push_back(
          {{"engine", engine}, {"method", method}, {"seconds", seconds}, {"depth", depth}, {"states", states}});
  }
  Json registers;
  for (const report::NameList& list : report::lists_of(stats.registers)) registers[list.key] = *list.names;
  return {{"states", stats.states},
          {"transitions", stats.transitions},
          {"model_states", stats.model_states},
          {"depth", stats.depth},
          {"seconds", stats.seconds},
          {"savings", savings},
          {"made_concrete", or_null(stats.made_concrete)},
          {"unfinished", unfinished},
          {"registers", registers}};
}

Json json_of(const Context& context, const Checked& checked) {
  constexpr std::array kKinds{"hyper", "ltl", "invar", "other", "ctl", "compute", "compute"};
  const Decision& result = checked.result;
  Json json{{"name", checked.name()},
            {"kind", kKinds[static_cast<std::size_t>(checked.problem->property.kind)]},
            {"verdict", report::name_of(result.verdict)},
            {"reason", json_of(result.reason)},
            {"traces", nullptr},
            {"loop", nullptr},
            {"shortest", false},
            {"method", result.method},
            {"notes", result.notes},
            {"formula", checked.problem->property.span.text()},
            {"vacuous", or_null(result.is_vacuous)}};
  if (checked.problem->property.is_cover()) json["kind"] = "cover";
  if (checked.problem->property.is_computation()) json["value"] = json_of(result.distance);
  if (result.witness) add_witness(context, checked, *result.witness, json);
  if (!result.reason && !result.witness) json["proof"] = {{"rechecked", result.is_rechecked}};
  if (result.leak_proof) {
    for (const report::NameList& list : report::lists_of(*result.leak_proof)) json["proof"][list.key] = *list.names;
  }
  if (result.roles) {
    for (const report::NameList& list : report::lists_of(*result.roles)) json["roles"][list.key] = *list.names;
  }
  if (result.is_open_prefix) json["open_prefix"] = true;
  if (result.dead_end) json["dead_end"] = json_of(context, *result.dead_end);
  if (result.reason == Reason::Deadlock) {
    const auto outcome_of = [](const UnderReading& own) {
      return own.distance ? json_of(own.distance) : Json(report::name_of(own.verdict));
    };
    json["readings"] = {{"ignore", outcome_of(result.if_ignored)}, {"stutter", outcome_of(result.if_stuttered)}};
  }
  json["stats"] = json_of(result.stats);
  return json;
}

Json json_of(const Remark& remark) {
  const Location& location = remark.location;
  if (location.line == 0)
    return {{"message", remark.message}, {"file", nullptr}, {"line", nullptr}, {"column", nullptr}};
  return {{"message", remark.message}, {"file", location.file}, {"line", location.line}, {"column", location.column}};
}

Json json_of(const Error& error) {
  Json json = json_of(error.remark());
  for (const Remark& note : error.notes()) json["notes"].push_back(json_of(note));
  return json;
}

}  // namespace

std::string to_json(const Error& error) { return report::dump({{"schema", 1}, {"error", json_of(error)}}); }

std::string to_json(const Context& context, const ReachableFault& fault) {
  Json error = json_of(fault);
  error["trace"] = report::json_of(context, *fault.paths()[0].model, fault.paths()[0].trace);
  for (const auto& [name, model, trace] : fault.paths()) {
    if (!name.empty()) error["traces"][name] = report::json_of(context, *model, trace);
  }
  return report::dump({{"schema", 1}, {"error", error}});
}

// One nameless result stands for all that were not checked, so that no reader takes the list for complete.
std::string to_json(Reason stop, std::span<const std::string> finished, const Stats& reached) {
  Json json{{"schema", 1}, {"results", Json::array()}, {"reason", report::name_of(stop)}};
  for (const std::string& text : finished) json["results"].push_back(Json::parse(text)["results"][0]);
  json["results"].push_back({{"name", nullptr},
                             {"verdict", report::name_of(Verdict::Unknown)},
                             {"reason", report::name_of(stop)},
                             {"traces", nullptr},
                             {"shortest", false},
                             {"vacuous", nullptr},
                             {"stats", json_of(reached)}});
  return report::dump(json);
}

std::string to_json(const Context& context, std::span<const Checked> results, std::span<const Verdict> expected,
                    std::size_t unchecked_covers) {
  Json json{{"schema", 1}, {"results", Json::array()}};
  for (const Checked& checked : results) json["results"].push_back(json_of(context, checked));
  if (unchecked_covers != 0) json["unchecked_covers"] = unchecked_covers;
  for (std::size_t i = 0; i < expected.size(); ++i) json["results"][i]["expected"] = report::name_of(expected[i]);
  return report::dump(json);
}

std::string to_json(const Context& context, const FlowTable& table) {
  Json json{{"schema", 1},
            {"split", table.split.empty() ? Json() : Json(table.split)},
            {"flows", Json::array()},
            {"results", Json::array()}};
  for (const auto& [secret, output, value, verdict, reason, result] : table.cells) {
    json["flows"].push_back({{"secret", secret},
                             {"output", output},
                             {"value", table.split.empty() ? Json() : Json(value)},
                             {"verdict", report::name_of(verdict)},
                             {"reason", json_of(reason)},
                             {"result", or_null(result)}});
  }
  for (const Checked& checked : table.results) json["results"].push_back(json_of(context, checked));
  return report::dump(json);
}

std::string to_json(std::span<const ReplayOutcome> outcomes) {
  Json json{{"schema", 1}, {"results", Json::array()}};
  for (const auto& [checked, flaw] : outcomes)
    json["results"].push_back({{"name", checked.name()}, {"stands", !flaw}, {"why_not", or_null(flaw)}});
  return report::dump(json);
}

std::string to_json(const Context& context, const Census& census) {
  Json json{{"schema", 1},
            {"states", nullptr},
            {"diameter", nullptr},
            {"deadlock", nullptr},
            {"reason", json_of(census.reason)}};
  if (!census.reason) json["diameter"] = census.diameter;
  if (!census.reason || census.dead_end) json["deadlock"] = census.dead_end.has_value();
  if (census.dead_end) json["dead_end"] = json_of(context, *census.dead_end);
  std::string text = report::dump(json);
  // The count may need more than the 64 bits that the library's numbers have.
  const std::string_view placeholder = "null";
  if (!census.reason) text.replace(text.find(placeholder), placeholder.size(), census.states);
  return text;
}

}  // namespace hypersafe
