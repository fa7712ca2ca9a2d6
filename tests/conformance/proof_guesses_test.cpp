#include "support/loaded.hpp"

// Each model needs one kind of guess, without which induction fails and ABC takes over.
namespace hypersafe::testing {
namespace {

void expect_proof_by_induction(const std::string& model) {
  Loaded loaded("MODULE main IVAR go : boolean; pub : 0..15; key : 0..15;\n" + model,
                "forall A. forall B. G same(go, pub)[A, B] -> G same(out)[A, B]");
  const Decision result = loaded.check({.engine = "relational"});
  EXPECT_EQ(result.verdict, Verdict::Holds);
  EXPECT_EQ(result.method, "induction over equalities between the runs");
}

TEST(Guesses, OneCounterStaysBelowAnother) {
  expect_proof_by_induction(
      "VAR work : 0..15; pad : 0..15; out : boolean; ASSIGN init(work) := 0; init(pad) := 0; init(out) := FALSE;\n"
      "next(work) := go & pad = 0 ? min(key, pub) : max(work - 1, 0); next(pad) := go & pad = 0 ? pub : max(pad - 1, "
      "0);\n"
      "next(out) := work = 0 & pad = 0;");
}

TEST(Guesses, ARegisterIsEqualUnderOneValueOfACounter) {
  expect_proof_by_induction(
      "VAR turn : 0..7; bus : 0..15; out : 0..15; ASSIGN init(turn) := 0; init(bus) := 0; init(out) := 0;\n"
      "next(turn) := (turn + 1) mod 8; next(bus) := turn = 4 ? pub : key; next(out) := turn + pub = 5 & pub = 0 ? bus "
      ": 0;");
}

}  // namespace
}  // namespace hypersafe::testing
