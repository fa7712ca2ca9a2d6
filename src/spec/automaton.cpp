#include "spec/automaton.hpp"

#include "base/collections.hpp"
#include "base/deep_stack.hpp"

namespace hypersafe::spec {
namespace {

using Kind = NormalForm::Kind;
using Item = std::uint32_t;

// An item is a burden: of two sets of items, the subset accepts at least what the other does.
enum class Burden : Item {
  Owed,       ///< the formula must hold at the next position
  Unclaimed,  ///< the formula was not shown to hold at this position, so the past cannot rely on it
  Postponed,  ///< the Until was not fulfilled now; on transitions only
  First,      ///< there is no past
};
enum class Side : Item { Rest, Premise };

constexpr Item item(NnfId id, Burden burden, Side side) {
  return id << 3 | static_cast<Item>(burden) << 1 | static_cast<Item>(side);
}
constexpr NnfId formula_of(Item packed) { return packed >> 3; }
constexpr Burden burden_of(Item packed) { return static_cast<Burden>(packed >> 1 & 3); }
constexpr Side side_of(Item packed) { return static_cast<Side>(packed & 1); }
constexpr Item kFirst = item(0, Burden::First, Side::Rest);

constexpr bool is_owed(Item packed) { return burden_of(packed) == Burden::Owed; }
constexpr bool is_owed_by_rest(Item packed) { return is_owed(packed) && side_of(packed) == Side::Rest; }

using Clause = std::vector<Item>;     // sorted; all of them
using Options = std::vector<Clause>;  // any of them

constexpr std::size_t kMostOptionsCompared = 2000;

void drop_dominated(Options& options, const Budget& budget) {
  if (options.size() < 2) return;
  sort_unique(options);
  std::stable_sort(options.begin(), options.end(),
                   [](const Clause& a, const Clause& b) { return a.size() < b.size(); });
  Options kept;
  for (Clause& clause : options) {
    if ((&clause - options.data()) % 256 == 255) budget.check();
    const auto compared = kept.begin() + static_cast<std::ptrdiff_t>(std::min(kept.size(), kMostOptionsCompared));
    const auto dominates = [&](const Clause& other) {
      return std::includes(clause.begin(), clause.end(), other.begin(), other.end());
    };
    if (std::none_of(kept.begin(), compared, dominates)) kept.push_back(std::move(clause));
  }
  options = std::move(kept);
}

}  // namespace

/// The ways to satisfy formulas at one position, given its letter and the memory of the position before.
class Automaton::Expansion {
 public:
  Expansion(Automaton& automaton, std::span<const Item> state, Letter letter, bool unknown_is)
      : automaton_(automaton), state_(to_vector(state)), letter_(letter), unknown_is_(unknown_is) {}

  Options successors() {
    const bool is_open = std::any_of(state_.begin(), state_.end(), is_owed_by_rest);
    Options options = is_open ? now(automaton_.assumed_, Side::Premise) : always();
    for (const Item owed : state_) {
      if (burden_of(owed) == Burden::Owed) options = both(options, now(formula_of(owed), side_of(owed)));
    }
    Options remembering;
    for (const Clause& clause : options) append(remembering, with_memory(clause));
    drop_dominated(remembering, automaton_.budget_);
    return remembering;
  }

 private:
  static Options always() { return Options(1); }
  static Options known(bool truth) { return Options(truth ? 1 : 0); }

  Options either(Options a, const Options& b) const {
    append(a, b);
    drop_dominated(a, automaton_.budget_);
    return a;
  }

  Options both(const Options& a, const Options& b) const {
    Options all;
    for (const Clause& left : a) {
      automaton_.budget_.check();
      for (const Clause& right : b) {
        std::set_union(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(all.emplace_back()));
      }
    }
    drop_dominated(all, automaton_.budget_);
    return all;
  }

  /// The past may rely on a formula only if it is claimed, and a claim must be made good like any other demand.
  Options with_memory(const Clause& clause) {
    std::vector<Item> claims;
    for (const Item owed : clause) {
      if (burden_of(owed) != Burden::Owed) continue;
      for (const NnfId id : automaton_.remembered_below(formula_of(owed))) {
        claims.push_back(item(id, Burden::Unclaimed, side_of(owed)));
      }
    }
    sort_unique(claims);
    Options options = always();
    Clause certain = clause;
    for (const Item unclaimed : claims) {
      const Options ways = either({{unclaimed}}, now(formula_of(unclaimed), side_of(unclaimed)));
      if (ways.size() == 1) append(certain, ways[0]);
      if (ways.size() != 1) options = both(options, ways);
    }
    sort_unique(certain);
    return both(options, {certain});
  }

  Options before(NnfId id, Side side, bool at_first) const {
    const auto has = [&](Item wanted) { return std::binary_search(state_.begin(), state_.end(), wanted); };
    return known(has(kFirst) ? at_first : !has(item(id, Burden::Unclaimed, side)));
  }

  const Options& now(NnfId id, Side side) {
    const Item key = item(id, Burden::Owed, side);
    if (const auto found = memo_.find(key); found != memo_.end()) return found->second;
    Options options = with_enough_stack([&] { return unfold(id, side); });
    return memo_[key] = std::move(options);
  }

  Options unfold(NnfId id, Side side) {
    const NormalForm::Node& node = automaton_.form_[id];
    const auto operand = [&](std::size_t i) -> const Options& { return now(node.operands[i], side); };
    const Item again = item(id, Burden::Owed, side);
    switch (node.kind) {
      case Kind::Literal: {
        if (id <= NormalForm::kTrueFormula) return known(id == NormalForm::kTrueFormula);
        const auto [atom, positive] = automaton_.literals_.at(id);
        return known(letter_[atom] == Truth::Unknown ? unknown_is_ : (letter_[atom] == Truth::True) == positive);
      }
      case Kind::And: {
        Options options = always();
        for (std::size_t i = 0; i < node.operands.size() && !options.empty(); ++i) {
          const bool is_premise = node.has_own_premises && automaton_.form_[node.operands[i]].constrains_inputs;
          options = both(options, now(node.operands[i], is_premise ? Side::Premise : side));
        }
        return options;
      }
      case Kind::Or: {
        Options options;
        for (std::size_t i = 0; i < node.operands.size(); ++i) append(options, operand(i));
        drop_dominated(options, automaton_.budget_);
        return options;
      }
      case Kind::Next: return {{item(node.operands[0], Burden::Owed, side)}};
      case Kind::Until: return either(both(operand(0), {{again, item(id, Burden::Postponed, side)}}), operand(1));
      case Kind::Release: return both(operand(1), either({{again}}, operand(0)));
      case Kind::Yesterday: return before(node.operands[0], side, false);
      case Kind::WeakYesterday: return before(node.operands[0], side, true);
      case Kind::Since: return either(both(operand(0), before(id, side, false)), operand(1));
      default: return both(operand(1), either(before(id, side, true), operand(0)));
    }
  }

  Automaton& automaton_;
  std::vector<Item> state_;
  Letter letter_;
  bool unknown_is_;
  std::unordered_map<Item, Options> memo_;
};

Automaton::Automaton(const Exprs& exprs, const NormalForm& form, const Goal& goal, const Budget& budget)
    : form_(form), budget_(budget), assumed_(goal.assumed), never_completes_(goal.never_completes) {
  std::unordered_map<ExprId, std::uint32_t> atom_numbers;
  for (const NnfId id : form.below({goal.premises, goal.rest, goal.assumed})) {
    const NormalForm::Node& node = form[id];
    if (node.kind == Kind::Until) until_numbers_.emplace(id, until_numbers_.size());
    if (node.kind != Kind::Literal || id <= NormalForm::kTrueFormula) continue;
    const bool positive = exprs[node.literal].op != Op::Not;
    const ExprId atom = positive ? node.literal : exprs[node.literal].args[0];
    const auto [entry, is_new] = atom_numbers.emplace(atom, atoms_.size());
    if (is_new) atoms_.push_back(atom);
    literals_[id] = {entry->second, positive};
  }
  Clause initial{item(goal.rest, Burden::Owed, Side::Rest)};
  if (goal.premises != NormalForm::kTrueFormula) initial.push_back(item(goal.premises, Burden::Owed, Side::Premise));
  if (form[goal.rest].has_past || form[goal.premises].has_past) initial.push_back(kFirst);
  sort_unique(initial);
  intern(initial);
}

const std::vector<NnfId>& Automaton::remembered_below(NnfId id) {
  const auto [entry, is_new] = remembered_.try_emplace(id);
  if (!is_new || !form_[id].has_past) return entry->second;
  for (const NnfId part : form_.below({id})) {
    const NormalForm::Node& node = form_[part];
    if (node.kind >= Kind::Yesterday) entry->second.push_back(node.kind >= Kind::Since ? part : node.operands[0]);
  }
  return entry->second;
}

Automaton::State Automaton::intern(std::span<const Item> items) {
  const bool is_open = std::any_of(items.begin(), items.end(), never_completes_ ? is_owed : is_owed_by_rest);
  if (!is_open) return complete_.intern(items) | kComplete;
  if (cluster_ == nullptr || incomplete_.find(items)) return incomplete_.intern(items);
  unnumbered_.insert(to_vector(items));
  return kUnnumbered;
}

bool Automaton::agree_on_states() {
  if (cluster_ == nullptr) return false;
  Cluster::Words own;
  for (const std::vector<Item>& items : std::exchange(unnumbered_, {})) {
    own.push_back(items.size());
    append(own, items);
  }
  const Cluster::Words all = cluster_->gather(own);
  for (const std::uint64_t* at = all.data(); at != all.data() + all.size(); at += *at + 1)
    incomplete_.intern(Clause(at + 1, at + 1 + *at));
  return !all.empty();
}

std::span<const Item> Automaton::items_of(State state) const {
  return is_complete(state) ? complete_[state & ~kComplete] : incomplete_[state];
}

std::vector<Automaton::Transition> Automaton::expand(State state, Letter letter, bool unknown_is) {
  std::vector<Transition> transitions;
  for (Clause& clause : Expansion(*this, items_of(state), letter, unknown_is).successors()) {
    std::vector<std::uint32_t> postponed;
    std::erase_if(clause, [&](Item burden) {
      if (burden_of(burden) == Burden::Postponed) postponed.push_back(until_numbers_.at(formula_of(burden)));
      return burden_of(burden) == Burden::Postponed;
    });
    transitions.push_back({intern(clause), std::move(postponed)});
  }
  return transitions;
}

Automaton::Step Automaton::step(State state, Letter letter) {
  const std::unique_lock lock = budget_.lock(mutex_);
  Step step{expand(state, letter, false)};
  step.faults = contains(letter, Truth::Unknown) && step.transitions != expand(state, letter, true);
  return step;
}

bool Automaton::may_step(State state, Letter letter) {
  const std::unique_lock lock = budget_.lock(mutex_);
  return !Expansion(*this, items_of(state), letter, true).successors().empty();
}

std::size_t Automaton::incomplete_states() const {
  const std::unique_lock lock = budget_.lock(mutex_);
  return incomplete_.size();
}

bool Automaton::precedes(State a, State b) const {
  const std::unique_lock lock = budget_.lock(mutex_);
  return to_vector(items_of(a)) < to_vector(items_of(b));
}

std::uint64_t Automaton::fingerprint(State state) const {
  const std::unique_lock lock = budget_.lock(mutex_);
  return hash_of(items_of(state));
}

std::vector<NnfId> Automaton::owed_by(State state) const {
  const std::unique_lock lock = budget_.lock(mutex_);
  std::vector<NnfId> owed;
  for (const Item burden : items_of(state)) {
    if (burden_of(burden) == Burden::Owed) owed.push_back(formula_of(burden));
  }
  return owed;
}

bool Automaton::owes_nothing(State state) const { return owed_by(state).empty(); }

bool Automaton::owes_until(State state) const {
  const std::vector<NnfId> owed = owed_by(state);
  return std::any_of(owed.begin(), owed.end(), [&](NnfId id) { return form_[id].has_until; });
}

std::vector<ExprId> Automaton::atoms_ahead(State state) const {
  std::vector<ExprId> ahead;
  for (const NnfId id : form_.below(owed_by(state))) {
    if (form_[id].kind == Kind::Literal) ahead.push_back(form_[id].literal);
  }
  return ahead;
}

}  // namespace hypersafe::spec
