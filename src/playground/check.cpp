#include "check/checker.hpp"
#include "playground/host.hpp"
#include "playground/request.hpp"
#include "report/exports.hpp"
#include "report/phrases.hpp"

namespace hypersafe::playground {
namespace {

/// Tells the page how far the check is. The page keeps the last word, for when it stops the check.
class ProgressTeller {
 public:
  explicit ProgressTeller(std::size_t total) : total_(total) {}

  void begin(const Checked& checked) {
    title_ = report::title_of(checked);
    tell({});
  }
  void note(const Progress& progress) {
    if (Clock::now() >= next_) tell(progress);
  }
  void end(const Checked& checked) { finished_.push_back(report::headline_of(checked.result) + ": " + title_); }

 private:
  using Clock = std::chrono::steady_clock;

  void tell(const Progress& progress) {
    next_ = Clock::now() + std::chrono::milliseconds(100);
    host::send(text_of(
        {{"progress", {{"title", title_}, {"total", total_}, {"depth", progress.depth}, {"states", progress.states}}},
         {"finished", std::exchange(finished_, {})}}));
  }

  std::size_t total_;
  std::string title_;
  /// Those that the page has not heard of yet.
  std::vector<std::string> finished_;
  Clock::time_point next_;
};

DeadEnds reading_of(const std::string& name) {
  return name == "ignore" ? DeadEnds::Ignore : name == "stutter" ? DeadEnds::Stutter : DeadEnds::Compare;
}

/// The properties of the spec come first, and then any that the models state themselves.
std::vector<const query::Obligations*> properties_of(Request& request) {
  const query::Query& query = request.query.value();
  std::vector<const query::Obligations*> all;
  for (const query::Obligations& property : query.properties()) all.push_back(&property);
  for (const Model* model :
       request.json.value("specOnly", false) ? std::vector<const Model*>() : query.models_with_unchecked_specs()) {
    const Json& files = request.json["models"];
    const File file =
        file_of(*std::find_if(files.begin(), files.end(), [&](const Json& own) { return own["name"] == model->name; }));
    // The warnings on this model have been given already.
    const std::vector<Remark> warnings = request.context.warnings;
    const query::Query& own = request.further_queries.emplace_back(request.context, query::load_sources({&file, 1}, {}),
                                                                   query::Request{SpecQuestion()}, request.budget);
    request.context.warnings = warnings;
    for (const query::Obligations& property : own.properties()) all.push_back(&property);
  }
  return all;
}

/// Drawing may take seconds, so the page without graphs is sent first.
Json answer_with(Request& request, Json answer, const std::function<std::string(Graphs)>& page) {
  answer["report"] = page(Graphs::LeftOut);
  if (request.json["form"] != "graphs") return answer;
  host::send(text_of({{"early", request.reply_with({{"answer", answer}})}}));
  answer["report"] = page(Graphs::Drawn);
  return answer;
}

}  // namespace

Json check(Request& request) {
  Context& context = request.context;
  const std::vector<const query::Obligations*> properties = properties_of(request);
  ProgressTeller teller(properties.size());
  Checker checker(context,
                  {.dead_ends = reading_of(request.json["deadEnds"]),
                   .progress = [&](const Progress& progress) { teller.note(progress); }},
                  request.budget);
  if (properties.empty()) {
    const Model& model = *request.query.value().models()[0];
    const Census census = checker.count_states(model);
    return answer_with(request, {{"verdicts", Json::array()}},
                       [&](Graphs graphs) { return to_html(context, model, census, request.budget, graphs); });
  }
  std::vector<Checked> results;
  std::vector<std::string> verdicts;
  for (const query::Obligations* property : properties) {
    teller.begin({&property->usual.problem, property->number});
    Checked& checked = results.emplace_back(checker.check(*property));
    if (checked.result.reason == Reason::Memory || checked.result.reason == Reason::TooWide) {
      checked.result.notes.emplace_back(
          "The hypersafe program may decide this. It has more memory than the playground, and engines on SAT solvers.");
    }
    teller.end(checked);
    verdicts.push_back(report::name_of(checked.result.verdict));
  }
  return answer_with(request, {{"verdicts", verdicts}}, [&](Graphs graphs) {
    return request.json["form"] == "json" ? to_json(context, results)
                                          : to_html(context, results, request.budget, graphs);
  });
}

}  // namespace hypersafe::playground
