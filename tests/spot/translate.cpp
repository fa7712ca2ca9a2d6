#include <fmt/format.h>

#include <iostream>
#include <map>
#include <sstream>

#include "base/collections.hpp"
#include "model/evaluator.hpp"
#include "spec/automaton.hpp"

// Prints the automaton of a formula in HOA, for Spot's ltlcross. The formula is in LBT's prefix notation.
namespace hypersafe::testing {
namespace {

std::uint32_t read_formula(std::istream& tokens, Exprs& exprs, Formula& formula) {
  const std::map<std::string, std::pair<Connective, int>> operators{
      {"!", {Connective::Not, 1}},          {"X", {Connective::Next, 1}},    {"F", {Connective::Eventually, 1}},
      {"G", {Connective::Always, 1}},       {"&", {Connective::And, 2}},     {"|", {Connective::Or, 2}},
      {"i", {Connective::Implies, 2}},      {"e", {Connective::Iff, 2}},     {"^", {Connective::Iff, 2}},
      {"U", {Connective::Until, 2}},        {"V", {Connective::Release, 2}}, {"W", {Connective::WeakUntil, 2}},
      {"M", {Connective::StrongRelease, 2}}};
  std::string token;
  tokens >> token;
  const auto found = operators.find(token);
  if (found == operators.end()) {
    const ExprId atom = token == "t"   ? kTrue
                        : token == "f" ? kFalse
                                       : exprs.variable(Op::State, std::stoul(token.substr(1)), {0, 1});
    return formula.add({.atom = atom});
  }
  Formula::Node node{found->second.first};
  for (int i = 0; i < found->second.second; ++i) node.operands.push_back(read_formula(tokens, exprs, formula));
  formula.add(std::move(node));
  return token == "^" ? formula.add({Connective::Not, {formula.root()}}) : formula.root();
}

void translate(const std::string& text) {
  Context context;
  Formula formula;
  std::istringstream tokens(text);
  read_formula(tokens, context.exprs, formula);
  spec::NormalForm form(context.exprs, formula);
  const Budget budget;
  spec::Automaton automaton(context.exprs, form,
                            spec::goal_of(form, spec::conjuncts_of(formula, {formula.root(), true})), budget);
  std::vector<VarId> propositions;
  for (const ExprId leaf : context.exprs.leaves(formula.atoms()))
    propositions.push_back(context.exprs[leaf].variable());

  fmt::print("HOA: v1\nStart: 0\nAP: {}", propositions.size());
  for (const VarId id : propositions) fmt::print(" \"p{}\"", id);
  fmt::print("\nAcceptance: {} t", automaton.untils());
  for (std::size_t until = 0; until < automaton.untils(); ++until) fmt::print(" & Inf({})", until);
  fmt::print("\n--BODY--\n");
  Evaluator evaluator(context);
  std::vector<spec::Automaton::State> states{spec::Automaton::kInitial};
  for (std::size_t source = 0; source < states.size(); ++source) {
    fmt::print("State: {}\n", source);
    for (std::size_t bits = 0; bits >> propositions.size() == 0; ++bits) {
      Valuation valuation(64);
      std::string label = "t";
      for (std::size_t i = 0; i < propositions.size(); ++i) {
        valuation.at(propositions[i]) = static_cast<Value>(bits >> i & 1);
        label += fmt::format(" & {}{}", (bits >> i & 1) != 0 ? "" : "!", i);
      }
      evaluator.look_at(valuation, valuation);
      std::vector<spec::Truth> letter;
      for (const ExprId atom : automaton.atoms()) letter.push_back(static_cast<spec::Truth>(evaluator(atom).value));
      for (const auto& [target, postponed] : automaton.step(states[source], letter).transitions) {
        if (!contains(states, target)) states.push_back(target);
        std::vector<std::size_t> marks;
        for (std::uint32_t until = 0; until < automaton.untils(); ++until) {
          if (!contains(postponed, until)) marks.push_back(until);
        }
        fmt::print("[{}] {} {{{}}}\n", label, std::find(states.begin(), states.end(), target) - states.begin(),
                   fmt::join(marks, " "));
      }
    }
  }
  fmt::print("--END--\n");
}

}  // namespace
}  // namespace hypersafe::testing

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: hypersafe_translate FORMULA");
  hypersafe::testing::translate(argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
