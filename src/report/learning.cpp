#include "report/learning.hpp"

#include <fmt/format.h>

#include "report/phrases.hpp"
#include "report/text_table.hpp"

namespace hypersafe::report {
namespace {

std::string costs_of(const learn::Costs& costs) {
  std::string text = fmt::format("Queries: {} to learn ({})", fmt::group_digits(costs.learning.queries),
                                 counted(costs.learning.symbols, "input"));
  if (costs.testing.queries != 0) text += fmt::format(", {} to test", fmt::group_digits(costs.testing.queries));
  if (costs.repeating.queries != 0) text += fmt::format(", {} repeated", fmt::group_digits(costs.repeating.queries));
  if (costs.loaded != 0) text += fmt::format("; {} from the cache file", counted(costs.loaded, "answer"));
  return text + '.';
}

std::string indented_account(const learn::Account& account, std::string_view indent) {
  std::string text;
  for (const std::string& sentence : evidence_of(account)) text += fmt::format("{}{}\n", indent, sentence);
  return fmt::format("{}{}{}\n", text, indent, costs_of(account.costs));
}

}  // namespace

std::string shape_of(const learn::Account& account) {
  return fmt::format("{} with {} over {}", account.kind, counted(account.states, "state"),
                     counted(account.inputs, "input"));
}

std::vector<std::string> evidence_of(const learn::Account& account) {
  const learn::Evidence& evidence = account.evidence;
  if (evidence.is_exact) return {"It is exact: a search of the product found it equivalent to " + account.name + '.'};
  std::vector<std::string> passed;
  if (evidence.level) {
    passed.push_back(account.is_pushdown ? "all balanced words of up to " + counted(*evidence.level, "input")
                                         : "the Wp method for " + counted(*evidence.level, "extra state"));
  }
  if (evidence.random_words != 0)
    passed.push_back(fmt::format("{} (seed {})", counted(evidence.random_words, "random word"), account.seed));
  if (passed.empty()) return {"It is a hypothesis that fits the answers so far and has passed no test."};
  if (evidence.longest) {
    return {fmt::format("It is a hypothesis, tested only on words of up to {}.", counted(*evidence.longest, "input"))};
  }
  std::vector sentences{fmt::format("It is a hypothesis that passed {}.", fmt::join(passed, " and "))};
  if (evidence.level && !account.is_pushdown) {
    sentences.push_back(fmt::format("It is exact if the black box has at most {}.",
                                    counted(account.states + *evidence.level, "state")));
  }
  return sentences;
}

std::string draw_account(const learn::Account& account) {
  if (account.states == 0)
    return fmt::format("\n  `{}` has no model yet.\n    {}\n", account.name, costs_of(account.costs));
  return fmt::format("\n  The model of `{}` is a {}.\n{}", account.name, shape_of(account),
                     indented_account(account, "    "));
}

Json json_of(std::optional<Reason> reason) { return reason ? Json(name_of(*reason)) : Json(); }

Json json_of(const learn::Account& account) {
  const learn::Evidence& evidence = account.evidence;
  Json tested{{"random_words", evidence.random_words}, {"seed", account.seed}};
  if (evidence.level) tested[account.is_pushdown ? "balanced_length" : "extra_states"] = *evidence.level;
  if (evidence.longest) tested["longest_word"] = *evidence.longest;
  return {{"states", account.states},
          {"membership_queries", account.costs.learning.queries},
          {"input_symbols", account.costs.learning.symbols},
          {"test_queries", account.costs.testing.queries},
          {"test_symbols", account.costs.testing.symbols},
          {"repeated_queries", account.costs.repeating.queries},
          {"cached_answers", account.costs.loaded},
          {"hypotheses", account.hypotheses},
          {"kind", account.kind},
          {"inputs", account.inputs},
          {"exact", evidence.is_exact},
          {"tested", tested}};
}

std::string learned_text(const learn::Account& account, std::optional<Reason> reason, const TextStyle& style) {
  if (!reason) {
    return fmt::format("{}: a {}\n{}", paint("learned", Ink::Green, style), shape_of(account),
                       indented_account(account, "  "));
  }
  return fmt::format("{}: {}\n{}", paint(fmt::format("unknown ({})", name_of(*reason)), Ink::Yellow, style),
                     why_stopped(*reason), draw_account(account));
}

std::string learned_json(const learn::Account& account, std::optional<Reason> reason) {
  Json json{{"schema", 1}};
  json.update(json_of(account));
  json["reason"] = json_of(reason);
  return dump(json);
}

std::string draw_observations(const learn::ObservationTable& table) {
  std::vector<std::size_t> widths(table.cells.back().size());
  for (const std::vector<std::string>& row : table.cells) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], display_width(row[column]));
  }
  std::string rule = "  ";
  for (std::size_t column = 0; column + 1 < widths.size(); ++column)
    rule += std::string(widths[column] + (column == 0 ? 1 : 2), '-') + '+';
  std::string text;
  for (const std::string& step : table.steps) text += step + '\n';
  text += "The table is closed and consistent:\n";
  for (std::size_t row = 0; row < table.cells.size(); ++row) {
    std::string line = " ";
    for (std::size_t column = 0; column < table.cells[row].size(); ++column) {
      const std::string& cell = table.cells[row][column];
      line += fmt::format(" {}{:{}} {}", cell, "", widths[column] - display_width(cell),
                          column + 1 < widths.size() ? "|" : "");
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    if (row == 0 || row == table.upper_rows) text += rule + '\n';
  }
  return text + '\n';
}

std::string checked_json(const Context& context, std::span<const Checked> results, const learn::Account& account,
                         std::optional<Reason> reason) {
  Json json = Json::parse(to_json(context, results));
  json.update({{"learned", json_of(account)}, {"reason", json_of(reason)}});
  return dump(json);
}

}  // namespace hypersafe::report
