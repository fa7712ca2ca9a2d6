#include <fmt/core.h>

#include "cli/black_boxes.hpp"
#include "formats/dot/dot.hpp"
#include "hypersafe/check/checker.hpp"
#include "learn/replay.hpp"
#include "report/learning.hpp"
#include "report/phrases.hpp"

namespace hypersafe::cli {
namespace {

class BlackBoxCheck {
 public:
  BlackBoxCheck(Run& run, const InputOptions& files, const Options& search, learn::Learning& learning)
      : run_(run), files_(files), search_(search), learning_(learning) {}

  /// Whether it ran to its end.
  bool run() {
    stop_ = learn::until_stopped([&] {
      do {
        learning_.finish();
      } while (!check_hypothesis());
    });
    return !stop_ && std::none_of(results_.begin(), results_.end(), [](const Checked& checked) {
      return checked.result.reason == Reason::Timeout || checked.result.reason == Reason::Interrupted;
    });
  }

  ExitStatus report(const Exports& exports) {
    const learn::Account account = learning_.account();
    TextStyle style = run_.style();
    style.stats = search_.measure_reductions;
    std::string text;
    ExitStatus status = stop_ ? kUnknown : kHolds;
    for (Checked& checked : results_) {
      if (stop_) checked.result = {.reason = stop_};
      const std::string basis = weigh(checked);
      text += (text.empty() ? "" : "\n") + to_text(run_.context, checked, style) + basis;
      if (status != kViolated && checked.result.verdict != Verdict::Holds)
        status = checked.result.verdict == Verdict::Violated ? kViolated : kUnknown;
    }
    text = run_.common.json   ? report::checked_json(run_.context, results_, account, stop_)
           : results_.empty() ? report::learned_text(account, stop_, style)
                              : text + report::draw_account(account);
    if (!exports.takes_output()) run_.print(text);
    return exports.write(run_, results_) ? status : kBadInput;
  }

 private:
  void read_spec_for(const Model& model) {
    results_.clear();
    try {
      inputs_.emplace(run_, files_, &model);
    } catch (Error& error) {
      const learn::BlackBox& box = learning_.teacher().box();
      if (box.kind == learn::Kind::Dfa) throw;
      throw std::move(error).with_note(fmt::format(
          "the outputs seen are: {}; a spec may name others that --outputs lists", learn::shown(box.outputs.all())));
    }
    results_ = inputs_->selected();
  }

  /// False if the black box does not follow a witness. All properties are then checked again, on the better model.
  bool check_hypothesis() {
    Model& model =
        run_.models.emplace_back(automata::to_model(run_.context, learning_.hypothesis(), "the learned model"));
    // The program may have outputs that it has not shown yet.
    model.names["output"].values.clear();
    read_spec_for(model);
    Checker checker(run_.context, run_.with_common(search_), run_.budget);
    for (Checked& checked : results_) {
      if (checked.problem->property.skips_steps())
        throw Error(checked.problem->property.span,
                    "a black box is checked only in lockstep; learn it, and check the saved model");
      checked.result = checker.check(*checked.problem);
      const std::optional<Witness>& witness = checked.result.witness;
      for (std::size_t trace = 0; witness && trace < witness->traces.size(); ++trace) {
        if (checked.problem->models[trace] == &model && !learn::follows(learning_, run_.context, *witness, trace))
          return false;
      }
    }
    return true;
  }

  /// Traces that were run settle a formula without alternation. Any other verdict is only as good as the model. Gives
  /// the lines that say so.
  std::string weigh(Checked& checked) const {
    Result& result = checked.result;
    if (result.reason) return "";
    std::string text;
    if (result.witness) {
      text = !result.witness->loop
                 ? "  The black box was run on these inputs, and gave these outputs.\n"
                 : fmt::format("  The black box gave these outputs, also in {} more steps round the loop.\n",
                               learn::kLoopSteps);
      if (!checked.problem->property.alternates()) return text;
    }
    if (learning_.has_stated_bound()) return text + "  This verdict stands provided that the learned model is exact.\n";
    text += fmt::format("  In the learned model it {}.\n", result.verdict == Verdict::Holds ? "holds" : "is violated");
    result.verdict = Verdict::Unknown;
    result.reason = Reason::Hypothesis;
    return text;
  }

  Run& run_;
  const InputOptions& files_;
  const Options& search_;
  learn::Learning& learning_;
  std::optional<Inputs> inputs_;
  std::vector<Checked> results_;
  std::optional<Reason> stop_;
};

}  // namespace

ExitStatus check_black_box(Run& run, const InputOptions& inputs, const Options& search, const BlackBoxOptions& options,
                           const Exports& exports) {
  if (!options.calls.empty()) throw Error("a spec needs a finite model, so --call is only for `learn` and `diff`");
  for (const std::string& file : inputs.files) {
    if (std::error_code ignored; !std::filesystem::exists(file, ignored))
      throw Error(fmt::format("cannot read '{}': there is no such file", file));
  }
  BlackBoxes boxes(run, options);
  BlackBoxCheck check(run, inputs, search, boxes.add_program(given_command()));
  boxes.keeping_answers([&] { return check.run(); });
  return check.report(exports);
}

}  // namespace hypersafe::cli
