#include <gmock/gmock.h>

#include <future>

#include "hypersafe/hypersafe.hpp"

// These tests use only the installed headers.
namespace hypersafe::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

File password_check() {
  return {"password.smv",
          "MODULE main FROZENVAR key : 0..3; VAR guess : 0..3; out : boolean; busy : boolean;\n"
          "ASSIGN init(out) := FALSE; next(out) := guess = key; init(busy) := FALSE; next(busy) := guess > 1;\n"
          "INVARSPEC NAME quiet := !out INVARSPEC NAME small := guess < 4"};
}

File endless_counter() {
  return {"counter.smv",
          "MODULE main FROZENVAR key : boolean; VAR n : unsigned word[60]; ASSIGN init(n) := 0ud60_0;\n"
          "next(n) := n + 0ud60_1; DEFINE out := key & n = 0ud60_999999999999999;"};
}

TEST(Library, AResultOutlivesItsDesignAndItsQuestion) {
  const Result result = load({password_check()}).check(LeakQuestion{.secrets = {"key"}, .observed = {"out"}});
  EXPECT_EQ(result.verdict, Verdict::Violated);
  ASSERT_EQ(result.traces.size(), 2U);
  EXPECT_EQ(result.traces[1].name, "B");
  ASSERT_EQ(result.traces[0].steps.size(), 2U);
  EXPECT_NE(result.traces[0].steps[1].at("out"), result.traces[1].steps[1].at("out"));
  EXPECT_THAT(result.roles.value().public_inputs, ElementsAre("guess"));
  EXPECT_THAT(result.to_text(), HasSubstr("Shortest counterexample, 2 steps"));
  EXPECT_THAT(result.to_json(), HasSubstr(R"("verdict":"violated")"));
  EXPECT_THAT(result.to_html(), HasSubstr("noninterference"));
  EXPECT_THAT(result.to_vcd(), HasSubstr("$enddefinitions"));
  EXPECT_THAT(result.to_itf(), HasSubstr("#meta"));
}

TEST(Library, OneDesignAnswersSeveralThreadsAtOnce) {
  const Design design = load({password_check()});
  const auto ask = [&](const char* observed) {
    return std::async(std::launch::async, [&design, observed] {
      return design.check(LeakQuestion{.secrets = {"key"}, .observed = {observed}}).verdict;
    });
  };
  auto leaking = ask("out");
  auto safe = ask("busy");
  const std::vector<Result> own = design.check(SpecQuestion());
  ASSERT_EQ(own.size(), 2U);
  EXPECT_EQ(own[0].verdict, Verdict::Violated);
  EXPECT_EQ(own[1].name, "small");
  EXPECT_THROW(own[1].to_vcd(), Error);
  EXPECT_EQ(design.check(SpecQuestion{File("s.hq", "exists A. F out[A]")}).at(0).verdict, Verdict::Holds);
  EXPECT_EQ(leaking.get(), Verdict::Violated);
  EXPECT_EQ(safe.get(), Verdict::Holds);
}

TEST(Library, ACheckEndsWithItsTokenOrItsTime) {
  const Design design = load({endless_counter()});
  const LeakQuestion question{.secrets = {"key"}, .observed = {"out"}};
  EXPECT_EQ(design.check(question, {.timeout = 50ms}).reason, Reason::Timeout);
  std::stop_source source;
  const CheckOptions stopping{.progress = [&](const Progress& /*progress*/) { source.request_stop(); }};
  EXPECT_EQ(design.check(question, stopping, source.get_token()).reason, Reason::Interrupted);
  const Result unstarted = design.check(question, {}, source.get_token());
  EXPECT_EQ(unstarted.verdict, Verdict::Unknown);
  EXPECT_THAT(unstarted.to_text(), HasSubstr("interrupted"));
}

TEST(Library, BadInputAndFaultsAreErrorsThatOwnTheirText) {
  const auto error_of = [](const File& file, const LeakQuestion& question) {
    try {
      load({file}).check(question);
    } catch (const Error& error) {
      return error.render();
    }
    return std::string();
  };
  EXPECT_THAT(error_of("missing.smv", {}), HasSubstr("cannot read"));
  EXPECT_THAT(error_of(password_check(), {.secrets = {"key"}}), HasSubstr("has no outputs"));
  EXPECT_THAT(error_of(password_check(), {{"key"}, {"oot"}}), HasSubstr("did you mean 'out'"));
  const File faulty("f.smv",
                    "MODULE main FROZENVAR key : boolean; VAR x : 0..2; ASSIGN init(x) := 0; next(x) := x + 1;");
  EXPECT_THAT(error_of(faulty, {{"key"}, {"x"}}),
              ::testing::AllOf(HasSubstr("f.smv:1:"), HasSubstr("how it is reached")));
}

}  // namespace
}  // namespace hypersafe::testing
