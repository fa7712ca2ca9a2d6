#include <fmt/core.h>

#include "check/checker.hpp"
#include "cli/black_boxes.hpp"
#include "formats/dot/dot.hpp"
#include "learn/replay.hpp"
#include "report/learning.hpp"
#include "report/phrases.hpp"

namespace hypersafe::cli {
namespace {

class BlackBoxCheck {
 public:
  BlackBoxCheck(Run& run, Inputs inputs, const Options& search, learn::Learning& learning)
      : run_(run), inputs_(std::move(inputs)), search_(search), learning_(learning) {}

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
    for (Checked& checked : results_) {
      if (stop_) checked.result = {.reason = stop_};
      text += (text.empty() ? "" : "\n") + to_text(run_.context, checked, style) + basis_of(checked);
    }
    text = run_.common.json   ? report::checked_json(run_.context, results_, account, stop_)
           : results_.empty() ? report::learned_text(account, stop_, style)
                              : text + report::draw_account(account);
    if (!exports.takes_output()) run_.print(text);
    run_.outputs.accept();
    if (!exports.write(run_, results_)) return kBadInput;
    return stop_ ? kUnknown : status_of(results_);
  }

 private:
  std::vector<const query::Obligations*> properties_of(Model& model) {
    inputs_.request.learned = &model;
    inputs_.request.basis = learning_.basis();
    try {
      return run_.ask(inputs_.sources, inputs_.request).selected();
    } catch (Error& error) {
      const learn::BlackBox& box = learning_.teacher().box();
      if (box.kind == learn::Kind::Dfa) throw;
      throw std::move(error).with_note(fmt::format(
          "the outputs seen are: {}; a spec may name others that --outputs lists", learn::shown(box.outputs.all())));
    }
  }

  /// False if the black box does not follow a witness. All properties are then checked again, on the better model.
  bool check_hypothesis() {
    Model& model =
        run_.models.emplace_back(automata::to_model(run_.context, learning_.hypothesis(), "the learned model"));
    // The program may have outputs that it has not shown yet.
    model.names["output"].values.clear();
    const std::vector<const query::Obligations*> properties = properties_of(model);
    results_.clear();
    for (const query::Obligations* property : properties) {
      if (property->property().skips_steps())
        throw Error(property->property().span,
                    "a black box is checked only in lockstep; learn it, and check the saved model");
      results_.push_back({&property->usual.problem, property->number});
    }
    run_.outputs.accept();
    Checker checker(run_.context, run_.with_common(search_), run_.budget);
    for (std::size_t index = 0; index < properties.size(); ++index) {
      announce(run_, checker, *properties[index]);
      const Checked& checked = results_[index] = checker.check(*properties[index]);
      const std::optional<Witness>& witness = checked.result.witness;
      for (std::size_t trace = 0; witness && trace < witness->traces.size(); ++trace) {
        if (checked.problem->models[trace] == &model && !learn::follows(learning_, run_.context, *witness, trace))
          return false;
      }
    }
    return true;
  }

  /// Gives the lines that say how far the verdict rests on the learned model.
  std::string basis_of(const Checked& checked) const {
    const Decision& result = checked.result;
    if (result.reason && result.reason != Reason::Hypothesis) return "";
    std::string text;
    if (result.witness) {
      text = !result.witness->loop
                 ? "  The black box was run on these inputs, and gave these outputs.\n"
                 : fmt::format("  The black box gave these outputs, also in {} more steps round the loop.\n",
                               learn::kLoopSteps);
      if (!checked.problem->property.alternates()) return text;
    }
    if (!result.reason) return text + "  This verdict stands provided that the learned model is exact.\n";
    return text +
           fmt::format("  In the learned model it {}.\n", result.if_exact == Verdict::Holds ? "holds" : "is violated");
  }

  Run& run_;
  Inputs inputs_;
  const Options& search_;
  learn::Learning& learning_;
  std::vector<Checked> results_;
  std::optional<Reason> stop_;
};

}  // namespace

ExitStatus check_black_box(Run& run, const InputOptions& inputs, const Options& search, const BlackBoxOptions& options,
                           const Exports& exports) {
  if (!options.calls.empty()) throw Error("a spec needs a finite model, so --call is only for `learn` and `diff`");
  Inputs read(run, inputs);
  BlackBoxes boxes(run, options);
  BlackBoxCheck check(run, std::move(read), search, boxes.add_program(given_command()));
  boxes.keeping_answers([&] { return check.run(); });
  return check.report(exports);
}

}  // namespace hypersafe::cli
