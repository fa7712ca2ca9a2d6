#include "compose/symmetry.hpp"

#include <numeric>
#include <unordered_set>

#include "base/collections.hpp"

namespace hypersafe::compose {
namespace {

/// Numbers expressions so that equal numbers mean equal functions: up to the order and grouping of associative
/// operators, and up to which equalities of a conjunction spell out that some terms are all equal.
class Canon {
 public:
  Canon(const Exprs& exprs, std::vector<ExprId> roots)
      : exprs_(exprs), roots_(std::move(roots)), nodes_(exprs.below(roots_)) {
    std::unordered_set<ExprId> whole(roots_.begin(), roots_.end());
    for (const ExprId id : nodes_) {
      const Expr node = exprs[id];
      for (const ExprId operand : node.operands()) {
        if (exprs[operand].op != node.op || !is_associative(node.op) || !inner_.insert(operand).second)
          whole.insert(operand);
      }
    }
    for (const ExprId id : whole) inner_.erase(id);
  }

  /// The numbers of the roots, with two traces swapped.
  std::vector<Word> numbers(unsigned a, unsigned b) {
    for (const ExprId id : nodes_) {
      if (inner_.contains(id)) continue;
      const Expr node = exprs_[id];
      std::vector<Word> form;
      if (is_variable(node.op)) {
        form = {node.variable(), node.trace() == a ? b : node.trace() == b ? a : node.trace()};
      } else if (node.op == Op::Constant) {
        form = {id};
      } else {
        form = operand_numbers(node);
      }
      number_of_[id] = intern(node.op, std::move(form));
    }
    std::vector<Word> result;
    for (const ExprId root : roots_) result.push_back(number_of_[root]);
    return result;
  }

 private:
  static bool is_associative(Op op) {
    return op == Op::And || op == Op::Or || op == Op::Add || op == Op::Multiply || op == Op::BitAnd ||
           op == Op::BitOr || op == Op::BitXor;
  }

  Word intern(Op op, std::vector<Word> form) {
    form.push_back(static_cast<Word>(op));
    return forms_.intern(form);
  }

  std::vector<Word> operand_numbers(const Expr& node) {
    std::vector<Word> operands;
    for (std::vector<ExprId> pending = to_vector(node.operands()); !pending.empty();) {
      const ExprId id = pending.back();
      pending.pop_back();
      const Expr operand = exprs_[id];
      if (inner_.contains(id)) {
        append(pending, operand.operands());
      } else if (const auto form = forms_[static_cast<std::uint32_t>(number_of_[id])];
                 operand.op == node.op && is_associative(node.op) && form.size() <= kLongestSplicedForm) {
        append(operands, form.first(form.size() - 1));
      } else {
        operands.push_back(number_of_[id]);
      }
    }
    if (node.op == Op::And) close_equalities(operands);
    if (is_associative(node.op) || is_commutative(node.op)) std::sort(operands.begin(), operands.end());
    return operands;
  }

  /// Replaces the equalities among conjuncts by one set per group of terms that they make equal.
  void close_equalities(std::vector<Word>& conjuncts) {
    std::map<Word, Word> parent;
    const auto leader = [&](Word term) {
      parent.try_emplace(term, term);
      while (parent[term] != term) {
        const Word grandparent = parent[parent[term]];
        parent[term] = grandparent;
        term = grandparent;
      }
      return term;
    };
    std::erase_if(conjuncts, [&](Word conjunct) {
      const std::span<const Word> form = forms_[static_cast<std::uint32_t>(conjunct)];
      if (form.back() != static_cast<Word>(Op::Equal)) return false;
      for (const Word term : form.first(form.size() - 1)) {
        const Word first = leader(form[0]);
        parent[leader(term)] = first;
      }
      return true;
    });
    std::map<Word, std::vector<Word>> groups;
    for (const auto& [term, unused] : parent) groups[leader(term)].push_back(term);
    for (const auto& [unused, terms] : groups) conjuncts.push_back(intern(Op::Equal, terms));
  }

  static constexpr std::size_t kLongestSplicedForm = 256;

  const Exprs& exprs_;
  std::vector<ExprId> roots_;
  std::vector<ExprId> nodes_;
  /// Links inside a chain of one associative operator, which need no number of their own.
  std::unordered_set<ExprId> inner_;
  std::unordered_map<ExprId, Word> number_of_;
  Interner<Word> forms_;
};

}  // namespace

Symmetry::Symmetry(const Copies& copies, std::size_t traces, bool is_for_loops) : first_alike_(traces) {
  std::iota(first_alike_.begin(), first_alike_.end(), 0);
  if (!copies.search_context().reductions.symmetry || traces == 1) return;
  std::vector<ExprId> roots;
  for (const Total& atom : copies.atoms()) roots.insert(roots.end(), {atom.value, atom.fault});
  Canon canon(copies.search_context().context.exprs, std::move(roots));
  const std::vector<Word> unswapped = canon.numbers(0, 0);
  // Swaps with one member generate all permutations of a class.
  for (unsigned first = 0; first < traces; ++first) {
    if (is_for_loops && copies.fairness_conditions(first) != 0) continue;
    std::vector<unsigned> alike{first};
    for (unsigned other = first + 1; first_alike_[first] == first && other < traces; ++other) {
      const bool is_candidate = first_alike_[other] == other && &copies.source(other) == &copies.source(first);
      if (!is_candidate || canon.numbers(first, other) != unswapped) continue;
      first_alike_[other] = first;
      alike.push_back(other);
    }
    if (alike.size() > 1) classes_.push_back(std::move(alike));
  }
}

double Symmetry::orbit(const StateId* ids) const {
  double tuples = 1;
  for (const std::vector<unsigned>& alike : classes_) {
    double repeats = 1;
    for (std::size_t i = 1; i < alike.size(); ++i) {
      repeats = ids[alike[i]] == ids[alike[i - 1]] ? repeats + 1 : 1;
      tuples = tuples * static_cast<double>(i + 1) / repeats;
    }
  }
  return tuples;
}

double Symmetry::largest_orbit() const {
  std::vector<StateId> distinct(first_alike_.size());
  std::iota(distinct.begin(), distinct.end(), 0);
  return orbit(distinct.data());
}

}  // namespace hypersafe::compose
