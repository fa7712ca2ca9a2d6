#include <fmt/format.h>

#include "report/phrases.hpp"
#include "support/asked.hpp"
#include "support/loaded.hpp"
#include "support/random_problems.hpp"

// One relation can be written as an assignment or as constraints. The verdict of a leak question may not depend on
// that.
namespace hypersafe::testing {
namespace {

/// A model with a secret `key`, public inputs, and assigned variables of which the last is observed.
class SpeltModel {
 public:
  explicit SpeltModel(RandomProblems& random) : random_(random) {
    const unsigned secret_kind = random.below(4);
    declare(secret_kind == 0 ? "FROZENVAR" : "VAR", "key");
    for (const char* const input : {"guess", "mode"}) declare(random.one_in(4) ? "IVAR" : "VAR", input);
    if (secret_kind != 1 && random.one_in(2))
      statements_.push_back({"init(key)", "key", {{"TRUE", {constant(names_[0])}}}});
    if (secret_kind > 1) statements_.push_back({"next(key)", "next(key)", arms(names_[0], true)});
    for (const char* const name : {"pad", "held", "out"}) add_assigned(name);
  }

  /// With `respells`, some assignments become constraints.
  std::string text(bool respells) {
    std::string all = "MODULE main\n" + declarations_;
    for (const Statement& statement : statements_)
      all += respells && !random_.one_in(3) ? as_constraint(statement) : as_assignment(statement);
    return all;
  }

  /// A variable that nothing reads, and a constraint that defines it.
  std::string helper() {
    const Name own{"helper", random_.one_in(2)};
    const bool is_invariant = random_.one_in(2);
    const Statement statement{is_invariant ? "helper" : "next(helper)",
                              is_invariant ? "helper" : "next(helper)",
                              {{"TRUE", {value(own, !is_invariant)}}}};
    return fmt::format("VAR helper : {};\n{}", own.is_boolean ? "boolean" : "0..2", as_constraint(statement));
  }

 private:
  struct Name {
    std::string text;
    bool is_boolean;
    bool is_input = false;
  };
  struct Arm {
    std::string guard;
    std::vector<std::string> values;
  };
  struct Statement {
    /// The left side in ASSIGN, and the same value in a constraint.
    std::string assigned;
    std::string constrained;
    std::vector<Arm> arms;
  };

  void declare(const std::string& section, const std::string& name) {
    const Name& own = names_.emplace_back(Name{name, !random_.one_in(4), section == "IVAR"});
    declarations_ += fmt::format("{} {} : {};\n", section, name, own.is_boolean ? "boolean" : "0..2");
  }

  void add_assigned(const std::string& name) {
    declare("VAR", name);
    const Name own = names_.back();
    // What is read in the same step must come earlier.
    names_.pop_back();
    const bool is_invariant = random_.one_in(3);
    if (is_invariant) statements_.push_back({name, name, arms(own, false)});
    if (!is_invariant && !random_.one_in(4))
      statements_.push_back({"init(" + name + ")", name,
                             random_.one_in(3) ? arms(own, false) : std::vector<Arm>{{"TRUE", {constant(own)}}}});
    names_.push_back(own);
    if (!is_invariant) statements_.push_back({"next(" + name + ")", "next(" + name + ")", arms(own, true)});
  }

  std::string constant(const Name& like) {
    return like.is_boolean ? random_.pick<std::string>({"TRUE", "FALSE"}) : std::to_string(random_.below(3));
  }

  std::string operand(bool is_boolean, bool in_step) {
    Name name = random_.pick(names_);
    while (name.is_input && !in_step) name = random_.pick(names_);
    if (name.is_boolean == is_boolean) return name.text;
    return is_boolean ? fmt::format("({} = {})", name.text, random_.below(3)) : "toint(" + name.text + ")";
  }

  std::string value(const Name& like, bool in_step) {
    if (random_.one_in(6)) return constant(like);
    std::string first = operand(like.is_boolean, in_step);
    if (random_.one_in(3)) return first;
    const std::string second = operand(like.is_boolean, in_step);
    if (like.is_boolean)
      return fmt::format("({} {} {})", first, random_.pick<std::string>({"&", "|", "xor", "="}), second);
    return random_.one_in(2) ? fmt::format("(({} + {}) mod 3)", first, second)
                             : fmt::format("min({}, {})", first, second);
  }

  std::vector<Arm> arms(const Name& like, bool in_step) {
    std::vector<Arm> all;
    if (random_.one_in(3)) all.push_back({operand(true, in_step)});
    all.push_back({"TRUE"});
    for (Arm& arm : all) {
      arm.values = {value(like, in_step)};
      if (random_.one_in(5)) arm.values = {constant(like), random_.one_in(2) ? constant(like) : arm.values[0]};
    }
    return all;
  }

  static std::string as_assignment(const Statement& statement) {
    std::string arms;
    for (const Arm& arm : statement.arms) {
      arms += arm.values.size() == 1 ? fmt::format("{} : {}; ", arm.guard, arm.values[0])
                                     : fmt::format("{} : {{{}}}; ", arm.guard, fmt::join(arm.values, ", "));
    }
    return fmt::format("ASSIGN {} := case {}esac;\n", statement.assigned, arms);
  }

  std::string offer(const std::string& target, const std::vector<std::string>& values) {
    if (values.size() == 1)
      return random_.one_in(2) ? fmt::format("({} = {})", target, values[0])
                               : fmt::format("({} = {})", values[0], target);
    return random_.one_in(2) ? fmt::format("({} in {{{}}})", target, fmt::join(values, ", "))
                             : fmt::format("({0} = {1} | {0} = {2})", target, values[0], values[1]);
  }

  std::string as_constraint(const Statement& statement) {
    const char* const section = statement.assigned.starts_with("init")   ? "INIT"
                                : statement.assigned.starts_with("next") ? "TRANS"
                                                                         : "INVAR";
    const std::string last = offer(statement.constrained, statement.arms.back().values);
    if (statement.arms.size() == 1) return fmt::format("{} {}\n", section, last);
    const std::string form =
        random_.pick<std::string>({"{0} case {1} : {2}; TRUE : {3}; esac\n", "{0} {1} -> {2}\n{0} !{1} -> {3}\n",
                                   "{0} {1} & {2} | !{1} & {3}\n"});
    return fmt::format(fmt::runtime(form), section, statement.arms[0].guard,
                       offer(statement.constrained, statement.arms[0].values), last);
  }

  RandomProblems& random_;
  std::vector<Name> names_;
  std::string declarations_;
  std::vector<Statement> statements_;
};

/// Nothing for the few questions whose alternation takes too long.
std::optional<Verdict> leak_verdict(const std::string& model) {
  constexpr double kSeconds = 0.3;
  const Decision result = Asked({{"model.smv", model}}, {}, {.secrets = {"key"}, .observed = {"out"}})
                              .check({.engine = "explicit"}, Budget(kSeconds, SIZE_MAX));
  return result.reason == Reason::Timeout ? std::nullopt : std::optional(result.verdict);
}

TEST(LeakSpellings, AVerdictStaysOrBecomesUnknown) {
  std::map<std::string, unsigned> counts;
  for (unsigned seed = 0; seed < std::max(seeds(400), 60U) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    SpeltModel model(random);
    const std::string assigned = model.text(false);
    const Verdict expected = leak_verdict(assigned).value_or(Verdict::Unknown);
    if (expected == Verdict::Unknown) continue;
    for (const std::string& other : {model.text(true), assigned + model.helper(), model.text(true) + model.helper()}) {
      const std::optional<Verdict> verdict = leak_verdict(other);
      if (!verdict) continue;
      EXPECT_TRUE(verdict == expected || verdict == Verdict::Unknown)
          << "seed " << seed << ": " << report::name_of(expected) << '\n'
          << assigned << "\nbut not\n"
          << other;
      ++counts[fmt::format("{} {}", report::name_of(expected), verdict == expected ? "stays" : "becomes unknown")];
    }
  }
  for (const auto& [outcome, count] : counts) fmt::print("{}: {}\n", outcome, count);
  EXPECT_GT(counts["violated stays"], 4 * counts["violated becomes unknown"]);
  EXPECT_GT(counts["holds stays"], 2 * counts["holds becomes unknown"]);
}

}  // namespace
}  // namespace hypersafe::testing
