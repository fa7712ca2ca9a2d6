#include "report/diff.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "report/learning.hpp"
#include "report/phrases.hpp"
#include "report/text_table.hpp"

namespace hypersafe::report {
namespace {

std::string diff_heading(Verdict verdict, std::optional<Reason> reason, std::string_view left, std::string_view right,
                         const TextStyle& style) {
  const std::string word = reason ? paint(fmt::format("unknown ({})", name_of(*reason)), Ink::Yellow, style)
                           : verdict == Verdict::Holds ? paint("equivalent", Ink::Green, style)
                                                       : paint("different", Ink::Red, style);
  return fmt::format("{}\n  left:  {}\n  right: {}\n", word, left, right);
}

Json diff_verdict(Verdict verdict, std::optional<Reason> reason) {
  return {{"schema", 1},
          {"equivalent", reason ? Json() : Json(verdict == Verdict::Holds)},
          {"word", nullptr},
          {"reason", json_of(reason)}};
}

/// The sides agree on every output but the last.
std::string draw_steps(const learn::Diff& diff, const TextStyle& style) {
  std::size_t width = display_width("input");
  for (const std::string& input : diff.word) width = std::max(width, display_width(learn::shown(input)));
  const auto line = [&](const std::string& step, const std::string& input, const std::string& output) {
    return fmt::format("  {:>4}  {}{:{}}  {}\n", step, input, "", width - display_width(input), output);
  };
  const auto last_of = [&](std::size_t side) {
    return paint(learn::shown(diff.sides[side].answer.back()), Ink::Red, style);
  };
  std::string text = line("step", "input", "output");
  for (std::size_t step = 0; step < diff.word.size(); ++step) {
    text += line(std::to_string(step), learn::shown(diff.word[step]),
                 step + 1 < diff.word.size() ? learn::shown(diff.sides[0].answer[step]) : "left:  " + last_of(0));
  }
  return text + line("", "", "right: " + last_of(1));
}

std::string draw_word(const learn::Diff& diff, bool has_black_box, const TextStyle& style) {
  const char* const what = !diff.is_shortest ? "A separating word"
                           : has_black_box   ? "A shortest separating word of the models"
                                             : "A shortest separating word";
  const std::string caption = fmt::format("\n  {}, {}{}:\n\n", what, counted(diff.word.size(), "input"),
                                          has_black_box ? ", confirmed by running it" : "");
  if (diff.kind == learn::Kind::Mealy) return caption + draw_steps(diff, style);
  return fmt::format("{}  word:  {}\n  left:  {}\n  right: {}\n", caption,
                     paint(learn::shown(diff.word), Ink::Bold, style), learn::shown(diff.sides[0].answer),
                     learn::shown(diff.sides[1].answer));
}

/// What lies inside the models matters only if it is where their choices are made.
TraceTable ports_table(const Context& context, const learn::ModelDiff& diff, const Checked& checked,
                       const TextStyle& style) {
  const bool shows_only_ports = !style.all && diff.nondeterministic == nullptr;
  TraceTable table = table_of(context, checked, style.all || shows_only_ports);
  table.hidden_signals += std::erase_if(table.signals, [&](const TraceTable::Signal& signal) {
    return shows_only_ports && !contains(diff.ports.inputs, signal.name) && !contains(diff.ports.outputs, signal.name);
  });
  table.divergence.reset();
  table.decisive_note = "an output differs";
  return table;
}

/// An object per step with the values of `names` in one trace.
Json values_along(const Context& context, const learn::ModelDiff& diff, std::size_t trace,
                  const std::vector<std::string>& names) {
  const Witness& witness = diff.result.witness.value();
  Evaluator evaluator(context);
  Json steps = Json::array();
  for (std::size_t step = 0; step < witness.answer_length(); ++step) {
    evaluator.look_at(witness.traces[trace][step], witness.traces[trace][step + 1]);
    Json& values = steps.emplace_back(Json::object());
    for (const std::string& name : names) {
      const Term& term = diff.problem.models[trace]->names.at(name).term;
      values[name] = json_of(context, term.type, evaluator(term.value).value);
    }
  }
  return steps;
}

}  // namespace

std::string diff_text(const learn::Diff& diff, const TextStyle& style) {
  const bool has_black_box = diff.sides[0].learned || diff.sides[1].learned;
  std::string text = diff_heading(diff.verdict, diff.reason, diff.sides[0].name, diff.sides[1].name, style);
  if (!diff.left_out.empty())
    text += fmt::format("  Left out, since only one side has them: {}\n", learn::shown(diff.left_out));
  if (diff.reason == Reason::Hypothesis) text += "  No difference was found: the models are equivalent.\n";
  if (diff.reason) {
    text += fmt::format("  {}\n", why_stopped(*diff.reason));
  } else if (diff.verdict == Verdict::Violated) {
    text += draw_word(diff, has_black_box, style);
  } else {
    text += fmt::format("  Proved by a search of all {} of states{}.\n", counted(diff.states, "reachable pair"),
                        has_black_box ? ", provided that each learned model is exact" : "");
  }
  for (const learn::Diff::Side& side : diff.sides) {
    if (side.learned) text += draw_account(*side.learned);
  }
  return text;
}

std::string diff_json(const learn::Diff& diff) {
  Json json = diff_verdict(diff.verdict, diff.reason);
  if (diff.verdict == Verdict::Violated) json.update({{"word", diff.word}, {"shortest", diff.is_shortest}});
  for (std::size_t index = 0; index < 2; ++index) {
    const learn::Diff::Side& side = diff.sides[index];
    Json& part = json[index == 0 ? "left" : "right"] = {{"name", side.name}};
    if (diff.verdict == Verdict::Violated) part["answer"] = side.answer;
    if (side.learned) part["learned"] = json_of(*side.learned);
  }
  json["left_out"] = diff.left_out;
  return dump(json);
}

std::string diff_text(const Context& context, const learn::ModelDiff& diff, const TextStyle& style) {
  const Decision& result = diff.result;
  const Checked checked{&diff.problem, 1, result};
  std::string text =
      diff_heading(result.verdict, result.reason, diff.problem.models[0]->name, diff.problem.models[1]->name, style);
  text += fmt::format("  inputs: {}\n  outputs: {}\n",
                      diff.ports.inputs.empty() ? "none" : fmt::to_string(fmt::join(diff.ports.inputs, ", ")),
                      fmt::join(diff.ports.outputs, ", "));
  if (result.is_vacuous == true)
    return text + "  The models have no runs with equal inputs, so there is nothing to compare.\n";
  for (const std::string& finding : findings_of(checked)) text += fmt::format("  {}\n", finding);
  if (result.verdict == Verdict::Holds && diff.may_refuse_inputs)
    text += "  A model may restrict its inputs; only sequences that both allow were compared.\n";
  if (result.witness) {
    text += fmt::format("\n  {}:\n\n{}", caption_of(checked),
                        draw_table(ports_table(context, diff, checked, style), style));
  }
  if (diff.nondeterministic != nullptr) {
    text += fmt::format(
        "\n  {} differs even from itself: these inputs do not determine its outputs.\n"
        "  To hold a choice or an initial value equal too, name it with --input.\n",
        diff.nondeterministic->name);
  }
  return text;
}

std::string diff_json(const Context& context, const learn::ModelDiff& diff) {
  Json json = diff_verdict(diff.result.verdict, diff.result.reason);
  const bool differs = diff.result.verdict == Verdict::Violated;
  if (differs) {
    json.update({{"word", values_along(context, diff, 0, diff.ports.inputs)},
                 {"shortest", diff.result.witness->prefix.has_value()}});
  }
  for (std::size_t index = 0; index < 2; ++index) {
    Json& part = json[index == 0 ? "left" : "right"] = {{"name", diff.problem.models[index]->name}};
    if (differs) part["answer"] = values_along(context, diff, index, diff.ports.outputs);
  }
  json.update({{"inputs", diff.ports.inputs}, {"outputs", diff.ports.outputs}});
  if (diff.nondeterministic != nullptr) json["nondeterministic"] = diff.nondeterministic->name;
  return dump(json);
}

}  // namespace hypersafe::report
