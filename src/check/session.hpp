#pragma once

#include "check/plan.hpp"
#include "hypersafe/check/options.hpp"
#include "hypersafe/check/result.hpp"

namespace hypersafe::check {

struct Fault {
  Depth steps = 0;
  ReachableFault error;
};

/// What searches have shown of one model. It serves all later problems.
struct ModelKnowledge {
  explicit ModelKnowledge(const Model& model)
      : any_state(any_trace_of(model, Property::Kind::Invariant)),
        any_trace(any_trace_of(model, Property::Kind::Hyper)) {}

  /// The problems of the tasks about this model alone.
  Problem any_state;
  Problem any_trace;

  /// No fault is reachable in fewer steps.
  Depth fault_free = 0;
  std::optional<Fault> first_fault;
  /// A search of so many states has met no dead end.
  std::size_t live_states = 0;
  std::optional<Trace> dead_end;
  /// The engine that answered the last search for traces or for a value.
  const engines::Engine* leader = nullptr;
  /// By whether it stutters, whether an initial state is enough, and whether a trace must be fair.
  std::map<std::array<bool, 3>, bool> has_traces;
};

/// What the checks of one run share.
class Session {
 public:
  /// Throws Error if the options name none of the engines.
  Session(Context& own_context, Options own_options, const Budget& own_budget,
          const engines::Engines& all = engines::all_engines());
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  Context& context;
  const Options options;
  const Budget& budget;
  const unsigned threads;
  /// Otherwise the engines run one after another, on the calling thread.
  bool has_threads = platform::has_threads();
  engines::Settings settings;
  Candidates candidates;
  FactCache facts;

  bool is_long_run() const { return options.cluster != nullptr || !options.checkpoints.empty(); }
  ModelKnowledge& knowledge_of(const Model& model) { return knowledge_.try_emplace(&model, model).first->second; }
  /// The file for the next search that is saved; empty if none is.
  std::string next_checkpoint();

 private:
  std::map<const Model*, ModelKnowledge> knowledge_;
  std::size_t checkpoints_ = 0;
  std::mutex callbacks_;
};

}  // namespace hypersafe::check
