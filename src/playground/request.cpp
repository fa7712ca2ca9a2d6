#include "playground/request.hpp"

#include <emscripten/emscripten.h>

#include "playground/host.hpp"

namespace hypersafe::playground {
namespace {

File file_of(const Json& file) { return {file["name"].get<std::string>(), file["text"].get<std::string>()}; }

Json failure(const char* kind, const std::string& text) { return {{"failure", {{"kind", kind}, {"text", text}}}}; }

void mark_error(Request& request, const Error& error) {
  request.mark(error.remark(), "error");
  for (const Remark& note : error.notes()) request.mark(note, "info");
}

Json outcome_of(Request& request) {
  try {
    Json answer;
    const bool is_stopped = stop_of([&] {
                              request.read_files();
                              const std::string command = request.json["command"];
                              answer = command == "check"      ? check(request)
                                       : command == "lint"     ? lint(request)
                                       : command == "simulate" ? simulate(request)
                                                               : Json::object();
                            }).has_value();
    // The budget has no deadline, and nothing can interrupt it.
    return is_stopped ? failure("memory", "") : Json{{"answer", std::move(answer)}};
  } catch (const ReachableFault& fault) {
    mark_error(request, fault);
    return failure("input", to_text(request.context, fault, {}));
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

void Request::mark(const Remark& remark, const char* severity) {
  const Location& location = remark.location;
  if (location.line == 0) return;
  marks.push_back({{"severity", severity},
                   {"message", remark.message},
                   {"file", location.file},
                   {"line", location.line},
                   {"column", location.column},
                   {"length", location.length}});
}

/// The module's only entry.
extern "C" EMSCRIPTEN_KEEPALIVE void answer_request() {
  Request request(Json::parse(host::take_request()));
  Json reply = outcome_of(request);
  std::string warnings;
  for (const Remark& warning : request.context.warnings) {
    request.mark(warning, "warning");
    warnings += warning.render("warning");
  }
  reply["warnings"] = warnings;
  reply["marks"] = std::move(request.marks);
  host::send(text_of(reply));
}

}  // namespace hypersafe::playground
