#include "support/random_problems.hpp"

#include <fmt/format.h>

// Operands are drawn into variables first, because the order in which arguments are evaluated is unspecified.
namespace hypersafe::testing {

using Strings = std::vector<std::string>;

std::string RandomProblems::declare(const std::string& section) {
  std::vector<Strings> domains{{"FALSE", "TRUE"},    {"FALSE", "TRUE"}, {"0", "1", "2"},
                               {"0", "1", "2", "3"}, {"lo", "hi"},      {"lo", "mid", "top"}};
  if (shape_.odd_numbers)
    domains = {{"FALSE", "TRUE"}, {"1", "2", "3"}, {"-3", "-2", "-1"}, {"-2", "-1", "0", "1", "2"}, {"-1", "4", "5"}};
  const Variable variable{fmt::format("v{}", variables_.size()), pick(domains), section == "IVAR"};
  variables_.push_back(variable);
  const std::string type = variable.is_boolean() ? "boolean" : fmt::format("{{{}}}", fmt::join(variable.values, ", "));
  return fmt::format("{} {} : {};\n", section, variable.name, type);
}

std::string RandomProblems::odd_number(const std::string& name) {
  const auto form =
      pick<std::string>({"({} / 2)", "({} / -2)", "({} / 3)", "({} mod 2)", "({} mod 3)", "(({} + 3) / 4)"});
  return fmt::format(fmt::runtime(form), name);
}

std::string RandomProblems::term(const Variable& like, Reads reads) {
  const Variable other = pick(variables_);
  if (other.is_input && reads == Reads::State) return pick(like.values);
  std::string name = reads == Reads::Next && !other.is_input && one_in(2) ? "next(" + other.name + ")" : other.name;
  if (like.is_number() && other.is_number()) {
    if (shape_.faults && one_in(3))
      return fmt::format(fmt::runtime(pick<std::string>({"({} + 1)", "(2 / {})", "({} - 1)"})), name);
    if (shape_.odd_numbers) {
      const std::string test = odd_number(name) + " = " + pick<std::string>({"0", "1", "-1"});
      const std::string then = pick(like.values);
      return fmt::format("({} ? {} : {})", test, then, other.values == like.values ? name : pick(like.values));
    }
    const unsigned factor = 1 + below(2);
    return fmt::format("(({} * {} + {}) mod {})", name, factor, below(3), like.values.size());
  }
  if (other.values != like.values) return pick(like.values);
  return like.is_boolean() && one_in(2) ? "!" + name : name;
}

std::string RandomProblems::condition(Reads reads, unsigned depth) {
  if (depth != 0 && !one_in(3)) {
    const std::string left = condition(reads, depth - 1);
    const auto connective = pick<std::string>({"&", "|", "|", "->", "<->", "xor"});
    return fmt::format("({} {} {})", left, connective, condition(reads, depth - 1));
  }
  const Variable variable = pick(variables_);
  if (variable.is_input && reads == Reads::State) return "TRUE";
  const std::string name =
      reads == Reads::Next && !variable.is_input && !one_in(3) ? "next(" + variable.name + ")" : variable.name;
  const auto relation = pick(variable.is_number() ? Strings{"=", "!=", "<", "<=", ">="} : Strings{"=", "!="});
  return fmt::format("({} {} {})", name, relation, term(variable, reads));
}

std::string RandomProblems::right_side(const Variable& target, Reads reads, unsigned depth) {
  if (depth != 0 && !one_in(3)) {
    std::string text = "case ";
    for (unsigned arms = 1 + below(2); arms-- > 0;) {
      text += condition(reads, 1) + " : ";
      text += right_side(target, reads, depth - 1) + "; ";
    }
    return shape_.faults && one_in(6) ? text + "esac"
                                      : text + "TRUE : " + right_side(target, reads, depth - 1) + "; esac";
  }
  const std::string first = term(target, reads);
  return one_in(4) ? fmt::format("{{{}, {}}}", first, term(target, reads)) : first;
}

std::string RandomProblems::model(ModelShape shape) {
  shape_ = shape;
  variables_.clear();
  std::string text = "MODULE main\n";
  std::vector<bool> is_frozen;
  for (unsigned count = 1 + below(shape.most_variables); count-- > 0;) {
    const bool is_first = variables_.empty();
    const auto section = pick<std::string>({"VAR", "VAR", "VAR", "IVAR", "IVAR", "FROZENVAR"});
    is_frozen.push_back(!is_first && section == "FROZENVAR");
    text += declare(is_first ? "VAR" : section);
  }
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    const Variable variable = variables_[i];
    if (variable.is_input || one_in(6)) continue;
    if (!one_in(4) && !is_frozen[i])
      text += fmt::format("ASSIGN init({}) := {};\n", variable.name, pick(variable.values));
    if (!one_in(8) && !is_frozen[i])
      text += fmt::format("ASSIGN next({}) := {};\n", variable.name, right_side(variable, Reads::Inputs, 2));
  }
  if (shape.constraints && one_in(3)) text += "TRANS " + condition(Reads::Next, 2) + "\n";
  if (shape.constraints && one_in(10)) text += "INIT " + condition(Reads::State, 1) + "\n";
  if (shape.constraints && one_in(10)) text += "INVAR " + condition(Reads::State, 1) + "\n";
  if (shape.fairness && one_in(5)) text += "FAIRNESS " + condition(Reads::Inputs, 1) + "\n";
  if (shape.fairness && one_in(8)) {
    text += "COMPASSION (" + condition(Reads::Inputs, 0);
    text += ", " + condition(Reads::Inputs, 0) + ")\n";
  }
  return text;
}

std::string RandomProblems::atom(const std::string& traces) {
  const Variable variable = pick(variables_);
  const unsigned first = below(traces.size());
  const char second = traces[(first + 1) % traces.size()];
  if (shape_.odd_numbers && variable.is_number() && one_in(2)) {
    const std::string number = odd_number(fmt::format("{}[{}]", variable.name, traces[first]));
    return fmt::format("({} = {})", number, below(2));
  }
  const auto relation = pick(variable.is_number() ? Strings{"=", "=", "!=", "<", "<="} : Strings{"=", "=", "!="});
  const std::string right =
      traces.size() > 1 && one_in(2) ? fmt::format("{}[{}]", variable.name, second) : pick(variable.values);
  return fmt::format("({}[{}] {} {})", variable.name, traces[first], relation, right);
}

std::pair<std::string, std::string> RandomProblems::faulting_atom(char trace) {
  const std::string is_zero = atom(std::string(1, trace));
  const std::string other = atom(std::string(1, trace));
  return {fmt::format("(6 / ({} ? 0 : {} ? 2 : 3) = 3)", is_zero, other), is_zero};
}

std::string RandomProblems::formula(const std::string& traces, unsigned operators) {
  if (operators == 0 && !one_in(4)) return atom(traces);
  const unsigned kind = operators == 0 ? 0 : below(5);
  if (kind >= 3) {
    const auto unary = pick<std::string>({"X", "F", "G", "X", "F", "G", "! G", "Y", "Z", "O", "H"});
    return fmt::format("({} {})", unary, formula(traces, operators - 1));
  }
  const auto binary =
      pick(kind == 2 ? Strings{"U", "U", "W", "R", "S", "T"} : Strings{"&", "|", "->", "&", "|", "->", "<->"});
  if (kind == 2) --operators;
  const unsigned on_left = below(operators + 1);
  const std::string left = formula(traces, on_left);
  return fmt::format("({} {} {})", left, binary, formula(traces, operators - on_left));
}

std::string RandomProblems::branching_formula(unsigned operators) {
  if (operators == 0) return condition(Reads::State, below(2));
  const unsigned kind = below(8);
  const char paths = one_in(2) ? 'A' : 'E';
  const unsigned from = below(3);
  const std::string window = one_in(4) ? fmt::format(" {}..{}", from, from + below(4)) : "";
  const char* const bounded = window.empty() ? "" : "B";
  if (kind == 0) return "!" + branching_formula(operators);
  if (kind < 5) {
    const char name = pick(window.empty() ? std::vector{'X', 'F', 'G', 'G'} : std::vector{'F', 'G'});
    return fmt::format("({}{}{}{} {})", paths, bounded, name, window, branching_formula(operators - 1));
  }
  if (kind == 5) --operators;
  const unsigned on_left = below(operators + 1);
  const std::string left = branching_formula(on_left);
  const std::string right = branching_formula(operators - on_left);
  if (kind == 5) return fmt::format("{} [{} {}U{} {}]", paths, left, bounded, window, right);
  return fmt::format("({} {} {})", left, pick<std::string>({"&", "|", "->", "->", "<->", "xor"}), right);
}

// Symmetric in all traces, or now and then only nearly so.
std::string RandomProblems::agreement(const std::string& traces) {
  if (traces.size() == 1 || one_in(6)) return atom(traces);
  const Variable variable = pick(variables_);
  const std::string name = variable.name;
  if (one_in(4)) return fmt::format("({0}[A] = {0}[B])", name);
  if (variable.is_number() && one_in(3)) {
    const auto form =
        pick<std::string>({"({0}[A] + {0}[B] != 3)", "({0}[A] - {0}[B] != 1)", "({0}[A] + 2 * {0}[B] != 4)"});
    return fmt::format(fmt::runtime(form), name);
  }
  return fmt::format("same({})[{}]", name, fmt::join(traces, ", "));
}

std::string RandomProblems::safety_formula(const std::string& traces) {
  const auto form =
      pick<std::string>({"G {0}", "G ({0} | {2})", "G {0} -> G {1}", "G {0} -> G {1}", "{1} W !{0}", "{0} -> G {1}",
                         "G {0} & {1} -> G ({2} -> X {3})", "({0} U {2}) -> ({1} W {3})", "G ({2} -> X X {0})",
                         "G ({2} -> O {0})", "F {2} -> F {0}", "G (H {0} -> {1})", "{0} -> X X G ({1} | Y {2})",
                         "G ({2} -> X {0}) -> G {1}", "G ({2} & X G {0} -> G {1})"});
  const Strings parts{agreement(traces), agreement(traces), atom(traces), atom(traces)};
  return fmt::format(fmt::runtime(form), parts[0], parts[1], parts[2], parts[3]);
}

std::string random_circuit(RandomProblems& random, unsigned most_inputs, unsigned most_latches, unsigned constraints) {
  const unsigned inputs = 1 + random.below(most_inputs);
  const unsigned latches = 3 + random.below(most_latches - 2);
  const unsigned last = inputs + latches + 6 + random.below(14);
  std::string text =
      fmt::format("aag {} {} {} 2 {} 1 {}\n", last, inputs, latches, last - inputs - latches, constraints);
  const auto gate = [&] {
    return 2 * (inputs + latches + 1) + random.below(2 * static_cast<std::size_t>(last - inputs - latches));
  };
  for (unsigned i = 1; i <= inputs; ++i) text += fmt::format("{}\n", 2 * i);
  for (unsigned i = inputs + 1; i <= inputs + latches; ++i) {
    text += fmt::format("{} {} ", 2 * i, gate());
    text += fmt::format("{}\n", random.pick<unsigned>({0, 0, 0, 1, 1, 2 * i}));
  }
  text += fmt::format("{0}\n{1}\n{0}\n", 2 * (inputs + 1), gate());
  // Most gates are rarely true.
  for (unsigned i = 0; i < constraints; ++i) text += fmt::format("{}\n", gate() | 1);
  for (unsigned i = inputs + latches + 1; i <= last; ++i) {
    text += fmt::format("{} {} ", 2 * i, 2 + random.below(2 * static_cast<std::size_t>(i) - 2));
    text += fmt::format("{}\n", 2 + random.below(2 * static_cast<std::size_t>(i) - 2));
  }
  return text;
}

std::string universal_prefix(const std::string& traces) {
  std::string prefix;
  for (const char trace : traces) prefix += fmt::format("forall {}. ", trace);
  return prefix;
}

std::string existential_prefix(const std::string& traces) {
  std::string prefix;
  for (const char trace : traces) prefix += fmt::format("exists {}. ", trace);
  return prefix;
}

}  // namespace hypersafe::testing
