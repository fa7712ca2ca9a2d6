#include <fmt/core.h>

#include "check/composed_circuit.hpp"
#include "explore/bit_blaster.hpp"
#include "support/loaded.hpp"
#include "support/program.hpp"
#include "support/random_problems.hpp"

namespace hypersafe::testing {
namespace {

std::string refusal_of(const std::string& aiger) {
  try {
    return Loaded(aiger).model.name;
  } catch (const Error& error) {
    return error.render();
  }
}

TEST(Aiger, InconsistentFilesAreRefused) {
  EXPECT_THAT(refusal_of("aag 3 2 0 1 1\n2\n4\n6\n6 2"), HasSubstr("5:4: error: the file is cut short"));
  EXPECT_THAT(refusal_of("aag 1 1 0 1 0\n2\n4\n"), HasSubstr("beyond the 1 variables"));
  EXPECT_THAT(refusal_of("aag 2 1 0 1 0\n2\n4\n"), HasSubstr("the literal 4 is not defined"));
  EXPECT_THAT(refusal_of("aag 2 2 0 0 0\n2\n2\n"), HasSubstr("defined twice"));
  EXPECT_THAT(refusal_of("aag 2 0 0 0 2\n2 4 4\n4 2 2\n"), HasSubstr("depends on itself"));
  EXPECT_THAT(refusal_of("aag 2 1 1 0 0\n2\n4 2 2\n"), HasSubstr("resets to 0, to 1 or to itself"));
  EXPECT_THAT(refusal_of("aag 1 1 0 0 0\n2\ni1 name\n"), HasSubstr("there is no i1"));
  EXPECT_THAT(refusal_of("aig 9000000 0 0 0 9000000\n\x02"), HasSubstr("cut short in gate 1"));
  EXPECT_THAT(refusal_of("aig 2 1 0 0 1\n\x05\x01"), HasSubstr("not below the gate"));
}

TEST(Aiger, ResetsConstraintsAndPropertiesMeanWhatTheFormatSays) {
  const auto verdict_of = [](const std::string& aiger) { return Loaded(aiger).check().verdict; };
  EXPECT_EQ(verdict_of("aag 1 0 1 0 0 1\n2 2\n2\n"), Verdict::Holds);
  EXPECT_EQ(verdict_of("aag 1 0 1 0 0 1\n2 2 1\n2\n"), Verdict::Violated);
  EXPECT_EQ(verdict_of("aag 1 0 1 0 0 1\r\n2 2 2\r\n\r\n2\r\n"), Verdict::Violated);
  EXPECT_EQ(verdict_of("aag 2 1 1 0 0 1 1\n2\n4 2\n4\n3\n"), Verdict::Holds);
  EXPECT_EQ(verdict_of("aag 2 1 1 0 0 1 1\n2\n4 2\n4\n5\n"), Verdict::Holds);
  EXPECT_EQ(verdict_of("aag 2 1 1 0 0 0 0 1\n2\n4 2\n1\n4\n"), Verdict::Violated);
  // The latch is set for good, and fairness asks for it, so it cannot be clear again and again.
  EXPECT_EQ(verdict_of("aag 3 1 1 0 1 0 0 1 1\n2\n4 7\n1\n5\n4\n6 3 5\n"), Verdict::Holds);
}

TEST(Aiger, BitsCanBeReadAsAWord) {
  const std::string aiger = "aag 4 2 2 0 0\n2\n4\n6 2\n8 4\ni0 in[0]\ni1 in[1]\nl0 data[0]\nl1 data[1]\n";
  EXPECT_EQ(Loaded(aiger, "forall A. G (in[A] = 2 -> X (\"data[1]\"[A] & !data[0][A]))").check().verdict,
            Verdict::Holds);
  const Scratch scratch;
  const Ran ran = scratch.hypersafe(
      {"check", scratch.write("c.aag", aiger), scratch.write("s.hq", "forall A. G data[A] != 3"), "--json"});
  EXPECT_EQ(ran.result()["traces"]["A"][1]["data"], 3);
}

TEST(BitBlaster, AgreesWithThePlainEvaluator) {
  for (unsigned seed = 0; seed < seeds(400) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    Context context;
    Exprs& exprs = context.exprs;
    const std::vector<Value> constants{0, 1, -1, 2, 3, -7, 63, 64, 255, kLeastValue, kGreatestValue, 1LL << 32};
    std::vector<ExprId> terms;
    for (VarId id = 0; id < 4; ++id) {
      const ExprId then = exprs.constant(random.pick(constants));
      terms.push_back(exprs.ite(exprs.variable(Op::State, id, {0, 1}), then, exprs.constant(random.pick(constants))));
    }
    for (int i = 0; i < 3; ++i) {
      const auto op =
          static_cast<Op>(static_cast<unsigned>(Op::Equal) +
                          random.below(static_cast<unsigned>(Op::Lookup) + 1 - static_cast<unsigned>(Op::Equal)));
      const ExprId left = random.pick(terms);
      terms.push_back(exprs.make(op, left, op == Op::Lookup ? exprs.add_table({5, -2, 9, 0, 77}) : random.pick(terms)));
    }
    explore::BitBlaster blaster(exprs);
    std::vector<ExprId> bits;
    for (unsigned i = 0; i < 64; ++i) bits.push_back(blaster.bit(terms.back(), i));
    Evaluator evaluator(context);
    for (Value choice = 0; choice < 16; ++choice) {
      const Valuation valuation{choice & 1, choice >> 1 & 1, choice >> 2 & 1, choice >> 3};
      evaluator.look_at(valuation, valuation);
      std::uint64_t value = 0;
      for (unsigned i = 0; i < 64; ++i) value |= static_cast<std::uint64_t>(evaluator(bits[i]).value) << i;
      ASSERT_EQ(static_cast<Value>(value), evaluator(terms.back()).value) << "seed " << seed;
    }
  }
}

void expect_engines_agree(Loaded& loaded) {
  const auto outcome_of = [&](const char* engine) -> std::tuple<int, std::optional<std::size_t>> {
    try {
      const Decision result = loaded.check({.dead_ends = DeadEnds::Ignore, .engine = engine});
      return {static_cast<int>(result.verdict), result.witness ? result.witness->prefix : std::nullopt};
    } catch (const ReachableFault& fault) {
      return {-1, std::max<std::size_t>(fault.paths()[0].trace.size(), 1)};
    }
  };
  EXPECT_EQ(outcome_of("abc"), outcome_of("explicit"));
}

TEST(Abc, AgreesWithTheExplicitEngineOnRandomCircuits) {
  for (unsigned seed = 0; seed < seeds(80) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string circuit = random_circuit(random, 9, 6, 0);
    const std::string spec =
        "forall A. forall B. " +
        random.pick<std::string>({"same(l0, l1, l2)[A, B] & G same(i0)[A, B] -> G same(o0)[A, B]",
                                  "G (!i0[A] & !i0[B]) -> X X G (o0[A] | !l1[B])",
                                  "G same(o1)[A, B] -> G same(l2)[A, B]", "G F l0[A] -> F G (o1[A] | l1[B])",
                                  "G (o0[A] -> O l1[A] | X l2[B])"});
    SCOPED_TRACE(circuit + spec);
    Loaded loaded(circuit, spec);
    expect_engines_agree(loaded);
  }
}

TEST(Compose, TheWrittenCircuitHasTheVerdictOfItsProblem) {
  for (unsigned seed = 0; seed < seeds(200) && !HasFailure(); ++seed) {
    RandomProblems random(seed);
    const std::string model = random.model({.most_variables = 2, .constraints = false, .fairness = false});
    const std::string spec = "forall A. " + random.formula("A", 2);
    SCOPED_TRACE(model + spec);
    Loaded loaded(model, spec);
    Loaded composed(check::composed_circuit(loaded.context, loaded.problems[0]).to_aiger(seed % 2 == 0));
    EXPECT_EQ(composed.check({.engine = "explicit"}).verdict, loaded.check().verdict);
  }
}

TEST(Compose, NoNameInAModelBreaksTheCircuit) {
  const Scratch scratch;
  scratch.write(
      "m.smv",
      "MODULE main IVAR y_in : boolean; VAR x : boolean; x$next : boolean; x$initial : boolean; y : boolean;\n"
      "ASSIGN init(y) := FALSE; next(y) := x & x$next & x$initial & y_in; INVARSPEC !y");
  ASSERT_EQ(scratch.hypersafe({"compose", "m.smv", "-o", "p.aig"}).status, 0);
  EXPECT_THAT(scratch.run({"berkeley-abc", "-q", "read p.aig; bmc3 -F 5"}).output, HasSubstr("asserted in frame 1"));
}

TEST(Compose, AFaultIsBadWhateverThePremises) {
  const auto is_bad = [](const std::string& model, const std::string& spec) {
    Loaded loaded("MODULE main IVAR up : boolean; VAR x : 0..2; ASSIGN init(x) := 0; next(x) := " + model, spec);
    return Loaded(check::composed_circuit(loaded.context, loaded.problems[0]).to_aiger(true)).check().verdict ==
           Verdict::Violated;
  };
  EXPECT_TRUE(is_bad("up ? x + 1 : x;", "forall A. G !up[A] -> G x[A] = 0"));
  EXPECT_FALSE(is_bad("up ? 2 : x;", "forall A. G !up[A] -> G x[A] = 0"));
  EXPECT_TRUE(is_bad("up ? 2 : x;", "forall A. G 4 / (2 - x[A]) = 2"));
  EXPECT_FALSE(is_bad("up ? 2 : x;", "forall A. 4 / (2 - x[A]) = 2"));
}

TEST(Corpus, CircuitsGetTheirVerdictsAndLengths) {
  SKIP_WITHOUT_CORPUS();
  for (const Row& row : corpus_table("circuits/expected.tsv")) {
    // This one takes minutes; docs/performance.md has its figures.
    if (row.at("name") == "bakery_sym9") continue;
    if (row.at("model").ends_with(".v") && !find_program("slang")) continue;
    SCOPED_TRACE(row.at("name"));
    Arguments arguments{"check", corpus_file("circuits/" + row.at("model")), corpus_file("circuits/" + row.at("spec")),
                        "--json"};
    if (row.at("model").ends_with(".v")) arguments.emplace_back("--zero-init");
    const Json result = Scratch().hypersafe(arguments).result();
    EXPECT_EQ(result["verdict"], row.at("verdict"));
    if (row.at("shortest_length") != "-") {
      EXPECT_EQ(std::to_string(result["traces"]["A"].size()), row.at("shortest_length"));
    }
  }
}

TEST(Corpus, BinaryCircuitsEqualTheirAsciiTwins) {
  SKIP_WITHOUT_CORPUS();
  for (const std::string name : {"8b10b_enc", "ham_7_4_enc", "good_bakery.atom.nondet2"}) {
    const Loaded binary(read_bytes(corpus_file("circuits/" + name + ".aig")));
    const Loaded ascii(read_bytes(corpus_file("circuits/" + name + ".aag")));
    ASSERT_EQ(binary.model.names.size(), ascii.model.names.size());
    RandomProblems random(1);
    Valuation valuation(ascii.model.variables.size());
    for (int round = 0; round < 20; ++round) {
      for (Value& value : valuation) value = random.below(2);
      const auto next_of = [&](const Loaded& loaded) {
        Evaluator evaluator(loaded.context);
        evaluator.look_at(valuation, valuation);
        Valuation next;
        for (const Assignment& assignment : loaded.model.next.assignments)
          next.push_back(evaluator(assignment.choices[0].low).value);
        return next;
      };
      ASSERT_EQ(next_of(binary), next_of(ascii)) << name;
    }
  }
}

}  // namespace
}  // namespace hypersafe::testing
