#include "analysis/hazards.hpp"

#include <fmt/core.h>

#include <map>

namespace hypersafe::analysis {
namespace {

class HazardFinder {
 public:
  HazardFinder(Context& context, const Model& model, FaultAnalysis& faults)
      : context_(context), exprs_(context.exprs), model_(model), faults_(faults) {}

  std::vector<Hazard> hazards;

  void read(ExprId id, ExprId condition) {
    if (!exprs_[id].may_fault() || condition == kFalse) return;
    ExprId& known = read_if_.try_emplace(id, kFalse).first->second;
    known = exprs_.either(known, condition);
  }

  void add_relation(const Relation& relation, CaseArm::Place place) {
    for (const ExprId constraint : relation.constraints) read(constraint, kTrue);
    for (const Assignment& assignment : relation.assignments) add_assignment(assignment, place);
    follow_reads(place, true);
  }

  // Parents have greater ids, so all of a node's readers are done before it.
  void follow_reads(CaseArm::Place place, bool stops_the_model) {
    while (!read_if_.empty()) {
      const auto [id, condition] = *read_if_.begin();
      read_if_.erase(read_if_.begin());
      const Expr node = exprs_[id];
      if (node.op == Op::Fault) {
        const FaultSite& site = context_.site_of(id);
        hazards.push_back({Probe::in(place, condition, exprs_, faults_), site.span, site.message, nullptr,
                           stops_the_model, site.where});
        continue;
      }
      for (int i = 0; i < arity(node.op); ++i) {
        if (!exprs_[node.args[i]].may_fault()) continue;
        const bool is_lazy = i != 0 && (node.op == Op::Ite || node.op == Op::And || node.op == Op::Or);
        read(node.args[i],
             is_lazy ? exprs_.both(condition, faults_.is(node.args[0], i == 1 && node.op != Op::Or)) : condition);
      }
    }
  }

 private:
  void add_assignment(const Assignment& assignment, CaseArm::Place place) {
    const Variable& target = model_.variables[assignment.target];
    ExprId escapes = kFalse;
    for (const Choice& choice : assignment.choices) {
      const ExprId is_open = faults_.is(choice.guard, true);
      read(choice.guard, kTrue);
      read(choice.low, is_open);
      read(choice.high, is_open);
      const Total low = faults_.split_unproved(choice.low);
      const Total high = faults_.split_unproved(choice.high);
      const ExprId is_offered = exprs_.both(is_open, exprs_.negate(exprs_.either(low.fault, high.fault)));
      escapes = exprs_.either(escapes,
                              exprs_.both(is_offered, faults_.escapes(low.value, high.value, model_, target.domain)));
    }
    if (escapes == kFalse || target.is_inferred) return;
    hazards.push_back({Probe::in(place, escapes, exprs_, faults_), assignment.span,
                       fmt::format("the value for '{}' is outside its range {}", target.name,
                                   target.domain.describe(target.type, context_)),
                       &assignment});
  }

  Context& context_;
  Exprs& exprs_;
  const Model& model_;
  FaultAnalysis& faults_;
  std::map<ExprId, ExprId, std::greater<>> read_if_;
};

}  // namespace

std::vector<Hazard> hazards_of(Context& context, const Model& model, std::span<const ExprId> observed,
                               FaultAnalysis& faults) {
  HazardFinder finder(context, model, faults);
  finder.add_relation(model.initial, CaseArm::Place::Initial);
  for (const ExprId condition : model.fairness_exprs()) finder.read(condition, kTrue);
  finder.add_relation(model.next, CaseArm::Place::Step);
  for (const ExprId id : observed) finder.read(id, kTrue);
  finder.follow_reads(CaseArm::Place::Definition, false);
  return std::move(finder.hazards);
}

}  // namespace hypersafe::analysis
