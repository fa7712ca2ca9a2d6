#pragma once

#include <fmt/core.h>

#include "support/random_problems.hpp"

namespace hypersafe::testing {

/// Small models that count and compare, on which sets must widen and guards must refine. Some can fault.
class RandomProgram {
 public:
  explicit RandomProgram(unsigned seed) : random_(seed) {}

  /// Its variables `x` and `y` are declared `type`.
  std::string model(const std::string& type) {
    std::string text = fmt::format("MODULE main\nIVAR go : boolean;\nVAR pc : {{a, b, c}}; x : {0}; y : {0};\n", type);
    text += "ASSIGN init(pc) := a; init(x) := 0; init(y) := {0, 2};\n";
    text += "next(pc) := case " + guard(1) + " : a; ";
    text += guard(1) + " : b; TRUE : {c, pc}; esac;\n";
    text += "next(x) := " + cases("x") + ";\n";
    if (random_.one_in(4)) {
      const std::string test = guard(1);
      text += fmt::format("TRANS ({0} -> next(y) = min(y + 1, 4)) & (!({0}) -> next(y) = {1})\n", test, value());
    } else if (random_.one_in(3)) {
      text += "TRANS next(y) = " + cases("y") + "\n";
    } else {
      text += "next(y) := " + cases("y") + ";\n";
    }
    return random_.one_in(4) ? text + "INVAR " + random_.pick<std::string>({"x < 4", "x + y != 5", "y >= 0"}) + "\n"
                             : text;
  }

 private:
  std::string number() { return std::to_string(random_.below(6)); }
  std::string variable() { return random_.pick<std::string>({"x", "y"}); }

  std::string value() {
    const std::string left = variable();
    const std::string right = random_.one_in(3) ? variable() : std::to_string(1 + random_.below(3));
    const auto form = random_.pick<std::string>(
        {"{0}", "{1}", "({0} + {1}) mod 5", "{0} - {1}", "{0} / {1}", "({0} * {1}) mod 4", "min({0} + {1}, 5)"});
    return fmt::format(fmt::runtime(form), left, right);
  }

  std::string guard(unsigned depth) {
    if (depth != 0 && random_.one_in(2)) {
      std::string text = "(" + guard(depth - 1);
      text += random_.pick<std::string>({" & ", " | ", " -> "});
      return text + guard(depth - 1) + ")";
    }
    if (random_.one_in(3)) return random_.pick<std::string>({"go", "!go", "pc = a", "pc = b", "pc != c"});
    std::string text = random_.one_in(3) ? value() : variable();
    text += random_.pick<std::string>({" = ", " != ", " < ", " <= ", " > ", " >= "});
    return text + (random_.one_in(4) ? variable() : number());
  }

  std::string cases(const std::string& target) {
    std::string text = "case " + guard(1);
    text += fmt::format(" & {0} < {1} : {0} + 1; ", target, number());
    text += guard(2);
    text += " : " + value();
    return text + "; TRUE : " + random_.pick<std::string>({target, "0"}) + "; esac";
  }

  RandomProblems random_;
};

/// One of these programs, or a model with constraints, fairness and faults.
inline std::string random_model(unsigned seed) {
  return seed % 8 == 0 ? RandomProgram(seed).model("-1..5")
                       : RandomProblems(seed).model({.most_variables = 4, .faults = seed % 2 == 1});
}

}  // namespace hypersafe::testing
