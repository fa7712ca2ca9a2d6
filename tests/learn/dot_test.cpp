#include "learn/automata.hpp"
#include "learn/compare.hpp"

namespace hypersafe::testing {
namespace {

using automata::Automaton;
using automata::Kind;

Arguments answer_to(const Automaton& automaton, const Arguments& inputs) {
  automata::Word word;
  for (const std::string& input : inputs) word.push_back(automaton.inputs.find(input).value());
  return automaton.outputs.spell(automaton.answer(word));
}

std::string refusal_of(const std::string& text) {
  try {
    automaton_from(text);
    return "accepted";
  } catch (const Error& error) {
    return error.render();
  }
}

TEST(Dot, SplitsAMealyLabelAtItsFirstSlash) {
  const Automaton machine = automaton_from(R"dot(digraph { 1 -> 1 [label="go(a,b)|c / x/y"]
    7 -> 1 [label="go(a,b)|c/z"] __start0 -> 7 [label="stray/label"] })dot");
  EXPECT_EQ(machine.size(), 2U);
  EXPECT_EQ(answer_to(machine, {"go(a,b)|c", "go(a,b)|c"}), (Arguments{"z", "x/y"}));
}

TEST(Dot, ReadsHtmlLabelsWithSeveralInputs) {
  const Automaton machine =
      automaton_from("digraph { s [color=red] s -> s [label=<a | b &amp; c<BR/>x / &lt;y&gt;>] }");
  EXPECT_EQ(answer_to(machine, {"a", "b & c"}), (Arguments{"x / <y>", "x / <y>"}));
}

TEST(Dot, ReadsMooreMachinesEvenWithADoubleCircle) {
  const Automaton machine = automaton_from(R"(digraph { A [label="{ A | idle }"] B [label="B|on", shape=doublecircle]
    __start0 -> A; A -> B -> A [label=press] })");
  EXPECT_EQ(machine.kind, Kind::Moore);
  EXPECT_EQ(answer_to(machine, {}), Arguments{"idle"});
  EXPECT_EQ(answer_to(machine, {"press"}), Arguments{"on"});
}

TEST(Dot, AMissingEdgeRejectsOrIsUndefined) {
  const Automaton dfa = automaton_from(R"(digraph { i [shape=point] node [shape=doublecircle] i -> p
    p -> q [label="/"] q -> q [label="a/b"] q -> q [label=0] })");
  EXPECT_EQ(answer_to(dfa, {"/", "a/b", "0"}), Arguments{"accept"});
  EXPECT_EQ(answer_to(dfa, {"0", "/"}), Arguments{"reject"});
  const Scratch scratch;
  const Ran ran = scratch.hypersafe(
      {"states", scratch.write("m.dot", R"(digraph { __start0 -> p; p -> q [label="a/x"] })"), "--json"});
  EXPECT_THAT(ran.errors, HasSubstr("warning: 'q' has no edge for 'a'"));
  EXPECT_EQ(ran.json()["states"], 3);
}

TEST(Dot, ReadsFilesAsEditorsSaveThem) {
  const Automaton machine = automaton_from(
      "\xEF\xBB\xBF// 状態\r\n/* 図 */ digraph {\r\n\t開始 [color=red] // 最初\r\t開始 -> 開始 "
      "[label=\"入/\\\r\n出\"]\r\n}");
  EXPECT_EQ(answer_to(machine, {"入"}), Arguments{"出"});
  const Automaton pasted = automaton_from("digraph { p [color=red]\n\u3000p\u00A0-> p [label=\"a\u3000b/x\"] }");
  EXPECT_EQ(pasted.size(), 1U);
  EXPECT_EQ(answer_to(pasted, {"a\u3000b"}), Arguments{"x"});
}

TEST(Dot, PointsAtWhatIsWrong) {
  const std::string start = "digraph {\n__start0 -> p\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {start + "p -> ] q\n}", "test.dot:3:6: error: this is not valid DOT: ']'"},
      {start + "p -> p [label=a] p - q\n}", "3:20: error: this is not valid DOT: '-'"},
      {start + "p -> p [label=\"a]\n}", "a quoted string is not closed"},
      {start + "p -> p [label=<a]\n}", "an HTML string is not closed"},
      {start + "p -> p [label=a] /* }", "a comment is not closed"},
      {start + "p -> p [label=a]\n", "the file ends too early"},
      {start + "p -> p [label=1a]\n}", "3:15: error: a name that starts with a digit"},
      {start + "p -> p [label=a]\n}\ndigraph { a -> b }", "4:1: error: a second graph"},
      {start + "p -> p [label=a]\n} ]", "4:3: error: this is not valid DOT"},
      {start + "p -> p [label=a]\np -> p\n}", "4:1: error: this edge has no input"},
      {start + "p -> p [label=a]\n p -> q [label=a]\n}", "4:2: error: 'p' has another edge for 'a'"},
      {start + "p -> p [label=\"a/x\"]\np -> p [label=\"a/y\"]\n}", "4:1: error: 'p' has another edge"},
      {start + "p -> p [label=\"a/x\"]\np -> p [label=b]\n}", "4:1: error: this edge has no '/ output'"},
      {start + "p [label=\"p|x\"]\np -> q [label=b]\n}", "4:6: error: this state has no '| output'"},
      {start + "__start0 -> q\np -> q [label=a]}", "both 'p' and 'q' are marked as initial"},
      {start + "}", "no transition"},
      {start + std::string(100'000, '{'), "the nesting is too deep"},
      {"digraph { p -> p [label=a] }", "1:1: error: no state is initial"},
      {"graph { p -- p }", "undirected"},
      {"", "holds no graph"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(refusal_of(text), HasSubstr(message));
    EXPECT_EQ(refusal_of(start + "p -> p [label=a] }"), "accepted") << "after " << message;
  }
}

TEST(Dot, WhatIsWrittenReadsBackWhateverItsSymbols) {
  const Arguments odd{"a/b", " ", "\"];x->y[", "\\", "\\n", "&amp;", "<b>", "|", "{}", "line\nbreak", "/"};
  learn::Dice dice(1);
  for (const Kind kind : {Kind::Dfa, Kind::Moore, Kind::Mealy}) {
    for (std::size_t first = 0; first < odd.size(); ++first) {
      Automaton automaton = random_automaton(kind, false, 4, dice);
      automaton.inputs = {automata::Names({odd[first], odd[(first + 1) % odd.size()], "plain"})};
      if (kind != Kind::Dfa) automaton.outputs = automata::Names({odd[first], ""});
      const std::string text = automata::to_dot(automaton, "two\nlines");
      const Automaton copy = automaton_from(text);
      ASSERT_EQ(copy.kind, kind) << text;
      ASSERT_EQ(copy.inputs.all(), automaton.inputs.all()) << text;
      EXPECT_EQ(first_difference(automaton, copy, 4), std::nullopt) << text;
    }
  }
}

TEST(Dot, PushdownAutomataReadBack) {
  learn::Dice dice(2);
  for (int round = 0; round < 30; ++round) {
    const Automaton automaton = random_automaton(Kind::Dfa, true, 1 + dice.below(3), dice);
    const Automaton copy = learn::over(automaton_from(automata::to_dot(automaton, "")), automaton.inputs);
    EXPECT_EQ(first_difference(automaton, copy, 6), std::nullopt);
  }
}

TEST(Dot, MermaidKeepsSymbolsAsText) {
  const std::string text = automata::to_mermaid(
      automaton_from(R"(digraph { p [color=red, shape=doublecircle] p -> p [label="\"|<b>"] })"), "note");
  EXPECT_THAT(text, HasSubstr("s0(((\"s0\")))"));
  EXPECT_THAT(text, HasSubstr("s0 -->|\"#34;#124;#60;b#62;\"| s0"));
}

TEST(Dot, SpecsSeeInputOutputAndAccepting) {
  const Scratch scratch;
  const auto verdict = [&](const std::string& model, const std::string& body) {
    const Ran ran = scratch.hypersafe({"check", model, scratch.write("s.hq", "forall A. forall B. " + body), "--json"});
    return ran.status == 2 ? Json(ran.errors) : ran.result()["verdict"];
  };
  const std::string dfa = scratch.write("parity", R"(digraph { e [shape=doublecircle] __start0 -> e
    e -> o -> e [label=1] e -> e [label=x] o -> o [label=x] })");
  EXPECT_EQ(verdict(dfa, "G (input[A] = 1 -> (accepting[A] <-> X !accepting[A]))"), "holds");
  EXPECT_EQ(verdict(dfa, "G (input[A] = x) -> G (accepting[A] & output[A])"), "holds");
  EXPECT_EQ(verdict(dfa, "G (accepting[A] = accepting[B])"), "violated");
  const std::string mealy = scratch.write("m.dot", R"dot(digraph { __start0 -> 5
    5 -> 900000 [label="SYN(V) / Alert Fatal"] 900000 -> 5 [label="SYN(V)/9000"] })dot");
  EXPECT_EQ(verdict(mealy, R"dot(output[A] = "Alert Fatal" & X (output[A] = 9000 & input[A] = "SYN(V)"))dot"), "holds");
  EXPECT_EQ(verdict(mealy, R"(G (output[A] != "9000"))"), "violated");
}

}  // namespace
}  // namespace hypersafe::testing
