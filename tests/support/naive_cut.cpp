#include "support/naive_cut.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

namespace hypersafe::testing {
namespace {

/// A step that is kept, with what fairness has seen since the last such step.
struct Kept {
  Valuation now;
  std::size_t target = 0;
  /// A request and a grant for each condition.
  std::vector<bool> marks;
  /// It comes after the last step that meets the condition.
  bool is_silent = false;

  bool operator<(const Kept& other) const {
    return std::tie(now, target, marks, is_silent) < std::tie(other.now, other.target, other.marks, other.is_silent);
  }
};

class Cutter {
 public:
  Cutter(const Context& context, const Model& model, const NaiveGraph& graph, const IsRead& is_read)
      : model_(model), graph_(graph), is_read_(is_read), evaluator_(context) {}

  /// All that can be kept next. `from.now` is empty at the start.
  std::set<Kept> after(Kept from) {
    const bool was_silent = from.is_silent;
    from.marks.assign(2 * model_.fairness.size(), false);
    std::set<Kept> kept;
    std::set<Kept> skipped;
    std::vector<Kept> pending{from};
    for (std::size_t i = 0; i < pending.size(); ++i) {
      const Kept last = pending[i];
      for (const NaiveGraph::Step& step : graph_.steps[last.target]) {
        const bool is_read = is_read_(step.now, last.now.empty() ? nullptr : &last.now);
        const Kept next{step.now, step.target, with_marks_of(step.now, last.marks), !is_read};
        if (is_read ? !was_silent : i == 0) kept.insert(next);
        if (!is_read && !was_silent && skipped.insert(next).second) pending.push_back(next);
      }
    }
    return kept;
  }

 private:
  std::vector<bool> with_marks_of(const Valuation& now, std::vector<bool> marks) {
    evaluator_.look_at(now, now);
    for (std::size_t i = 0; i < model_.fairness.size(); ++i) {
      if (evaluator_(model_.fairness[i].request).is(true)) marks[2 * i] = true;
      if (evaluator_(model_.fairness[i].grant).is(true)) marks[2 * i + 1] = true;
    }
    return marks;
  }

  const Model& model_;
  const NaiveGraph& graph_;
  const IsRead& is_read_;
  Evaluator evaluator_;
};

}  // namespace

std::optional<std::string> cut_naively(const Context& context, const Model& model, const NaiveGraph& graph,
                                       const IsRead& is_read, std::size_t most_states) {
  Cutter cutter(context, model, graph, is_read);
  std::map<Kept, std::size_t> numbers;
  std::vector<Kept> states;
  // The state -1 keeps each set from being empty.
  const auto set_of = [&](const std::set<Kept>& members) {
    std::string text = "{-1";
    for (const Kept& member : members) {
      if (numbers.emplace(member, states.size()).second) states.push_back(member);
      text += fmt::format(", {}", numbers[member]);
    }
    return text + "}";
  };
  std::set<Kept> first;
  for (const std::size_t start : graph.initial) first.merge(cutter.after({.target = start}));
  std::string text = fmt::format("INVAR at != -1\nASSIGN init(at) := {};\nnext(at) := case ", set_of(first));
  for (std::size_t id = 0; id < states.size(); ++id) {
    if (states.size() > most_states) return {};
    text += fmt::format("at = {} : {}; ", id, set_of(cutter.after(states[id])));
  }
  text += "TRUE : -1; esac;\n";
  const auto by_state = [&](const std::string& otherwise, const std::function<std::string(const Kept&)>& value) {
    std::string cases = "case ";
    for (std::size_t id = 0; id < states.size(); ++id) cases += fmt::format("at = {} : {}; ", id, value(states[id]));
    return fmt::format("{}TRUE : {}; esac", cases, otherwise);
  };
  for (VarId id = 0; id < model.variables.size(); ++id) {
    const Variable& variable = model.variables[id];
    const auto show = [&](Value value) { return variable.type.format(value, context); };
    text += fmt::format("DEFINE {} := {};\n", variable.name,
                        by_state(show(variable.domain.value(0)), [&](const Kept& kept) { return show(kept.now[id]); }));
  }
  const auto mark = [&](std::size_t index) {
    return by_state("FALSE", [&](const Kept& kept) { return kept.marks[index] ? "TRUE" : "FALSE"; });
  };
  for (std::size_t i = 0; i < model.fairness.size(); ++i)
    text += fmt::format("COMPASSION ({}, {})\n", mark(2 * i), mark(2 * i + 1));
  return fmt::format("MODULE main CONSTANTS lo, mid, hi, top; VAR at : -1..{};\n{}", states.size(), text);
}

}  // namespace hypersafe::testing
