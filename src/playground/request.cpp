#include "playground/request.hpp"

#include <emscripten/emscripten.h>
#include <fmt/core.h>

#include "hypersafe/spec/noninterference.hpp"
#include "playground/host.hpp"

namespace hypersafe::playground {
namespace {

SourceFile source_of(const Json& file) { return {file["name"], file["text"]}; }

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
  const Exprs::Watch watch(context.exprs, budget);
  for (const Json& file : json["models"]) {
    const std::string name = file["name"];
    if (is_verilog(name))
      throw Error(fmt::format(
          "{} is Verilog, which needs Yosys; the hypersafe program can check it, but the playground cannot", name));
  }
  const bool has_spec = json.contains("spec");
  const SourceFile& spec = context.keep(has_spec ? source_of(json["spec"]) : SourceFile("", ""));
  const std::vector<SecretName> secrets = secrets_named_in(spec);
  std::vector<const Model*> all;
  for (const Json& file : json["models"])
    all.push_back(&models.emplace_back(read_model(context, source_of(file), secrets)));
  if (models.size() == 1) declare_secrets(context, spec, models[0]);
  if (!has_spec && models.size() > 1) throw Error("several models need a spec that relates them");
  problems = has_spec ? read_spec(context, spec, all) : own_problems(models.at(0));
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
