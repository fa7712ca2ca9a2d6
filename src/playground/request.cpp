#include "playground/request.hpp"

#include <emscripten/emscripten.h>

#include "playground/host.hpp"
#include "report/exports.hpp"

namespace hypersafe::playground {
namespace {

void add_mark(Json& marks, const Remark& remark, const char* severity) {
  const Location& location = remark.location;
  if (location.line == 0) return;
  marks.push_back({{"severity", severity},
                   {"message", remark.message},
                   {"file", location.file},
                   {"line", location.line},
                   {"column", location.column},
                   {"length", location.length}});
}

Json failure(const char* kind, const std::string& text) { return {{"failure", {{"kind", kind}, {"text", text}}}}; }

void mark_error(Request& request, const Error& error) {
  request.mark(error.remark(), "error");
  for (const Remark& note : error.notes()) request.mark(note, "info");
}

Json answer_to(Request& request) {
  const std::map<std::string, Json (*)(Request&)> commands{
      {"check", check}, {"compare", compare}, {"unmatched", unmatched_run}, {"lint", lint}, {"simulate", simulate}};
  request.read_files();
  const std::string command = request.json["command"];
  return command == "read" ? Json::object() : commands.at(command)(request);
}

Json outcome_of(Request& request) {
  try {
    Json answer;
    const bool is_stopped = stop_of([&] { answer = answer_to(request); }).has_value();
    // The budget has no deadline, and nothing can interrupt it.
    return is_stopped ? failure("memory", "") : Json{{"answer", std::move(answer)}};
  } catch (const ReachableFault& fault) {
    mark_error(request, fault);
    return {{"failure",
             {{"kind", "fault"},
              {"text", to_text(request.context, fault, {})},
              {"report", to_html(request.context, fault)}}}};
  } catch (const Error& error) {
    mark_error(request, error);
    return failure("input", error.render());
  } catch (const std::exception& bug) {
    return failure("crash", std::string("internal error, so there is no verdict: ") + bug.what());
  }
}

}  // namespace

Request::Request(Json own_json)
    : json(std::move(own_json)),
      budget({}, json.contains("memory") ? std::optional(json["memory"].get<std::size_t>()) : std::nullopt) {}

void Request::read_files() {
  std::vector<File> models;
  for (const Json& file : json["models"]) models.push_back(file_of(file));
  const SpecQuestion question{json.contains("spec") ? std::optional(file_of(json["spec"])) : std::nullopt};
  query.emplace(context, query::load_sources(models, {}), query::Request{question}, budget);
}

void Request::mark(const Remark& remark, const char* severity) { add_mark(marks, remark, severity); }

Json Request::reply_with(Json outcome) const {
  std::string warnings;
  outcome["marks"] = marks;
  for (const Remark& warning : context.warnings) {
    add_mark(outcome["marks"], warning, "warning");
    warnings += warning.render("warning");
  }
  outcome["warnings"] = warnings;
  return outcome;
}

/// The module's only entry.
extern "C" EMSCRIPTEN_KEEPALIVE void answer_request() {
  Request request(Json::parse(host::take_request()));
  host::send(text_of(request.reply_with(outcome_of(request))));
}

}  // namespace hypersafe::playground
