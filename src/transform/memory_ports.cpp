#include <map>
#include <numeric>
#include <set>

#include "base/collections.hpp"
#include "problem/continuation.hpp"
#include "problem/equalities.hpp"
#include "spec/agreement.hpp"
#include "transform/rewritten.hpp"

namespace hypersafe::transform {
namespace {

bool is_in(const std::vector<bool>& cone, const MemoryArray& array) {
  return std::any_of(array.words.begin(), array.words.end(), [&](const std::vector<VarId>& word) {
    return std::any_of(word.begin(), word.end(), [&](VarId id) -> bool { return cone[id]; });
  });
}

std::vector<bool> cone_of(const Exprs& exprs, const Problem& problem) {
  const Model& model = *problem.models[0];
  std::vector<ExprId> seeds = problem.property.body.atoms();
  append(seeds, model.fairness_exprs());
  append(seeds, model.probes);
  return model.cone_of_influence(exprs, std::move(seeds));
}

/// `starts` has the constant of each variable that starts with one.
std::vector<std::string> digits_at_start(const Model& model, const MemoryArray& array,
                                         const std::vector<std::optional<Value>>& starts) {
  std::vector<std::string> words;
  bool has_constant = false;
  for (const std::vector<VarId>& variables : array.words) {
    std::string& digits = words.emplace_back();
    for (const VarId id : variables) {
      const std::optional<Value>& start = starts[id];
      has_constant |= start.has_value();
      for (unsigned bit = 0; bit < model.variables[id].domain.bits(); ++bit)
        digits += !start ? 'x' : (*start >> bit & 1) != 0 ? '1' : '0';
    }
  }
  return has_constant ? words : std::vector<std::string>();
}

/// A loop would have to compare the memories, and a step that stutters would have to keep them.
bool needs_only_a_prefix(Exprs& exprs, const Task& task, const Facts& facts) {
  if (task.question != Task::Question::Traces || task.stuttering != Stuttering::None) return false;
  spec::NormalForm form(exprs, task.property().body);
  const spec::Goal goal = spec::goal_of(form, task.sought);
  return !task.needs_lasso(goal) && prefix_goes_on(exprs, task, facts, goal);
}

/// What a port writes, and 0 where it is not enabled.
std::vector<ExprId> effects_of(Exprs& exprs, std::span<const MemoryPorts::Write> writes) {
  std::vector<ExprId> effects;
  for (const MemoryPorts::Write& write : writes) {
    ExprId is_enabled = kFalse;
    for (std::size_t bit = 0; bit < write.data.size(); ++bit) {
      effects.insert(effects.end(), {write.enables[bit], exprs.both(write.enables[bit], write.data[bit])});
      is_enabled = exprs.either(is_enabled, write.enables[bit]);
    }
    for (const ExprId bit : write.address) effects.push_back(exprs.both(is_enabled, bit));
  }
  return effects;
}

/// The model loses the words of its large memories. What a memory reads becomes an input, and its ports become the
/// model's probes. A solver that gives the reads their meaning then answers the source.
class MemoriesAsPorts final : public Rewritten {
 public:
  /// Gives null unless a prefix answers the task, all traces range over one model, and the formula reads a large memory
  /// of that model only through the ports or to equate its start.
  static std::unique_ptr<MemoriesAsPorts> of(Context& context, const Task& source, const Facts& facts);

  /// Makes this an abstraction for any solver: the reads are arbitrary, except that two memories with the same start
  /// and the same history of writes return the same data. Only a proof then carries over to the source.
  void leave_reads_open(Exprs& exprs);

  const Task& task() const override { return task_; }
  const Facts& facts() const override { return facts_.value(); }

  std::optional<Evidence> lift(Evidence evidence) const override {
    if (task_.memories == nullptr && evidence.as<engines::Proved>() == nullptr) return {};
    for (Witness* const path : evidence.paths()) restore(*path);
    return evidence;
  }

 private:
  MemoriesAsPorts(Context& context, const Task& source, std::span<const MemoryArray* const> arrays);

  void take_out_start_premises(Exprs& exprs);
  void replace_reads(Exprs& exprs);
  /// A word starts with the value that is first read from it.
  void note_initial_words(const Trace& trace, std::size_t index, Witness& restored) const;
  void restore(Witness& witness) const;

  const Context& context_;
  const Model& source_;
  Model model_;
  Problem problem_;
  Task task_;
  std::optional<Facts> facts_;
  /// These two lists run in parallel.
  std::vector<const MemoryArray*> arrays_;
  std::vector<PortedMemory> memories_;
  /// For each variable of the source, the memory that it is a part of.
  std::vector<std::optional<std::size_t>> owners_;
};

std::unique_ptr<MemoriesAsPorts> MemoriesAsPorts::of(Context& context, const Task& source, const Facts& facts) {
  Exprs& exprs = context.exprs;
  const std::vector<const Model*>& models = source.problem->models;
  if (models[0]->memories.empty() || std::set(models.begin(), models.end()).size() != 1 ||
      !needs_only_a_prefix(exprs, source, facts))
    return nullptr;
  std::vector<const MemoryArray*> arrays;
  const std::vector<bool> cone = cone_of(exprs, *source.problem);
  for (const MemoryArray& array : models[0]->memories) {
    if (is_in(cone, array)) arrays.push_back(&array);
  }
  while (!arrays.empty()) {
    std::unique_ptr<MemoriesAsPorts> rewritten(new MemoriesAsPorts(context, source, arrays));
    const std::vector<bool> left = cone_of(exprs, rewritten->problem_);
    if (std::erase_if(arrays, [&](const MemoryArray* array) { return is_in(left, *array); }) != 0) continue;
    rewritten->facts_.emplace(exprs, rewritten->problem_.models);
    return rewritten;
  }
  return nullptr;
}

MemoriesAsPorts::MemoriesAsPorts(Context& context, const Task& source, std::span<const MemoryArray* const> arrays)
    : context_(context),
      source_(*source.problem->models[0]),
      model_{source_.name, source_.variables, source_.initial, source_.next, source_.fairness},
      problem_{source.property(), std::vector<const Model*>(source.problem->models.size(), &model_)},
      task_(source),
      arrays_(to_vector(arrays)),
      owners_(source_.variables.size()) {
  Exprs& exprs = context.exprs;
  task_.problem = &problem_;
  task_.memories = &memories_;
  model_.has_assumptions = source_.has_assumptions;
  std::vector<std::optional<Value>> starts(owners_.size());
  for (const Assignment& assignment : source_.initial.assignments)
    starts[assignment.target] = exprs[assignment.choices[0].low].range.low;
  for (const MemoryArray* array : arrays) {
    for (const std::vector<VarId>& word : array->words) {
      for (const VarId id : word) owners_[id] = memories_.size();
    }
    std::vector<std::size_t> own_starts(problem_.models.size());
    std::iota(own_starts.begin(), own_starts.end(), 0);
    memories_.push_back({array->ports, std::move(own_starts), digits_at_start(source_, *array, starts)});
  }
  std::erase_if(model_.next.assignments,
                [&](const Assignment& assignment) { return owners_[assignment.target].has_value(); });
  take_out_start_premises(exprs);
  replace_reads(exprs);
}

// A premise on only some of the open words stays, and with it the memory.
void MemoriesAsPorts::take_out_start_premises(Exprs& exprs) {
  std::vector<std::size_t> open_variables(memories_.size());
  std::vector<bool> is_open(owners_.size(), true);
  for (const Assignment& assignment : source_.initial.assignments) is_open[assignment.target] = false;
  for (VarId id = 0; id < owners_.size(); ++id) {
    if (const std::optional<std::size_t> owner = owners_[id]; owner && is_open[id]) ++open_variables[*owner];
  }
  for (std::size_t index = 0; index < memories_.size(); ++index) {
    if (open_variables[index] == 0) memories_[index].starts_like.assign(problem_.models.size(), 0);
  }
  for (const spec::Signed& part : task_.sought) {
    Formula::Node& node = problem_.property.body.nodes[part.node];
    if (node.connective != Connective::Atom || !part.positive) continue;
    // By memory, earlier trace and later trace.
    using Pair = std::tuple<std::size_t, unsigned, unsigned>;
    std::map<Pair, std::set<VarId>> equated;
    std::vector<std::pair<ExprId, std::optional<Pair>>> conjuncts;
    for (const ExprId conjunct : exprs.conjuncts(node.atom)) {
      std::set<std::optional<Pair>> pairs;
      for (const auto& [id, earlier, later] : equalities_in(exprs, conjunct)) {
        const std::optional<std::size_t> owner = owners_[id];
        pairs.insert(owner ? std::optional(Pair{*owner, earlier, later}) : std::nullopt);
        if (owner && is_open[id]) equated[{*owner, earlier, later}].insert(id);
      }
      conjuncts.emplace_back(conjunct, pairs.size() == 1 ? *pairs.begin() : std::nullopt);
    }
    node.atom = kTrue;
    for (const auto& [conjunct, pair] : conjuncts) {
      if (!pair || equated[*pair].size() != open_variables[std::get<0>(*pair)]) {
        node.atom = exprs.both(node.atom, conjunct);
        continue;
      }
      std::vector<std::size_t>& like = memories_[std::get<0>(*pair)].starts_like;
      const auto [first, second] = std::minmax({like[std::get<1>(*pair)], like[std::get<2>(*pair)]});
      std::replace(like.begin(), like.end(), second, first);
    }
  }
}

void MemoriesAsPorts::replace_reads(Exprs& exprs) {
  std::vector<ExprId> reads;
  std::vector<ExprId*> places = model_.next.places();
  for (PortedMemory& memory : memories_) {
    for (const MemoryPorts::Read& read : memory.ports.reads) append(reads, read.data);
    append(places, memory.ports.signals());
  }
  sort_unique(reads);
  for (Fairness& condition : model_.fairness) places.insert(places.end(), {&condition.request, &condition.grant});
  for (Formula::Node& node : problem_.property.body.nodes) {
    if (node.connective == Connective::Atom) places.push_back(&node.atom);
  }
  const auto first_input = static_cast<VarId>(model_.variables.size());
  for (std::size_t i = 0; i < reads.size(); ++i)
    model_.declare(exprs, {.name = "$read" + std::to_string(i), .kind = Variable::Kind::Input, .domain = Domain()});
  std::unordered_map<ExprId, ExprId> inputs;
  for (unsigned trace = 0; trace < problem_.models.size(); ++trace) {
    const std::vector<ExprId> moved = exprs.on_trace(reads, trace);
    for (VarId i = 0; i < reads.size(); ++i)
      inputs[moved[i]] = exprs.variable(Op::Input, first_input + i, {0, 1}, trace);
  }
  exprs.substitute_in(places, [&](ExprId id) {
    const auto found = inputs.find(id);
    return found == inputs.end() ? kNoExpr : found->second;
  });
  for (PortedMemory& memory : memories_) {
    for (const ExprId* signal : memory.ports.signals()) model_.probes.push_back(*signal);
  }
}

void MemoriesAsPorts::leave_reads_open(Exprs& exprs) {
  model_.probes.clear();
  task_.memories = nullptr;
  task_.ends_with_prefix = true;
  task_.wants_shortest = false;
  for (const PortedMemory& memory : memories_) {
    for (std::size_t trace = 0; trace < memory.starts_like.size(); ++trace) {
      const std::size_t first = memory.starts_like[trace];
      if (first == trace) continue;
      ExprId answer_alike = kTrue;
      for (const MemoryPorts::Read& read : memory.ports.reads) {
        const ExprId differ = exprs.negate(spec::traces_agree(exprs, read.address, first, trace));
        answer_alike =
            exprs.both(answer_alike, exprs.either(differ, spec::traces_agree(exprs, read.data, first, trace)));
      }
      const ExprId write_alike = spec::traces_agree(exprs, effects_of(exprs, memory.ports.writes), first, trace);
      task_.sought.push_back(
          {spec::add_equal_answers(problem_.property.body, write_alike, write_alike, answer_alike), true});
    }
  }
}

void MemoriesAsPorts::note_initial_words(const Trace& trace, std::size_t index, Witness& restored) const {
  Evaluator evaluator(context_);
  const auto number_in = [&](const std::vector<ExprId>& bits) {
    std::size_t number = 0;
    for (std::size_t i = 0; i < bits.size(); ++i) number |= std::size_t{evaluator(bits[i]).is(true)} << i;
    return number;
  };
  for (std::size_t own = 0; own < memories_.size(); ++own) {
    const PortedMemory& memory = memories_[own];
    const auto set_bit = [&](std::size_t word, std::size_t bit) {
      const std::vector<VarId>& variables = arrays_[own]->words[word];
      const std::size_t width = source_.variables[variables[0]].domain.bits();
      for (std::size_t other = 0; other < restored.traces.size(); ++other) {
        if (memory.starts_like[other] == memory.starts_like[index])
          restored.traces[other][0][variables[bit / width]] |= static_cast<Value>(std::uint64_t{1} << bit % width);
      }
    };
    std::set<std::pair<std::size_t, std::size_t>> written;
    for (std::size_t position = 0; position + 1 < trace.size(); ++position) {
      evaluator.look_at(trace[position], trace[position + 1]);
      for (const MemoryPorts::Read& read : memory.ports.reads) {
        const std::size_t word = number_in(read.address);
        for (std::size_t bit = 0; word < arrays_[own]->words.size() && bit < read.data.size(); ++bit) {
          if (!written.contains({word, bit}) && evaluator(read.data[bit]).is(true)) set_bit(word, bit);
        }
      }
      for (const MemoryPorts::Write& write : memory.ports.writes) {
        for (std::size_t bit = 0; bit < write.enables.size(); ++bit) {
          if (evaluator(write.enables[bit]).is(true)) written.emplace(number_in(write.address), bit);
        }
      }
    }
  }
}

void MemoriesAsPorts::restore(Witness& witness) const {
  const Witness own = witness;
  for (std::size_t index = 0; index < own.traces.size(); ++index) note_initial_words(own.traces[index], index, witness);
  Evaluator evaluator(context_);
  for (Trace& trace : witness.traces) {
    for (Valuation& valuation : trace) valuation.resize(source_.variables.size());
    for (std::size_t position = 1; position < trace.size(); ++position) {
      evaluator.look_at(trace[position - 1], trace[position]);
      for (const Assignment& assignment : source_.next.assignments) {
        if (owners_[assignment.target]) trace[position][assignment.target] = evaluator(assignment.choices[0].low).value;
      }
    }
  }
}

}  // namespace

std::unique_ptr<Rewritten> replace_memories_by_ports(const Task& source, const Facts& facts, Workspace& workspace) {
  return MemoriesAsPorts::of(workspace.context, source, facts);
}

// A proof seldom depends on what a large memory holds.
std::unique_ptr<Rewritten> leave_memories_open(const Task& source, const Facts& facts, Workspace& workspace) {
  if (source.depth != kAnyDepth) return nullptr;
  std::unique_ptr<MemoriesAsPorts> rewritten = MemoriesAsPorts::of(workspace.context, source, facts);
  if (rewritten) rewritten->leave_reads_open(workspace.context.exprs);
  return rewritten;
}

}  // namespace hypersafe::transform
