#include <fmt/core.h>

#include <regex>

#include "source/limits.hpp"
#include "support/program.hpp"

namespace hypersafe::testing {
namespace {

std::string repeated(std::string_view part, std::size_t times) {
  std::string text;
  while (times-- > 0) text += part;
  return text;
}

class Input : public ::testing::Test, protected Scratch {
 protected:
  /// Refusing must not take much memory. The sanitizers reserve too much for such a cap.
  Ran capped(const Arguments& arguments) const {
#ifdef HYPERSAFE_SANITIZED
    return hypersafe(arguments);
#else
    Arguments command{"prlimit", "--data=2000000000", HYPERSAFE_PROGRAM};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run(command);
#endif
  }

  void expect_refused(const std::string& model, const std::string& message,
                      const std::string& spec = "forall A. TRUE") const {
    const Ran ran = capped({"check", write("m.smv", model), write("s.hq", spec)});
    EXPECT_EQ(ran.status, 2) << message;
    EXPECT_EQ(ran.output, "");
    EXPECT_THAT(ran.errors, HasSubstr(message));
  }
};

TEST_F(Input, PlacesAreRightFarIntoAFile) {
  const std::string head = "MODULE main VAR x : boolean;\r\n" + repeated("-- 信号機\r\n", 5000);
  expect_refused(head + "INIT" + std::string(7000, ' ') + "y", "m.smv:5002:7005: error");
}

TEST_F(Input, AWideBooleanProgramIsRefused) { expect_refused("h : 666666;\nh = h;", "limit of 20000 bits"); }

TEST_F(Input, ATraceWithoutANameIsRefused) {
  expect_refused("MODULE main VAR x : boolean;", "s.hq:1:", "Forall A . [A] & x[A]");
}

TEST_F(Input, ASpecMayLookAtAWindowOfSteps) {
  const std::string model = write("m.smv", "MODULE main VAR x : 0..5; ASSIGN init(x) := 0; next(x) := (x + 1) mod 6;");
  EXPECT_EQ(hypersafe({"check", model, write("s.hq", "forall A. F [0,3] x[A] = 3")}).status, 0);
  EXPECT_EQ(hypersafe({"check", model, write("s.hq", "forall A. F[0, 2] x[A] = 3")}).status, 1);
}

TEST_F(Input, MistakesAreNamedWithTheirPlace) {
  const std::string model = "MODULE main\nVAR count : 0..3;\n";
  expect_refused(model + "ASSIGN next(count) := count +;", "m.smv:3:30: error: expected");
  expect_refused(model + "ASSIGN next(count) := TRUE;", "m.smv:3:23: error: 'count' is integer");
  expect_refused(model + "INIT cuont = 0", "did you mean 'count'?");
  expect_refused(model + "DEFINE a := b; b := c; c := a;", "a -> b -> c -> a");
  expect_refused("MODULE m VAR again : m; MODULE main VAR first : m;", "is recursive: m -> m");
  expect_refused("", "m.smv:1:1: error");
  expect_refused(std::string("\x7f"
                             "ELF\0\0",
                             6),
                 "binary file");
  expect_refused(std::string("\xFF\xFEM\0", 4), "UTF-16");
  expect_refused(model, "s.hq:1:13: error: 'count' needs a trace", "forall A. G count = 1");
  expect_refused(model, "'B' is not a quantified trace", "forall A. G count[B] = 1");
  expect_refused(model, "quantified twice", "forall A. forall A. TRUE");
  EXPECT_THAT(hypersafe({"states", "missing.smv"}).errors, HasSubstr("cannot read 'missing.smv'"));
}

TEST_F(Input, AMisspeltOrMissingKeywordIsReportedAtItsPlace) {
  const std::string model =
      "MODULE main\nVAR\n  n : 0..3;\n  up : boolean;\nDEFINE\n  top := n = 3;\nASSIGN\n  init(n) := 0;\n"
      "  next(n) := case\n    (up) & !top : n + 1;\n    TRUE : n;\n  esac;\n  next(up) := !up;\n"
      "SPEC AG EF top\nLTLSPEC G (n < 4)\n";
  EXPECT_EQ(hypersafe({"check", write("m.smv", model)}).status, 0);
  for (const auto& [right, typed, message] : std::vector<std::array<std::string, 3>>{
           {"ASSIGN", "ASIGN", ":7:1: error: 'ASIGN' is no keyword; did you mean 'ASSIGN'?"},
           {"ASSIGN", "assign", ":7:1: error: 'assign' is no keyword; did you mean 'ASSIGN'?"},
           {"DEFINE", "DEFIN", ":5:1: error: 'DEFIN' is no keyword; did you mean 'DEFINE'?"},
           {"VAR", "VRA", ":2:1: error: 'VRA' is no keyword; did you mean 'VAR'?"},
           {"case", "cas", ":9:14: error: 'cas' is no keyword; did you mean 'case'?"},
           {"esac", "esca", ":12:3: error: 'esca' is no keyword; did you mean 'esac'?"},
           {"SPEC AG", "SPCE AG", ":14:1: error: 'SPCE' is no keyword; did you mean 'SPEC'?"},
           {"LTLSPEC", "LTLSEPC", ":15:1: error: 'LTLSEPC' is no keyword; did you mean 'LTLSPEC'?"},
           {"  esac;\n", "", ":11:13: error: 'esac' is missing after this"},
           {"  esac;\n", "", ":9:14: note: its 'case' is here"},
           {"VAR\n", "", ":2:3: error: 'VAR' is missing before this"},
           {"DEFINE\n  top := n = 3;\nASSIGN\n", "", ":5:3: error: 'ASSIGN' is missing before this"},
           {"n + 1", "n-1", ":10:19: error: 'n-1' is not defined; write 'n - 1' with blanks"},
           {"0..3;", "0..3", ":4:3: error: expected ';', found 'up'"}}) {
    expect_refused(std::string(model).replace(model.find(right), right.size(), typed), "m.smv" + message);
  }
  expect_refused(model, "s.hq:1:1: error: 'foral' is no keyword; did you mean 'forall'?", "foral A. G up[A]");
  expect_refused(model, "found 'SPEC'; SPEC stands in a model", "SPEC AG up");
  expect_refused(model, "start with 'forall A.'", "G up");
  expect_refused(model, "write 'n - 1' with blanks", "forall A. G (n-1)[A] < 3");
}

TEST_F(Input, BadUsageIsStatusTwo) {
  const std::string model = source_file("models/password.smv");
  for (const Arguments& arguments : std::vector<Arguments>{{},
                                                           {"check"},
                                                           {"chek", model},
                                                           {"states", model, "--threads", "0"},
                                                           {"states", model, "--timeout", "-1"},
                                                           {"states", model, "--memory", "much"},
                                                           {"check", model, "--deadlock", "maybe"},
                                                           {"check", "--itf", model, model}}) {
    EXPECT_EQ(hypersafe(arguments).status, 2) << ::testing::PrintToString(arguments);
  }
  EXPECT_EQ(hypersafe({"check", "--help"}).status, 0);
}

TEST_F(Input, EachLimitIsEnforced) {
  const std::string model = "MODULE main VAR x : boolean;\n";
  const auto limit = [](std::size_t value) { return fmt::format("limit of {}", value); };
  expect_refused(model + "INIT " + repeated("(", 1'000'000), limit(limits::kBracketNesting));
  expect_refused(model, limit(limits::kBracketNesting), "forall A. " + repeated("(", 1'000'000));
  expect_refused(model, limit(limits::kTemporalNesting), "forall A. " + repeated("X ", 2000) + "x[A]");
  expect_refused("MODULE main VAR a : array 1..1000000000000 of boolean;", limit(limits::kVariablesAndInstances));
  std::string deep;
  std::string wide;
  for (std::size_t i = 0; i <= limits::kModuleNesting; ++i)
    deep += fmt::format("MODULE m{} VAR inner : m{};\n", i, i + 1);
  expect_refused(deep + "MODULE m1001 MODULE main VAR top : m0;", limit(limits::kModuleNesting));
  for (std::size_t i = 0; i < 40; ++i) wide += fmt::format("MODULE m{0} VAR left : m{1}; right : m{1};\n", i, i + 1);
  expect_refused(wide + "MODULE m40 MODULE main VAR top : m0;", limit(limits::kVariablesAndInstances));
  std::string prefix;
  for (std::size_t i = 0; i <= limits::kQuantifiers; ++i) prefix += fmt::format("forall T{}. ", i);
  expect_refused(model, limit(limits::kQuantifiers), prefix + "TRUE");
  expect_refused("aag 1000000000000 0 0 0 1000000000000\n", limit(limits::kCircuitGates));
  expect_refused("Variables: (\"x\" Bool)\nInit: 0\n--BODY--\nState: 99999999999 {(\"x\" true)}\n0\n--END--",
                 std::to_string(limits::kExplicitStateNumber));
  EXPECT_THAT(capped({"states", "/dev/zero"}).errors, HasSubstr(limit(limits::kFileBytes >> 20)));
}

TEST_F(Input, LargeGeneratedModelsAreOrdinary) {
  std::string conjunction = "x >= 0";
  for (int i = 0; i < 100'000; ++i) conjunction += fmt::format(" & x + y != {}", 200'000 - i);
  std::string arms;
  for (int i = 0; i < 10'000; ++i) arms += fmt::format("x = {} : {};\n", i, (i * 7 + 1) % 10'000);
  const std::string head =
      "MODULE main VAR x : 0..9999; y : 0..200000; ASSIGN init(x) := 0; init(y) := 0; next(y) := y;\n";
  EXPECT_EQ(capped({"check", write("m.smv", head + "next(x) := (x + 1) mod 4; INVARSPEC " + conjunction)}).status, 0);
  EXPECT_EQ(capped({"states", write("m.smv", head + "next(x) := case " + arms + "esac;"), "--json"}).json()["states"],
            100);
}

TEST_F(Input, FilesAsPeopleSaveThemGiveTheSameResult) {
  const auto variants_of = [](const std::string& text) {
    const auto with = [&](const char* from, const char* to) { return std::regex_replace(text, std::regex(from), to); };
    return std::vector{"\xEF\xBB\xBF" + with("\n", "\r\n"), with("  ", "\t"), with("\n", "  \n\n"),
                       text.substr(0, text.size() - 1), with("\n", " -- 信号は赤です\n")};
  };
  const std::string model = read_bytes(source_file("models/traffic_light.smv"));
  const std::string spec = read_bytes(source_file("specs/earlier_press.hq"));
  const auto traces_of = [&](const std::string& own_model, const std::string& own_spec) {
    return hypersafe({"check", write("m.smv", own_model), write("s.hq", own_spec), "--json"}).result()["traces"];
  };
  const Json expected = traces_of(model, spec);
  for (std::size_t i = 0; i < variants_of(model).size(); ++i)
    EXPECT_EQ(traces_of(variants_of(model)[i], variants_of(spec)[i]), expected) << i;
}

}  // namespace
}  // namespace hypersafe::testing
