#include "playground/meaning/instances.hpp"

#include <numeric>

namespace hypersafe::playground {
namespace {

/// Builds a formula over a fixed number of traces, from copies of other formulas' bodies.
class Instances {
 public:
  Instances(Exprs& exprs, const Problem& like, std::size_t traces) : exprs_(exprs) {
    problem_.property.span = like.property.span;
    for (std::size_t trace = 0; trace < traces; ++trace) {
      problem_.property.quantifiers.push_back({false, std::to_string(trace + 1), like.property.quantifiers[0].at});
      problem_.models.push_back(like.models[0]);
    }
  }

  std::uint32_t join(Connective connective, std::vector<std::uint32_t> operands) {
    if (operands.size() == 1 && connective != Connective::Not) return operands[0];
    return problem_.property.body.add({connective, std::move(operands), kNoExpr, {}, problem_.property.span});
  }

  /// The first quantifiers take the `chosen` traces, and each of the others ranges over all traces.
  std::uint32_t expand(const Property& property, std::vector<unsigned> chosen) {
    if (chosen.size() == property.quantifiers.size()) return copy(property.body, chosen);
    const bool is_universal = property.quantifiers[chosen.size()].universal;
    std::vector<std::uint32_t> operands;
    for (chosen.push_back(0); chosen.back() < problem_.models.size(); ++chosen.back())
      operands.push_back(expand(property, chosen));
    return join(is_universal ? Connective::And : Connective::Or, std::move(operands));
  }

  /// The node that was added last is the whole.
  Problem finish() { return std::move(problem_); }

 private:
  std::uint32_t copy(const Formula& body, std::span<const unsigned> traces) {
    const auto offset = static_cast<std::uint32_t>(problem_.property.body.nodes.size());
    const auto moved = [&](ExprId id) {
      const Expr leaf = exprs_[id];
      return leaf.op == Op::State ? exprs_.variable(leaf.op, leaf.variable(), leaf.range, traces[leaf.trace()])
                                  : kNoExpr;
    };
    for (Formula::Node node : body.nodes) {
      for (std::uint32_t& operand : node.operands) operand += offset;
      for (Mention& mention : node.mentions) mention.trace = traces[mention.trace];
      if (node.connective == Connective::Atom) node.atom = exprs_.substitute({&node.atom, 1}, moved)[0];
      problem_.property.body.add(std::move(node));
    }
    return problem_.property.body.root();
  }

  Exprs& exprs_;
  Problem problem_;
};

std::vector<unsigned> traces_from(std::size_t first, std::size_t count) {
  std::vector<unsigned> traces(count);
  std::iota(traces.begin(), traces.end(), static_cast<unsigned>(first));
  return traces;
}

}  // namespace

bool are_read_alike(const Property& one, const Property& other) {
  const auto condition_of = [](const Quantifier& own) { return own.at ? own.at->condition : kTrue; };
  const auto is_alike = [&](const Quantifier& own) { return condition_of(own) == condition_of(one.quantifiers[0]); };
  return std::all_of(one.quantifiers.begin(), one.quantifiers.end(), is_alike) &&
         std::all_of(other.quantifiers.begin(), other.quantifiers.end(), is_alike);
}

// The leading `exists` of the one and the leading `forall` of the other each need a run of their own. If no later
// quantifier asks for a run, then those runs alone are a separating set whenever there is any.
Separation separation_of(Exprs& exprs, const Problem& holding, const Problem& failing) {
  Separation separation;
  const auto own_runs = [&](const Property& property, bool asking_kind) {
    const std::size_t leading = property.quantifiers[0].universal == asking_kind ? property.outer_block() : 0;
    for (const Quantifier& later : std::span(property.quantifiers).subspan(leading))
      separation.is_complete &= later.universal != asking_kind;
    return leading;
  };
  const std::size_t examples = own_runs(holding.property, false);
  const std::size_t counterexamples = own_runs(failing.property, true);
  Instances instances(exprs, holding,
                      std::max<std::size_t>(examples + counterexamples, 1) + (separation.is_complete ? 0 : 1));
  const std::uint32_t met = instances.expand(holding.property, traces_from(0, examples));
  const std::uint32_t missed =
      instances.join(Connective::Not, {instances.expand(failing.property, traces_from(examples, counterexamples))});
  instances.join(Connective::And, {met, missed});
  separation.problem = instances.finish();
  return separation;
}

Problem difference_of_bodies(Exprs& exprs, const Problem& one, const Problem& other) {
  const std::vector<unsigned> traces = traces_from(0, one.models.size());
  Instances instances(exprs, one, traces.size());
  const std::uint32_t agree = instances.join(
      Connective::Iff, {instances.expand(one.property, traces), instances.expand(other.property, traces)});
  instances.join(Connective::Not, {agree});
  return instances.finish();
}

}  // namespace hypersafe::playground
