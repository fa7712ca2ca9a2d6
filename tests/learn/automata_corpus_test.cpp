#include "learn/automata.hpp"

namespace hypersafe::testing {
namespace {

std::string corpus_automaton(const std::string& name) { return corpus_file("automata/" + name); }

TEST(AutomataCorpus, EveryFileLoadsWithItsSizes) {
  SKIP_WITHOUT_CORPUS();
  const std::map<std::string, std::string> kinds{
      {"dfa", "DFA"}, {"moore", "Moore machine"}, {"mealy", "Mealy machine"}};
  for (const Row& row : corpus_table("automata/models.tsv")) {
    SCOPED_TRACE(row.at("file"));
    const std::string file = corpus_automaton(row.at("file"));
    const automata::Automaton automaton = automaton_from(read_bytes(file));
    EXPECT_EQ(automaton.kind_name(), kinds.at(row.at("kind")));
    EXPECT_EQ(std::to_string(automaton.inputs.size()), row.at("inputs"));
    EXPECT_EQ(std::to_string(automaton.outputs.size()), row.at("outputs"));
    EXPECT_EQ(automaton.states[automaton.initial], row.at("initial_state"));
    EXPECT_EQ(Scratch().hypersafe({"states", file, "--json"}).json()["states"].dump(), row.at("states"));
  }
}

TEST(AutomataCorpus, EveryPairGetsItsVerdictAndLength) {
  SKIP_WITHOUT_CORPUS();
  for (const Row& row : corpus_table("automata/pairs.tsv")) {
    SCOPED_TRACE(row.at("left") + " " + row.at("right"));
    const Ran ran =
        Scratch().hypersafe({"diff", corpus_automaton(row.at("left")), corpus_automaton(row.at("right")), "--json"});
    const bool is_equivalent = row.at("equivalent") == "yes";
    EXPECT_EQ(ran.status, is_equivalent ? 0 : 1);
    EXPECT_EQ(ran.json()["equivalent"], is_equivalent);
    EXPECT_EQ(is_equivalent ? "-" : std::to_string(ran.json()["word"].size()), row.at("shortest_length"));
  }
}

/// Learns each model, expects it minimal and equivalent, and gives the membership queries of the Mealy machines.
std::size_t learn_corpus(const std::string& oracle) {
  const Scratch scratch;
  std::size_t queries = 0;
  for (const Row& row : corpus_table("automata/models.tsv")) {
    SCOPED_TRACE(row.at("file"));
    const std::string file = corpus_automaton(row.at("file"));
    const Json learned =
        scratch.hypersafe({"learn", "--from", file, "--oracle", oracle, "-o", "m.dot", "--json"}).json();
    EXPECT_EQ(learned["states"].dump(), row.at("minimal_states"));
    EXPECT_EQ(scratch.hypersafe({"diff", file, "m.dot"}).status, 0);
    if (row.at("kind") == "mealy") queries += learned["membership_queries"].get<std::size_t>();
  }
  return queries;
}

TEST(AutomataCorpus, ThePerfectOracleNeedsNoMoreQueriesThanTheYardstick) {
  SKIP_WITHOUT_CORPUS();
  std::size_t yardstick = 0;
  for (const Row& row : corpus_table("automata/learning.tsv")) {
    const bool is_mealy = !row.at("file").starts_with("dfa_") && !row.at("file").starts_with("moore_");
    if (is_mealy && row.at("algorithm") == "lsharp_sepseq") yardstick += std::stoul(row.at("membership_queries"));
  }
  EXPECT_LE(learn_corpus("perfect"), yardstick);
}

TEST(AutomataCorpus, TheDefaultOracleLearnsEveryModel) {
  SKIP_WITHOUT_CORPUS();
  EXPECT_GT(learn_corpus("mixed"), 0U);
}

}  // namespace
}  // namespace hypersafe::testing
