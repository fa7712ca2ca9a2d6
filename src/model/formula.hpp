#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "model/outline.hpp"
#include "model/type.hpp"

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

/// Over which paths from a state a temporal operator of CTL ranges.
enum class Paths : std::uint8_t { Linear, Some, All };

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
    Paths paths = Paths::Linear;
    /// The steps that a bounded operator of CTL looks at.
    std::optional<Interval> window;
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

/// At which steps a trace is read: where the condition holds and, if that is only finitely often, at all steps after
/// the last of those.
struct Reading {
  /// What the traces of the condition's leaves stand for. The last has one input, which is true in step 0 only.
  enum Time : unsigned { kNow, kBefore, kClock };

  /// It cannot fault. In step 0 it does not depend on the step before.
  ExprId condition = kTrue;
  std::vector<Mention> mentions;

  static ExprId is_first_step(Exprs& exprs) { return exprs.variable(Op::Input, 0, {0, 1}, kClock); }
  /// The model's leaves that it reads, at that time or at any.
  std::vector<ExprId> leaves(Exprs& exprs, std::optional<Time> time = {}) const {
    std::vector<ExprId> found = exprs.leaves({&condition, 1});
    std::erase_if(found,
                  [&](ExprId leaf) { return exprs[leaf].trace() == kClock || (time && exprs[leaf].trace() != time); });
    return exprs.on_trace(found, kNow);
  }
};

struct Quantifier {
  bool universal = true;
  std::string trace;
  std::optional<Reading> at;
  /// If set, this is the trace with that index as a trajectory reads it, with pauses, and `trace` names the trajectory.
  /// Each trajectory has one such quantifier for each trace. They come last, and the atoms then read only them.
  std::optional<unsigned> paced;
};

/// One evaluation of a concurrent assertion that fails, or one of a cover that succeeds.
struct Attempt {
  std::size_t start = 0;
  /// Nothing if only the whole endless run shows it.
  std::optional<std::size_t> end;
  /// The sequence that decides it, if that is known.
  Span part;
};

/// The variables of the monitors of a design's assertions have this stem.
inline constexpr const char* kMonitorStem = "$monitor";
/// The bits behind `$past` have this stem. An explanation gives their value as one word.
inline constexpr const char* kPastStem = "$past";

/// What explains a property that stands for an assertion or a cover of a design.
struct Assertion {
  /// It is given the truths at each step of a run, and the start of the run's loop.
  using Finder =
      std::function<std::optional<Attempt>(const std::vector<std::vector<bool>>&, std::optional<std::size_t>)>;
  struct Monitor {
    std::vector<ExprId> truths;
    Finder find_attempt;
  };

  bool is_cover = false;
  /// An immediate assertion has none.
  std::vector<Monitor> monitors;
};

struct Property {
  enum class Kind {
    Hyper,
    Ltl,
    Invariant,  ///< `body` is `G p`; it ranges over all reachable states, fair or not
    Other,      ///< a logic that is not checked; it has no body
    Ctl,
    Minimum,  ///< of the steps from one condition to another, which are the operands of the body's root
    Maximum,
  };

  std::string name;  ///< empty if it has none
  Kind kind = Kind::Hyper;
  std::vector<Quantifier> quantifiers;
  Formula body;
  Span span;
  std::string instance;  ///< the module instance that states it; empty for main
  /// Sentences on how it was read, which its result repeats.
  std::vector<std::string> notes;
  std::shared_ptr<const Assertion> assertion;

  bool is_cover() const { return assertion != nullptr && assertion->is_cover; }
  bool is_computation() const { return kind == Kind::Minimum || kind == Kind::Maximum; }
  /// Whether it speaks of the tree of all paths. In CTL, `p` and `AG p` do not: they mean what they do in LTL.
  bool is_branching() const {
    const auto is_temporal = [](const Formula::Node& node) { return node.paths != Paths::Linear; };
    if (kind != Kind::Ctl) return is_computation();
    const Formula::Node& root = body.nodes.back();
    const bool is_always = root.paths == Paths::All && root.connective == Connective::Always && !root.window;
    return std::any_of(body.nodes.begin(), body.nodes.end() - (is_always ? 1 : 0), is_temporal);
  }

  /// The number of quantifiers that are not `paced`.
  std::size_t runs() const {
    const auto is_run = [](const Quantifier& own) { return !own.paced; };
    return static_cast<std::size_t>(std::count_if(quantifiers.begin(), quantifiers.end(), is_run));
  }
  std::size_t trajectories() const { return quantifiers.empty() ? 0 : quantifiers.size() / runs() - 1; }
  /// The trace whose run this one is or follows.
  unsigned run_of(std::size_t trace) const { return quantifiers[trace].paced.value_or(trace); }

  /// The number of leading quantifiers of one kind, without trajectories.
  std::size_t outer_block() const {
    std::size_t size = 0;
    while (size < quantifiers.size() && quantifiers[size].universal == quantifiers[0].universal &&
           !quantifiers[size].paced)
      ++size;
    return size;
  }
  /// Whether some trace is read at some steps only.
  bool skips_steps() const {
    return std::any_of(quantifiers.begin(), quantifiers.end(),
                       [](const Quantifier& own) { return own.at.has_value(); });
  }
  /// The variable leaves of one trace that the atoms read at any pace, and those that decide when it is read.
  std::vector<ExprId> leaves_on(const Exprs& exprs, std::size_t trace) const {
    std::vector<ExprId> leaves = exprs.leaves(body.atoms());
    std::erase_if(leaves, [&](ExprId leaf) { return run_of(exprs[leaf].trace()) != run_of(trace); });
    const std::optional<Reading>& at = quantifiers[trace].at;
    for (const ExprId leaf : at ? exprs.leaves({&at->condition, 1}) : std::vector<ExprId>()) {
      if (exprs[leaf].trace() != Reading::kClock) leaves.push_back(leaf);
    }
    return leaves;
  }
  /// Whether one monitor can follow its traces step by step.
  bool has_product() const { return !alternates() && !skips_steps() && !is_branching(); }
  bool alternates() const { return outer_block() < quantifiers.size(); }
};

}  // namespace hypersafe
