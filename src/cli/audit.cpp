#include <fmt/format.h>

#include "check/checker.hpp"
#include "check/turns.hpp"
#include "cli/audit_file.hpp"
#include "cli/exports.hpp"
#include "report/phrases.hpp"
#include "source/error.hpp"

namespace hypersafe::cli {
namespace {

struct AuditCommand {
  std::string file;
  std::string question;
  Exports exports;
};

using Questions = std::vector<AuditFile::Question>;

Questions select_questions(Questions all, const std::string& name) {
  NearestName nearest(name);
  for (const AuditFile::Question& question : all) nearest.consider(question.name);
  std::erase_if(all, [&](const AuditFile::Question& question) { return !name.empty() && question.name != name; });
  if (all.empty()) throw Error(fmt::format("no question is named '{}'{}", name, nearest.hint()));
  return all;
}

/// All questions share the elaborated design, and those with the same secrets share its model.
std::vector<const query::Obligations*> pose_all(Run& run, const query::Sources& sources, const Questions& questions) {
  const auto cuts_of = [](const LeakQuestion& leak) { return std::pair(leak.secrets, leak.declassified); };
  ElaborationCache cache;
  std::map<decltype(cuts_of({})), query::Query*> queries;
  std::vector<const query::Obligations*> posed;
  for (const AuditFile::Question& question : questions) {
    query::Query*& query = queries[cuts_of(question.leak)];
    query::Request request{.question = question.leak, .needs_only_cone = true, .cache = &cache};
    for (const AuditFile::Question& other : questions) {
      if (cuts_of(other.leak) == cuts_of(question.leak)) request.later_questions.push_back(other.leak);
    }
    try {
      posed.push_back(query != nullptr ? &query->pose(question.leak)
                                       : (query = &run.ask(sources, request))->selected()[0]);
    } catch (Error& error) {
      throw std::move(error).with_note(question.span, fmt::format("this was met in the question '{}'", question.name));
    }
  }
  return posed;
}

/// A question that gets its expected verdict takes one line, unless it is the only one.
std::string audit_report(Run& run, std::span<const Checked> results, std::span<const Verdict> expected) {
  std::string details;
  std::string lines;
  std::size_t as_expected = 0;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Decision& result = results[i].result;
    const bool is_expected = result.verdict == expected[i];
    as_expected += is_expected ? 1 : 0;
    if (!is_expected || results.size() == 1) details += to_text(run.context, results[i], run.style()) + '\n';
    lines +=
        fmt::format("{:6} {}: {}{}\n", is_expected ? "ok" : "FAILED", results[i].label, report::name_of(result.verdict),
                    is_expected ? "" : fmt::format(", where '{}' is expected", report::name_of(expected[i])));
  }
  return details + with_lines_broken(lines, run.style()) +
         fmt::format("{} of {} as expected.\n", as_expected, report::counted(results.size(), "question"));
}

ExitStatus audit(Run& run, const AuditCommand& options) {
  options.exports.plan(run);
  const AuditFile file(run.context.keep(run.read(options.file)));
  const Questions questions = select_questions(file.questions, options.question);
  const std::vector<const query::Obligations*> posed = pose_all(run, run.load(file.files, file.options), questions);
  run.outputs.accept();

  Checker checker(run.context, run.with_common({}), run.budget);
  std::vector<Checked> results(questions.size());
  std::vector<Verdict> expected;
  check::Turns turns;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    expected.push_back(questions[i].expected);
    turns.add([&, i](std::optional<double> seconds) {
      results[i] = checker.check(*posed[i], seconds);
      results[i].label = questions[i].name;
      return !checker.needs_more_time(results[i].result);
    });
  }
  turns.run();
  if (!options.exports.takes_output())
    run.print(run.common.json ? to_json(run.context, results, expected) : audit_report(run, results, expected));
  ExitStatus status = kHolds;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Verdict verdict = results[i].result.verdict;
    if (verdict != expected[i] && status != kViolated) status = verdict == Verdict::Unknown ? kUnknown : kViolated;
  }
  return options.exports.write(run, results) ? status : kBadInput;
}

void define_audit(CLI::App& command) {
  const auto options = std::make_shared<AuditCommand>();
  command.add_option("file", options->file, "A TOML file with a design and its questions")
      ->type_name("FILE")
      ->required();
  command.add_option("--question", options->question, "Check only this question, and show its whole result")
      ->type_name("NAME");
  options->exports.add_to(command);
  command.footer("Exit status: 0 all verdicts are as expected, 1 one is not, 2 bad input or usage, 3 one is unknown.");
  on_run(command, [options](Run& run) { return audit(run, *options); });
}

const Subcommand kAudit(12, "audit", "Check the leak questions of a file against their expected verdicts",
                        define_audit);

}  // namespace
}  // namespace hypersafe::cli
