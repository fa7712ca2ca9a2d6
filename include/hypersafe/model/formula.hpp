#pragma once

#include <string>
#include <vector>

#include "hypersafe/model/outline.hpp"
#include "hypersafe/model/type.hpp"

namespace hypersafe {

enum class Connective : std::uint8_t {
  Atom,
  Not,
  And,  ///< any number of operands
  Or,
  Implies,
  Iff,
  Next,
  Eventually,
  Always,
  Until,
  WeakUntil,
  Release,
  StrongRelease,
  Yesterday,
  WeakYesterday,
  Once,
  Historically,
  Since,
  Triggered,
};

/// A variable or DEFINE that an atom names.
struct Mention {
  std::string name;
  unsigned trace = 0;
  Type type;
  ExprId expr = kNoExpr;  ///< on trace 0, as in its model
};

/// A temporal formula as it was written. Operands come before their parents, and the last node is the whole.
struct Formula {
  struct Node {
    Connective connective = Connective::Atom;
    std::vector<std::uint32_t> operands;
    ExprId atom = kNoExpr;
    std::vector<Mention> mentions;
    Span span;
  };

  std::vector<Node> nodes;
  std::vector<Comparison> comparisons;

  std::uint32_t root() const { return static_cast<std::uint32_t>(nodes.size() - 1); }
  std::uint32_t add(Node node) {
    nodes.push_back(std::move(node));
    return root();
  }
  std::vector<ExprId> atoms() const {
    std::vector<ExprId> found;
    for (const Node& node : nodes) {
      if (node.connective == Connective::Atom) found.push_back(node.atom);
    }
    return found;
  }
  /// The variable leaves of one trace that the atoms read.
  std::vector<ExprId> leaves_on(const Exprs& exprs, std::size_t trace) const {
    std::vector<ExprId> leaves = exprs.leaves(atoms());
    std::erase_if(leaves, [&](ExprId leaf) { return exprs[leaf].trace() != trace; });
    return leaves;
  }
};

struct Quantifier {
  bool universal = true;
  std::string trace;
};

struct Property {
  enum class Kind {
    Hyper,
    Ltl,
    Invariant,  ///< `body` is `G p`; it ranges over all reachable states, fair or not
    Other,      ///< a logic that is not checked; it has no body
  };

  std::string name;  ///< empty if it has none
  Kind kind = Kind::Hyper;
  std::vector<Quantifier> quantifiers;
  Formula body;
  Span span;
  std::string instance;  ///< the module instance that states it; empty for main

  /// The number of leading quantifiers of one kind.
  std::size_t outer_block() const {
    std::size_t size = 0;
    while (size < quantifiers.size() && quantifiers[size].universal == quantifiers[0].universal) ++size;
    return size;
  }
  bool alternates() const { return outer_block() < quantifiers.size(); }
};

}  // namespace hypersafe
