#pragma once

#include "check/decision.hpp"
#include "check/options.hpp"
#include "check/schedule.hpp"

namespace hypersafe::check {

struct Fault {
  Depth steps = 0;
  ReachableFault error;
};

/// For how long some run can keep a circuit's assumptions.
struct Endurance {
  enum Kind {
    Endless,
    Finite,  ///< every run breaks them in the end
    Open,
  };

  Kind kind = Open;
  /// Where it is open, some run keeps them for so many steps.
  Depth steps = 0;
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
  const engines::Engine* last_winner = nullptr;
  /// The key says whether the model stutters, whether an initial state is enough, and whether a trace must be fair.
  std::map<std::array<bool, 3>, bool> has_traces;
  /// The key says whether a trace must be fair.
  std::map<bool, Endurance> endurance;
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
  FactCache facts;
  /// These problems have been proved together with others, each by this method.
  std::map<const Problem*, std::string> joint_proofs;
  /// While this is set, the engines get only until then, so that other properties have their turn.
  std::optional<std::chrono::steady_clock::time_point> end_of_turn;

  /// Why no engine may go on.
  std::optional<StopCause> end() const;
  double seconds_left_in_turn() const;
  Candidates candidates(EngineChoice choice) const;
  bool is_long_run() const { return options.cluster != nullptr || !options.checkpoints.empty(); }
  ModelKnowledge& knowledge_of(const Model& model) { return knowledge_.try_emplace(&model, model).first->second; }
  /// Facts and knowledge are filed under a model's address, so a model that a task makes up must live as long as they
  /// do.
  void keep(std::shared_ptr<const Model> model) { own_models_.push_back(std::move(model)); }
  /// The file for the next search that is saved; empty if none is.
  std::string next_checkpoint();

 private:
  engines::Engines engines_;
  std::vector<std::shared_ptr<const Model>> own_models_;
  std::map<const Model*, ModelKnowledge> knowledge_;
  std::size_t checkpoints_ = 0;
  std::mutex callbacks_;
};

}  // namespace hypersafe::check
