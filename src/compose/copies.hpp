#pragma once

#include <map>

#include "base/cluster.hpp"
#include "compose/kept_graphs.hpp"
#include "compose/reductions.hpp"
#include "explore/bisimulation.hpp"
#include "explore/explorer.hpp"
#include "problem/facts.hpp"
#include "problem/sharing.hpp"
#include "spec/normal_form.hpp"
#include "spec/read.hpp"

namespace hypersafe::compose {

using explore::Graph;
using explore::LabelId;
using explore::StateId;

/// What the parts of one explicit search work with.
struct SearchContext {
  Context& context;
  Workers& workers;
  const Budget& budget;
  Reductions reductions;
  const Facts& facts;
  /// Set only for the searches that all ranks run together.
  Cluster* cluster = nullptr;
  /// Set only for the searches that share their graphs.
  KeptGraphs* kept = nullptr;
  /// If set, a search that is stopped says here how large its graphs were.
  Stats* stats = nullptr;
};

/// A part of an atom that reads a single trace. It is evaluated once per state or edge of that trace's graph.
struct Cut {
  ExprId expr;
  unsigned trace;
  unsigned column;
  bool on_edge;
};

/// The graphs of the traces of a problem. Traces that need the same slice of one model share one graph.
class Copies {
 public:
  struct Mode {
    Stuttering stuttering = Stuttering::None;
    bool fairness = true;
    /// Put all observations in the edge labels, so that a tuple of labels is a letter.
    bool labels_only = false;
    /// Keep all that the formula reads, and not only what the atoms do.
    bool serves_witness = true;
  };

  struct Source {
    explicit Source(Slice part) : slice(std::move(part)) {}

    Slice slice;
    /// Its model has no constraints, and those of the slice are premises: a state without a step is then no dead end.
    bool is_narrowed = false;
    bool stutters = false;
    explore::Observed observed;  ///< the first edge columns are a request and a grant per fairness condition
    std::optional<explore::Explorer> explorer;
    bool is_kept = false;  ///< its graph comes from an earlier search
    bool is_partitioned = false;
    explore::Partition partition;
    std::optional<Graph> quotient;

    const Graph& graph() const { return quotient ? *quotient : explorer->graph(); }
  };

  /// Steps that break `invariant` may be left out, and no tuple has a step unless it meets `sharing`.
  Copies(const SearchContext& search_context, const Problem& problem, std::span<const ExprId> atoms, Mode mode,
         ExprId invariant = kTrue, const Sharing* sharing = nullptr);

  Copies(const Copies&) = delete;
  ~Copies();

  const SearchContext& search_context() const { return search_context_; }
  Mode mode() const { return mode_; }
  std::size_t size() const { return source_of_.size(); }
  Source& source(std::size_t trace) const { return *source_of_[trace]; }
  const Graph& graph(std::size_t trace) const { return source(trace).graph(); }
  const std::vector<Total>& atoms() const { return atoms_; }
  const std::vector<Cut>& cuts() const { return cuts_; }
  std::size_t fairness_conditions(std::size_t trace) const;

  /// Computes the initial states. False if one of them faults.
  bool start();
  void ensure_expanded(std::size_t trace, StateId id) const;
  /// Spends a fraction of `effort`, which counts a search's transitions, on exploring ahead and on bisimulation.
  /// True if a graph was replaced by its quotient: the search must then start again.
  bool try_quotient(double effort);
  void transfer(Archive& archive);
  /// Leaves the large, complete graphs to later searches. A search that was cut short leaves only those that it was
  /// given, since it may have stopped in the middle of building its own. The copies are of no use afterwards.
  void keep_graphs(bool was_cut_short);
  /// Goes back to the concrete graphs for good. False if they are in use already.
  bool drop_quotients();

  /// The trace's graph is complete, and has no dead end.
  bool is_known_live(std::size_t trace) const;
  bool has_seen(explore::Status status) const;
  bool are_complete() const;
  std::uint64_t model_states() const;
  std::vector<Saving> savings() const;

 private:
  void cut_atoms();
  explore::Agreed agreed_under(const Sharing& sharing) const;
  KeptGraphs::Recipe recipe_of(const Source& source) const;
  const TotalModel& narrowed(const Model& model, std::size_t trace, ExprId invariant);

  SearchContext search_context_;
  Mode mode_;
  std::map<std::pair<const Model*, std::vector<ExprId>>, TotalModel> narrowed_;
  std::deque<Source> sources_;
  std::vector<Source*> source_of_;
  std::vector<Total> atoms_;
  std::vector<Cut> cuts_;
};

}  // namespace hypersafe::compose
