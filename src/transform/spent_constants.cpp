#include <deque>
#include <map>
#include <set>

#include "base/collections.hpp"
#include "model/freedom.hpp"
#include "transform/rewritten.hpp"

namespace hypersafe::transform {
namespace {

/// The leaves that the formula may read after step 0, on any trace, moved to trace 0.
std::vector<ExprId> read_later(Exprs& exprs, const Formula& body) {
  constexpr std::array kTimeless{Connective::Not, Connective::And, Connective::Or, Connective::Implies,
                                 Connective::Iff};
  std::vector<bool> is_later(body.nodes.size());
  std::vector<ExprId> atoms;
  for (std::size_t id = body.nodes.size(); id-- > 0;) {
    const Formula::Node& node = body.nodes[id];
    for (const std::uint32_t operand : node.operands)
      is_later[operand] = is_later[operand] || is_later[id] || !contains(kTimeless, node.connective);
    if (node.connective == Connective::Atom && (is_later[id] || (exprs[node.atom].reads & Expr::kNext) != 0))
      atoms.push_back(node.atom);
  }
  return exprs.on_trace(exprs.leaves(atoms), 0);
}

/// Finds out when a model will never read a constant again. A flag is a Boolean that keeps one of its values once it
/// has it, such as `has_voted[2]`, and the constant `vote[2]` is spent if no step reads it while a flag is so set.
class SpentFinder {
 public:
  SpentFinder(Exprs& exprs, const TotalModel& total, std::span<const ExprId> later)
      : exprs_(exprs), total_(total), readers_(total.model.fairness_exprs()) {
    const Model& model = total.model;
    append(readers_, model.next.constraints);
    for (const Assignment& assignment : model.next.assignments) {
      if (is_single(assignment) && assignment.choices[0].low == model.variables[assignment.target].now) {
        constants_.insert(assignment.target);
      } else {
        append(readers_, assignment.exprs());
      }
    }
    for (const ExprId leaf : later) constants_.erase(exprs[leaf].variable());
    size_ = exprs.below(readers_).size();
    const std::set<VarId> read = read_in(readers_);
    std::erase_if(constants_, [&](VarId id) { return !read.contains(id); });
  }

  /// By constant, the states in which it is spent.
  std::map<VarId, ExprId> find() {
    std::map<VarId, ExprId> spent;
    for (const Assignment& assignment : total_.model.next.assignments) {
      const Variable& flag = total_.model.variables[assignment.target];
      if (flag.type.kind != Type::Boolean || !is_single(assignment) || assignment.choices[0].low == flag.now) continue;
      for (const ExprId value : {kTrue, kFalse}) {
        if (constants_.empty() || work_ > kMostWork) return spent;
        if (with({assignment.choices[0].low}, flag.now, value)[0] != value) continue;
        for (const VarId id : unread_in(with(readers_, flag.now, value))) {
          ExprId& condition = spent.try_emplace(id, kFalse).first->second;
          condition = exprs_.either(condition, exprs_.equal(flag.now, value));
        }
      }
    }
    return spent;
  }

 private:
  /// It counts nodes, so that the outcome does not depend on the clock.
  static constexpr std::size_t kMostWork = 1 << 21;
  static constexpr std::uint64_t kMostCases = 16;

  std::vector<ExprId> with(const std::vector<ExprId>& roots, ExprId leaf, ExprId value) {
    work_ += size_;
    return exprs_.substitute(roots, [&](ExprId id) { return id == leaf ? value : kNoExpr; });
  }

  std::set<VarId> read_in(const std::vector<ExprId>& roots) const {
    std::set<VarId> read;
    for (const ExprId leaf : exprs_.leaves(roots)) read.insert(exprs_[leaf].variable());
    return read;
  }

  /// An input that indexes an array seems to read every element, so its values are tried one by one.
  std::set<VarId> unread_in(const std::vector<ExprId>& roots) {
    std::set<VarId> unread;
    const auto add_all_but = [&](const std::set<VarId>& read) {
      std::set_difference(constants_.begin(), constants_.end(), read.begin(), read.end(),
                          std::inserter(unread, unread.end()));
    };
    const std::set<VarId> read = read_in(roots);
    add_all_but(read);
    for (const VarId id : read) {
      const Variable& input = total_.model.variables[id];
      if (!total_.is_free[id] || input.domain.last_code() >= kMostCases || work_ > kMostWork) continue;
      std::set<VarId> in_some_case;
      for (std::uint64_t code = 0; code <= input.domain.last_code(); ++code)
        in_some_case.merge(read_in(with(roots, input.now, exprs_.constant(input.domain.value(code)))));
      add_all_but(in_some_case);
    }
    return unread;
  }

  Exprs& exprs_;
  const TotalModel& total_;
  std::vector<ExprId> readers_;
  std::set<VarId> constants_;
  std::size_t size_ = 0;
  std::size_t work_ = 0;
};

/// A spent constant gets one fixed value, so that states which differ only in it are the same (dead variable
/// elimination).
class SpentConstants final : public Rewritten {
 public:
  SpentConstants(Exprs& exprs, const Task& source, const Facts& facts) : problem_(*source.problem), task_(source) {
    task_.problem = &problem_;
    const std::vector<ExprId> later = read_later(exprs, problem_.property.body);
    std::map<const Model*, std::pair<const Model*, std::vector<VarId>>> known;
    for (const Model*& model : problem_.models) {
      if (!known.contains(model))
        known[model] = reset(exprs, *model, SpentFinder(exprs, facts.total(*model), later).find());
      spent_.push_back(known[model].second);
      model = known[model].first;
    }
    if (applies()) facts_.emplace(exprs, problem_);
  }

  bool applies() const { return !models_.empty(); }
  const Task& task() const override { return task_; }
  const Facts& facts() const override { return facts_.value(); }

  std::optional<Evidence> lift(Evidence evidence) const override {
    for (Witness* const path : evidence.paths()) {
      for (std::size_t trace = 0; trace < path->traces.size(); ++trace) {
        const auto restore = [&](Valuation& values) {
          for (const VarId id : spent_[trace]) values[id] = path->traces[trace][0][id];
        };
        std::for_each(path->traces[trace].begin(), path->traces[trace].end(), restore);
        if (std::optional<Witness::FaultyStep>& faulty = path->faulty_step; faulty && faulty->trace == trace) {
          restore(faulty->now);
          restore(faulty->next);
        }
      }
    }
    return evidence;
  }

 private:
  std::pair<const Model*, std::vector<VarId>> reset(Exprs& exprs, const Model& source,
                                                    const std::map<VarId, ExprId>& spent) {
    if (spent.empty()) return {&source, {}};
    Model& model = models_.emplace_back(source);
    std::vector<VarId> ids;
    for (Assignment& assignment : model.next.assignments) {
      if (!spent.contains(assignment.target)) continue;
      Variable& variable = model.variables[ids.emplace_back(assignment.target)];
      variable.kind = Variable::Kind::State;
      assignment.choices = {
          Choice::of(exprs.ite(spent.at(assignment.target), exprs.constant(variable.domain.plainest()), variable.now))};
    }
    return {&model, ids};
  }

  std::deque<Model> models_;
  /// These are by trace.
  std::vector<std::vector<VarId>> spent_;
  Problem problem_;
  Task task_;
  std::optional<Facts> facts_;
};

}  // namespace

std::unique_ptr<Rewritten> reset_spent_constants(const Task& source, const Facts& facts, Workspace& workspace) {
  const Property& property = source.property();
  if (!workspace.settings.reductions.spent_constants || property.trajectories() != 0 || property.skips_steps())
    return nullptr;
  auto rewritten = std::make_unique<SpentConstants>(workspace.context.exprs, source, facts);
  return rewritten->applies() ? std::move(rewritten) : nullptr;
}

}  // namespace hypersafe::transform
