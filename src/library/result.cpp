#include "library/inquiry.hpp"
#include "report/exports.hpp"
#include "report/json_values.hpp"

namespace hypersafe {
namespace {

NamedTrace named_trace(const Context& context, const Problem& problem, const Witness& witness, std::size_t index) {
  NamedTrace trace{problem.property.quantifiers[index].trace};
  const auto shown = std::span(witness.traces[index]).first(witness.answer_length());
  for (const report::Json& step : report::json_of(context, *problem.models[index], shown, problem.property.body)) {
    std::map<std::string, std::string>& values = trace.steps.emplace_back();
    for (const auto& [name, value] : step.items())
      values[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return trace;
}

/// Throws Error unless the result has details, and with `needs_traces` also traces.
template <class Details, class Render>
std::string render_from(const std::shared_ptr<const Details>& details, bool needs_traces, Render render) {
  if (!details || (needs_traces && !details->checked.result.witness)) throw Error("this result has no traces to write");
  const std::lock_guard lock(details->inquiry->mutex);
  return render(details->inquiry->context, details->checked);
}

}  // namespace

Result Inquiry::result_of(Checked checked) {
  const Decision& decision = checked.result;
  Result result;
  result.name = checked.name();
  result.formula = checked.problem->property.span.text();
  result.verdict = decision.verdict;
  result.reason = decision.reason;
  result.method = decision.method;
  for (const Remark& warning : context.warnings) result.notes.push_back(warning.render("warning"));
  result.notes.insert(result.notes.end(), decision.notes.begin(), decision.notes.end());
  if (const std::optional<Witness>& witness = decision.witness) {
    for (std::size_t index = 0; index < witness->traces.size(); ++index)
      result.traces.push_back(named_trace(context, *checked.problem, *witness, index));
    if (!witness->prefix) result.loop = witness->loop;
  }
  result.is_shortest = decision.is_shortest;
  result.is_vacuous = decision.is_vacuous;
  result.roles = decision.roles;
  result.stats = decision.stats;
  result.details_ = std::make_shared<Result::Details>(Result::Details{shared_from_this(), std::move(checked)});
  return result;
}

std::string Result::to_text(const TextStyle& style) const {
  if (!details_) return hypersafe::to_text(reason.value_or(Reason::Interrupted));
  return render_from(details_, false,
                     [&](Context& context, const Checked& own) { return hypersafe::to_text(context, own, style); });
}

std::string Result::to_json() const {
  if (!details_) return hypersafe::to_json(reason.value_or(Reason::Interrupted), {});
  return render_from(details_, false, [](Context& context, const Checked& own) {
    return hypersafe::to_json(context, {&own, 1});
  });
}

std::string Result::to_html() const {
  return render_from(details_, false, [](Context& context, const Checked& own) {
    return hypersafe::to_html(context, {&own, 1}, Budget());
  });
}

std::string Result::to_vcd() const { return render_from(details_, true, hypersafe::to_vcd); }

std::string Result::to_itf() const { return render_from(details_, true, hypersafe::to_itf); }

}  // namespace hypersafe
