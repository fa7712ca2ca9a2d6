#include "symbolic/pacing.hpp"

#include "witness/cutting.hpp"

namespace hypersafe::symbolic {

Pacing::Pacing(ModelBuilder& whole, std::span<const Quantifier> quantifiers)
    : whole_(whole), exprs_(whole.exprs), quantifiers_(quantifiers), is_joint_(whole.input("$joint")) {
  for (const Quantifier& quantifier : quantifiers) waits_.push_back(whole.input(quantifier.trace + "$waits"));
}

ExprId Pacing::is_read(ModelCopy& copy, std::size_t trace, const Reading& reading) {
  const std::string& name = quantifiers_[trace].trace;
  const auto remember = [&](const std::string& own, Value start, const Domain& domain, ExprId value) {
    const VarId id = variables_.emplace_back(whole_.state(name + own, start, domain));
    whole_.connect(id, exprs_.ite(waits_[trace], whole_.now(id), value));
    return whole_.now(id);
  };
  const ExprId meets_condition = Binding().bind(exprs_, reading.condition, [&](const Expr& leaf) {
    if (leaf.trace() == Reading::kNow) return copy.leaf(leaf);
    if (leaf.trace() != Reading::kBefore) return remember("$first", 1, Domain(), kFalse);
    const Variable& variable = copy.source().variables[leaf.variable()];
    return remember("$before." + variable.name, variable.domain.plainest(), variable.domain, copy.leaf(leaf));
  });
  const VarId silent = variables_.emplace_back(whole_.state(name + "$silent", {}));
  const ExprId is_silent = whole_.now(silent);
  whole_.require(
      exprs_.either(exprs_.equal(whole_.next(silent), is_silent), exprs_.both(is_joint_, whole_.next(silent))));
  whole_.require(whole_.implies(is_silent, exprs_.negate(meets_condition)));
  return exprs_.either(is_silent, meets_condition);
}

void Pacing::connect(std::deque<ModelCopy>& copies) {
  ExprId are_all_read = kTrue;
  for (std::size_t trace = 0; trace < copies.size(); ++trace) {
    const std::optional<Reading>& at = quantifiers_[trace].at;
    const ExprId read = at ? is_read(copies[trace], trace, *at) : kTrue;
    whole_.require(exprs_.equal(waits_[trace], exprs_.both(read, exprs_.negate(is_joint_))));
    are_all_read = exprs_.both(are_all_read, read);
  }
  whole_.require(exprs_.equal(is_joint_, are_all_read));
}

std::size_t Pacing::positions_in(std::span<const Valuation> steps) const {
  const VarId joint = exprs_[is_joint_].variable();
  return static_cast<std::size_t>(
      std::count_if(steps.begin(), steps.end(), [&](const Valuation& step) { return step[joint] != 0; }));
}

Witness Pacing::witness_of(const std::deque<ModelCopy>& copies, std::span<const Valuation> run,
                           std::size_t loop) const {
  Witness witness{.loop = positions_in(run.first(loop))};
  for (std::size_t trace = 0; trace < copies.size(); ++trace) {
    FullRun own;
    for (std::size_t step = 0; step + 1 < run.size(); ++step) {
      if (step == loop) own.loop = own.steps.size();
      if (run[step][exprs_[is_joint_].variable()] != 0) own.read.push_back(own.steps.size());
      if (run[step][exprs_[waits_[trace]].variable()] == 0) own.steps.push_back(copies[trace].values_in(run[step]));
    }
    own.steps.push_back(copies[trace].values_in(run.back()));
    for (VarId id = 0; id < own.steps.back().size(); ++id) {
      if (copies[trace].source().variables[id].is_input()) own.steps.back()[id] = own.steps[own.loop][id];
    }
    const bool is_cut = quantifiers_[trace].at.has_value();
    witness.traces.push_back(is_cut ? witness::cut_of(own, witness.loop) : own.steps);
    witness.runs.push_back(is_cut ? std::optional(std::move(own)) : std::nullopt);
  }
  return witness;
}

}  // namespace hypersafe::symbolic
