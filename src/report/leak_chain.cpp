#include "report/leak_chain.hpp"

#include <fmt/format.h>

#include <set>

#include "base/collections.hpp"
#include "report/leak_path.hpp"

namespace hypersafe::report {
namespace {

constexpr std::size_t kMostBitRanges = 3;

/// Walks back from the observation, each time to an operand that differs and that the value depends on.
class ChainFinder {
 public:
  ChainFinder(const Context& context, const Model& model, const Witness& witness)
      : exprs_(context.exprs), model_(model), runs_(context, witness), assignments_(model.variables.size()) {
    for (const Assignment& assignment : model.next.assignments) assignments_[assignment.target] = &assignment;
    for (const Secret& secret : model.secrets) secrets_.insert(secret.variables.begin(), secret.variables.end());
  }

  std::vector<LeakLink> find(const Blame& blame) {
    runs_.look_at(blame.position);
    for (const Mention& mention : blame.mentions) {
      if (mention.expr == kNoExpr) continue;
      for (const std::string& leaf : model_.leaves_of(model_.whole_signal(mention.name))) {
        const auto named = model_.names.find(leaf);
        const ExprId bit = named == model_.names.end() ? kNoExpr : first_differing(values_of(named->second));
        if (bit != kNoExpr) return chain_from(leaf, bit, blame.position);
      }
    }
    return {};
  }

 private:
  static std::vector<ExprId> values_of(const Named& named) {
    return !named.bits.empty()   ? named.bits
           : named.term.is_set() ? std::vector<ExprId>()
                                 : std::vector{named.term.value};
  }

  ExprId first_differing(std::span<const ExprId> candidates) {
    const auto found = std::find_if(candidates.begin(), candidates.end(), [&](ExprId id) { return runs_.differ(id); });
    return found == candidates.end() ? kNoExpr : *found;
  }

  /// Gives the nodes on the way with their steps, the observed one first.
  std::vector<std::pair<std::size_t, ExprId>> walk_back(ExprId id, std::size_t step) {
    std::vector<std::pair<std::size_t, ExprId>> way;
    while (id != kNoExpr) {
      way.emplace_back(step, id);
      const Expr node = exprs_[id];
      if (!is_variable(node.op)) {
        const bool takes_branch = node.op == Op::Ite && !runs_.differ(node.args[0]);
        id = takes_branch ? node.args[runs_.first(node.args[0]).is(true) ? 1 : 2] : first_differing(node.operands());
        continue;
      }
      const Assignment* const assignment = assignments_[node.variable()];
      if (assignment == nullptr || secrets_.contains(node.variable()) || (node.op != Op::Next && step == 0)) break;
      if (node.op != Op::Next) runs_.look_at(--step);
      id = first_differing(assignment->exprs());
    }
    return way;
  }

  /// A value that passes through ports has many names. The shortest is taken, which is mostly the outermost.
  std::map<ExprId, std::string> wires_on(std::span<const std::pair<std::size_t, ExprId>> way) const {
    std::map<ExprId, std::string> wires;
    for (const auto& [step, id] : way) wires[id];
    for (const auto& [name, named] : model_.names) {
      if (named.span.file == nullptr) continue;
      for (const ExprId value : values_of(named)) {
        const auto wire = wires.find(value);
        if (wire == wires.end()) continue;
        std::string& best = wire->second;
        if (best.empty() || std::pair(name.size(), name) < std::pair(best.size(), best)) best = name;
      }
    }
    return wires;
  }

  std::string bits_that_differ(const Named& named) {
    const std::size_t width = named.bits.size();
    if (width < 2 || named.indices.width() + 1 != width) return "";
    const auto index_of = [&](std::size_t bit) {
      return named.is_ascending ? named.indices.high - static_cast<Value>(bit)
                                : named.indices.low + static_cast<Value>(bit);
    };
    std::vector<std::pair<std::size_t, std::size_t>> ranges;
    for (std::size_t bit = width; bit-- > 0;) {
      if (!runs_.differ(named.bits[bit])) continue;
      if (ranges.empty() || ranges.back().second != bit + 1) ranges.emplace_back(bit, bit);
      ranges.back().second = bit;
    }
    if (ranges.size() > kMostBitRanges) ranges = {{ranges.front().first, ranges.back().second}};
    std::string text;
    for (const auto& [high, low] : ranges) {
      text += text.empty() ? '[' : ',';
      text += high == low ? std::to_string(index_of(high)) : fmt::format("{}:{}", index_of(high), index_of(low));
    }
    return text.empty() ? text : text + ']';
  }

  /// Of an array, it is the element that holds the variable.
  std::string word_of(VarId id) const {
    const Variable& variable = model_.variables[id];
    const std::string& own = variable.stands_for.empty() ? variable.name : variable.stands_for;
    const std::string whole = model_.signal_of(id);
    return own.size() > whole.size() && model_.is_design ? own.substr(0, own.rfind('[')) : whole;
  }

  /// The assignment to a variable that ran last in the step before, in either run.
  Span assignment_to(const std::string& signal, VarId id, std::size_t step) {
    Span span = assignments_[id] != nullptr && assignments_[id]->span.file != nullptr ? assignments_[id]->span
                                                                                      : model_.variables[id].span;
    if (step == 0) return span;
    runs_.look_at(step - 1);
    for (const CaseArm& statement : model_.statements) {
      if (statement.place == CaseArm::Place::Step && statement.owner == signal &&
          (runs_.first(statement.taken).is(true) || runs_.differ(statement.taken)))
        span = statement.span;
    }
    return span;
  }

  LeakLink link_of(const std::string& signal, ExprId id, std::size_t step) {
    runs_.look_at(step);
    const auto named = model_.names.find(signal);
    LeakLink link{step, signal};
    if (named != model_.names.end()) link = {step, signal, bits_that_differ(named->second), named->second.span};
    const Expr node = exprs_[id];
    if (is_variable(node.op) && word_of(node.variable()) == signal &&
        (link.span.file == nullptr || node.op != Op::Input))
      link.span = assignment_to(model_.signal_of(node.variable()), node.variable(), step);
    return link;
  }

  std::vector<LeakLink> chain_from(const std::string& observed, ExprId bit, std::size_t last_step) {
    const std::vector<std::pair<std::size_t, ExprId>> way = walk_back(bit, last_step);
    const std::map<ExprId, std::string> wires = wires_on(way);
    std::vector<std::tuple<std::string, ExprId, std::size_t>> stops;
    // A signal that comes round again, as the state of a cipher does, stands once, at its first step.
    const auto add = [&](const std::string& signal, ExprId id, std::size_t step) {
      if (signal.empty() || signal.starts_with('$')) return;
      const auto is_it = [&](const auto& stop) {
        return model_.outermost_vector(std::get<0>(stop)) == model_.outermost_vector(signal);
      };
      const auto earlier = std::find_if(stops.begin(), stops.end(), is_it);
      earlier == stops.end() ? void(stops.emplace_back(signal, id, step)) : void(stops.erase(earlier + 1, stops.end()));
    };
    for (auto own = way.rbegin(); own != way.rend(); ++own) {
      const auto [step, id] = *own;
      if (is_variable(exprs_[id].op)) add(word_of(exprs_[id].variable()), id, step);
      if (!is_variable(exprs_[id].op) && id != bit) add(wires.at(id), id, step);
    }
    if (stops.empty() || std::get<0>(stops.back()) != observed || std::get<2>(stops.back()) != last_step)
      stops.emplace_back(observed, bit, last_step);
    std::vector<LeakLink> chain;
    chain.reserve(stops.size());
    for (const auto& [signal, id, step] : stops) chain.push_back(link_of(signal, id, step));
    return chain;
  }

  const Exprs& exprs_;
  const Model& model_;
  TwoRuns runs_;
  std::vector<const Assignment*> assignments_;
  std::set<VarId> secrets_;
};

}  // namespace

std::vector<LeakLink> leak_chain(const Context& context, const Checked& checked) {
  if (!shows_leak(checked)) return {};
  return ChainFinder(context, *checked.problem->models[0], checked.result.witness.value())
      .find(checked.result.blame.value());
}

}  // namespace hypersafe::report
