#include "report/trace_table.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>

#include "base/collections.hpp"
#include "model/actions.hpp"
#include "query/leak/groups.hpp"
#include "report/leak_path.hpp"
#include "report/whole_value.hpp"
#include "witness/blame.hpp"

namespace hypersafe::report {
namespace {

constexpr std::size_t kAlwaysShown = 8;
constexpr std::size_t kMostShown = 12;
constexpr std::size_t kMostMembers = 4;
/// The values of an array or a record in all traces together may be so wide. Otherwise its parts are shown.
constexpr std::size_t kWidestWholes = 90;

enum class Detail { Relevant, All, EachVariable };

bool has_value(const Named& named) { return !named.term.is_set() || !named.bits.empty(); }

class TableBuilder {
 public:
  TableBuilder(const Context& context, std::vector<const Model*> models, std::vector<const Trace*> traces,
               std::size_t steps)
      : context_(context), models_(std::move(models)), traces_(std::move(traces)), steps_(steps) {
    for (std::size_t trace = 0; trace < models_.size(); ++trace) {
      const Model& model = *models_[trace];
      for (VarId id = 0; id < model.variables.size(); ++id) {
        const Variable& variable = model.variables[id];
        if (variable.is_choice) continue;
        const std::string name = model.signal_of(id);
        Candidate& candidate = candidate_named(name);
        const auto named = model.names.find(name);
        if (!has_value(candidate.sources[trace]))
          candidate.sources[trace] =
              named != model.names.end() ? named->second : Named{.term = {variable.type, variable.now, {}}};
        candidate.is_input |= variable.is_input() && variable.stands_for.empty();
        candidate.is_guess |= variable.is_guess;
        candidate.is_chosen |= variable.kind != Variable::Kind::State;
      }
    }
  }

  void compare_only_at_positions(std::span<const Moment> moments) {
    for (const Moment& moment : moments) is_position_.push_back(moment.position.has_value());
  }

  void mention(const Mention& mention, bool is_blamed) {
    if (mention.name == query::kUnaltered) return;
    const std::string name =
        mention.trace < models_.size() ? models_[mention.trace]->whole_signal(mention.name) : mention.name;
    int& rank = mentioned_[name];
    if (rank >= (is_blamed ? 2 : 1)) return;
    rank = is_blamed ? 2 : 1;
    for (const std::string& own : parts_to_show(name)) offer(own).mention = std::max(offer(own).mention, rank);
  }

  /// Only what the leak turns on is then shown.
  void follow(const LeakPath& path) {
    follows_leak_ = true;
    for (const auto& [names, role] : {std::pair{&path.steering_states, Role::SteeringState},
                                      {&path.steering_inputs, Role::SteeringInput},
                                      {&path.carriers, Role::Carrier},
                                      {&path.secrets, Role::Secret}}) {
      for (const std::string& name : *names) offer(name).role = role;
    }
  }

  void mark_influence(std::size_t trace, std::vector<ExprId> seeds) {
    const Model& model = *models_[trace];
    const std::vector<bool> in_cone = model.cone_of_influence(context_.exprs, std::move(seeds));
    const std::vector<bool> is_free = model.free_variables(context_.exprs);
    for (VarId id = 0; id < in_cone.size(); ++id) {
      Candidate& candidate = candidate_named(model.signal_of(id));
      candidate.influences |= in_cone[id];
      candidate.is_chosen |= is_free[id];
    }
  }

  TraceTable finish(std::vector<std::string> names, Detail detail) {
    std::erase_if(candidates_, [](const Candidate& candidate) {
      return std::none_of(candidate.sources.begin(), candidate.sources.end(), has_value);
    });
    if (detail == Detail::Relevant) {
      std::erase_if(candidates_, [](const Candidate& own) {
        return own.name.starts_with(kMonitorStem) || own.name.starts_with(kPastStem) || own.is_guess;
      });
    }
    if (detail != Detail::EachVariable) {
      join_actions();
      join_wholes();
    }
    TraceTable table;
    table.traces = std::move(names);
    table.steps = steps_;
    for (const std::size_t index : choose(detail != Detail::Relevant))
      table.signals.push_back(signal_of(candidates_[index]));
    table.hidden_signals = candidates_.size() - table.signals.size();
    for (std::size_t step = 0; step < steps_ && !table.divergence; ++step) {
      const auto differs = [&](const TraceTable::Signal& signal) { return signal.differs(step); };
      if (std::any_of(table.signals.begin(), table.signals.end(), differs)) table.divergence = step;
    }
    return table;
  }

 private:
  /// In a leak, by rising interest.
  enum class Role { None, SteeringState, SteeringInput, Carrier, Mentioned, Blamed, Secret, Action };

  struct Candidate {
    std::string name;
    std::vector<Named> sources;
    int mention = 0;  ///< 1 in the formula, 2 in the part that is blamed
    bool is_input = false;
    bool is_chosen = false;  ///< by the environment, not by the model
    bool influences = false;
    bool is_guess = false;
    Role role = Role::None;
    /// An action, an array or a record has its texts here.
    std::optional<TraceTable::Signal> joined;
  };

  void join_actions() {
    TraceTable::Signal signal{"action",     std::vector<Type>(models_.size()), true, {},
                              is_position_, std::vector<Named>(models_.size())};
    signal.is_action = true;
    std::set<std::string> inputs;
    for (std::size_t trace = 0; trace < models_.size(); ++trace) {
      const Model& model = *models_[trace];
      std::vector<std::string>& values = signal.values.emplace_back();
      for (std::size_t step = 0; step < steps_ && !model.actions.empty(); ++step)
        values.push_back(action_text(evaluator_, model, (*traces_[trace])[step]));
      const std::vector<bool> is_of_action = action_inputs(model);
      for (VarId id = 0; id < is_of_action.size(); ++id) {
        if (is_of_action[id] && !model.variables[id].is_choice) inputs.insert(model.signal_of(id));
      }
      if (model.names.contains(signal.name)) signal.name = "ACTION";
    }
    if (inputs.empty()) return;
    std::erase_if(candidates_, [&](const Candidate& candidate) { return inputs.contains(candidate.name); });
    candidates_.insert(candidates_.begin(), {.name = signal.name, .role = Role::Action, .joined = signal});
  }

  /// Nothing if it is too wide.
  std::optional<TraceTable::Signal> whole_signal(const std::string& name) {
    TraceTable::Signal signal{name,         std::vector<Type>(models_.size()), true, {},
                              is_position_, std::vector<Named>(models_.size())};
    for (std::size_t trace = 0; trace < models_.size(); ++trace) {
      std::vector<std::string>& values = signal.values.emplace_back();
      std::vector<std::string>& marked = signal.marked.emplace_back();
      const std::optional<WholeValue> whole = WholeValue::of(*models_[trace], name);
      if (!whole && models_[trace]->names.contains(name)) return {};
      const Trace& valuations = *traces_[trace];
      std::vector<std::string> before;
      for (std::size_t step = 0; whole && step < steps_; ++step) {
        evaluator_.look_at(valuations[step], valuations[std::min(step + 1, valuations.size() - 1)]);
        std::vector<std::string> scalars = whole->scalars(evaluator_);
        if (values.emplace_back(whole->text(scalars)).size() * std::min<std::size_t>(models_.size(), 2) > kWidestWholes)
          return {};
        const std::vector<std::string> old = std::exchange(before, scalars);
        for (std::size_t i = 0; i < old.size(); ++i) scalars[i] += old[i] == scalars[i] ? "" : "*";
        marked.push_back(whole->text(scalars));
      }
    }
    return signal;
  }

  /// Each candidate becomes a part of the largest array or record around it that is narrow enough.
  void join_wholes() {
    std::map<std::string, std::optional<std::size_t>> places;
    for (Candidate& candidate : std::exchange(candidates_, {})) {
      const std::size_t trace =
          std::find_if(candidate.sources.begin(), candidate.sources.end(), has_value) - candidate.sources.begin();
      std::optional<std::size_t> place;
      for (const std::string& name :
           candidate.joined ? std::vector<std::string>() : wholes_around(*models_[trace], candidate.name)) {
        const auto [entry, is_new] = places.try_emplace(name);
        if (std::optional<TraceTable::Signal> signal = is_new ? whole_signal(name) : std::nullopt) {
          entry->second = candidates_.size();
          candidates_.push_back({.name = name, .joined = std::move(signal)});
        }
        place = entry->second;
        if (place) break;
      }
      if (!place) {
        candidates_.push_back(std::move(candidate));
        continue;
      }
      Candidate& whole = candidates_[*place];
      whole.mention = std::max(whole.mention, candidate.mention);
      whole.role = std::max(whole.role, candidate.role);
      whole.is_chosen |= candidate.is_chosen;
      whole.influences |= candidate.influences;
      whole.joined.value().is_input &= candidate.is_input;
    }
  }

  Candidate& candidate_named(const std::string& name) {
    const auto [entry, is_new] = index_of_.try_emplace(name, candidates_.size());
    if (is_new) candidates_.push_back({name, std::vector<Named>(models_.size())});
    return candidates_[entry->second];
  }

  Candidate& offer(const std::string& name) {
    Candidate& candidate = candidate_named(name);
    for (std::size_t trace = 0; trace < models_.size(); ++trace) {
      const auto named = models_[trace]->names.find(name);
      if (named != models_[trace]->names.end() && has_value(named->second)) candidate.sources[trace] = named->second;
    }
    return candidate;
  }

  /// A struct is shown as its members. Of a large one, only those count that differ between the traces.
  std::vector<std::string> parts_to_show(const std::string& name) {
    std::vector<std::string> parts = models_[0]->leaves_of(name);
    if (parts.size() <= kMostMembers) return parts;
    std::erase_if(parts, [&](const std::string& part) {
      Candidate own{part};
      for (const Model* model : models_)
        own.sources.push_back(model->names.contains(part) ? model->names.at(part) : Named());
      const TraceTable::Signal signal = signal_of(own);
      for (std::size_t step = 0; step < steps_; ++step) {
        if (signal.differs(step)) return false;
      }
      return true;
    });
    return parts.empty() ? std::vector{name} : parts;
  }

  TraceTable::Signal signal_of(const Candidate& candidate) {
    if (candidate.joined) return *candidate.joined;
    TraceTable::Signal signal{candidate.name, {}, candidate.is_input, {}, is_position_, candidate.sources};
    for (std::size_t trace = 0; trace < traces_.size(); ++trace) {
      std::vector<std::string>& values = signal.values.emplace_back();
      const Named& source = candidate.sources[trace];
      const Trace& valuations = *traces_[trace];
      signal.types.push_back(source.bits.empty() ? source.term.type
                                                 : Type{Type::Unsigned, static_cast<unsigned>(source.bits.size())});
      for (std::size_t step = 0; step < steps_ && has_value(source); ++step) {
        evaluator_.look_at(valuations[step], valuations[std::min(step + 1, valuations.size() - 1)]);
        values.push_back(text_of(evaluator_, source));
      }
    }
    return signal;
  }

  int relevance(const Candidate& candidate) {
    if (candidate.role == Role::Action) return 8;
    if (candidate.mention == 0 && !candidate.influences) return 0;
    const TraceTable::Signal signal = signal_of(candidate);
    bool differs = false;
    bool changes = false;
    for (std::size_t step = 0; step < steps_; ++step) {
      differs |= signal.differs(step);
      for (std::size_t trace = 0; trace < traces_.size(); ++trace)
        changes |= !signal.values[trace].empty() && signal.changes(trace, step);
    }
    const bool stands_out = traces_.size() == 1 ? changes || candidate.is_chosen : differs;
    if (!stands_out && candidate.name.starts_with('$')) return 0;
    if (stands_out) return candidate.mention == 2 ? 7 : candidate.is_chosen ? 6 : candidate.mention == 1 ? 4 : 2;
    return candidate.mention == 2 ? 5 : candidate.mention == 1 ? 3 : changes ? 1 : 0;
  }

  std::vector<std::size_t> choose_for_leak(std::vector<std::size_t> chosen) const {
    const auto role_of = [&](std::size_t index) {
      const Candidate& candidate = candidates_[index];
      return std::max(candidate.role, candidate.mention == 2   ? Role::Blamed
                                      : candidate.mention == 1 ? Role::Mentioned
                                                               : Role::None);
    };
    std::stable_sort(chosen.begin(), chosen.end(),
                     [&](std::size_t a, std::size_t b) { return role_of(a) > role_of(b); });
    std::size_t kept = 0;
    for (; kept < chosen.size() && role_of(chosen[kept]) != Role::None; ++kept) {
      if (kept >= (role_of(chosen[kept]) == Role::SteeringState ? kAlwaysShown : kMostShown)) break;
    }
    chosen.resize(kept);
    std::sort(chosen.begin(), chosen.end());
    return chosen;
  }

  std::vector<std::size_t> choose(bool all) {
    std::vector<std::size_t> chosen(candidates_.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    if (follows_leak_ && !all) return choose_for_leak(std::move(chosen));
    if (all || chosen.size() <= kAlwaysShown) return chosen;
    std::vector<int> scores;
    scores.reserve(candidates_.size());
    for (const Candidate& candidate : candidates_) scores.push_back(relevance(candidate));
    std::stable_sort(chosen.begin(), chosen.end(), [&](std::size_t a, std::size_t b) { return scores[a] > scores[b]; });
    const bool has_relevant = scores[chosen[0]] != 0;
    chosen.resize(std::min(chosen.size(), kMostShown));
    std::erase_if(chosen, [&](std::size_t index) { return has_relevant && scores[index] == 0; });
    std::sort(chosen.begin(), chosen.end());
    return chosen;
  }

  const Context& context_;
  std::vector<const Model*> models_;
  std::vector<const Trace*> traces_;
  std::size_t steps_;
  std::vector<bool> is_position_;
  bool follows_leak_ = false;
  Evaluator evaluator_{context_};
  std::vector<Candidate> candidates_;
  std::map<std::string, std::size_t> index_of_;
  std::map<std::string, int> mentioned_;
};

}  // namespace

std::string text_of_word(Value bits) { return fmt::format("0x{:x}", static_cast<std::uint64_t>(bits)); }

std::string text_of(Evaluator& evaluator, const Named& named) {
  if (named.labels != nullptr) {
    const auto label = named.labels->find(evaluator(named.term.value).value);
    if (label != named.labels->end()) return label->second;
  }
  if (named.is_memory_word) return text_of_word(evaluator(named.term.value).value);
  if (named.bits.empty()) {
    const Outcome outcome = evaluator(named.term.value);
    return outcome.faulted() ? "?" : named.term.type.format(outcome.value, evaluator.context());
  }
  std::vector<unsigned> digits((named.bits.size() + 3) / 4);
  for (std::size_t i = 0; i < named.bits.size(); ++i)
    digits[i / 4] |= (evaluator(named.bits[i]).is(true) ? 1U : 0U) << (i % 4);
  while (digits.size() > 1 && digits.back() == 0) digits.pop_back();
  return fmt::format("0x{:x}", fmt::join(digits.rbegin(), digits.rend(), ""));
}

bool TraceTable::Signal::differs(std::size_t step) const {
  if (!is_position.empty() && !is_position[step]) return false;
  const std::string* first = nullptr;
  for (const std::vector<std::string>& own : values) {
    if (own.empty()) continue;
    if (first != nullptr && *first != own[step]) return true;
    first = &own[step];
  }
  return false;
}

std::string TraceTable::label_of(std::size_t step) const {
  const std::optional<std::size_t> position = position_at(step);
  return position ? std::to_string(*position) : ".";
}

std::vector<std::string> TraceTable::notes(std::size_t step) const {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> all;
  if (step == divergence) {
    std::vector<std::string> names;
    for (const Signal& signal : signals) {
      if (signal.differs(step) && names.size() <= kMostNamed)
        names.push_back(names.size() == kMostNamed ? "..." : signal.name);
    }
    all.push_back(fmt::format("first difference: {}", fmt::join(names, ", ")));
  }
  if (step == decisive_step) all.push_back(decisive_note);
  if (step == loop) all.emplace_back("loop starts");
  return all;
}

namespace {

TraceTable table_in(Detail detail, const Context& context, const Checked& checked) {
  const Problem& problem = *checked.problem;
  const Property& property = problem.property;
  const Witness& witness = checked.result.witness.value();
  const std::optional<Blame>& blame = checked.result.blame;
  const std::vector<Moment> moments = witness.runs.empty() ? std::vector<Moment>() : moments_of(witness);
  const auto step_at = [&](std::size_t position) -> std::size_t {
    const auto is_there = [&](const Moment& moment) { return moment.position == position; };
    return moments.empty() ? position : std::find_if(moments.begin(), moments.end(), is_there) - moments.begin();
  };
  std::deque<Trace> padded;
  std::vector<const Trace*> traces;
  std::vector<std::string> names;
  for (const Trace& trace : witness.traces) {
    names.push_back(property.kind == Property::Kind::Hyper ? property.quantifiers[traces.size()].trace : "");
    traces.push_back(moments.empty() ? &trace : &padded.emplace_back(values_at(moments, witness, traces.size())));
  }
  TableBuilder builder(context, to_vector(std::span(problem.models).first(traces.size())), traces,
                       moments.empty() ? witness.answer_length() : moments.size());
  builder.compare_only_at_positions(moments);
  for (const Quantifier& quantifier : property.quantifiers) {
    for (const Mention& mention : quantifier.at ? quantifier.at->mentions : std::vector<Mention>())
      builder.mention(mention, false);
  }
  for (const Formula::Node& node : property.body.nodes) {
    for (const Mention& mention : node.mentions) builder.mention(mention, false);
  }
  for (const Mention& mention : blame ? blame->mentions : std::vector<Mention>{}) builder.mention(mention, true);
  for (const Claim& claim : checked.result.claims) {
    for (const Mention& mention : witness::mentions_below(property.body, claim.node)) builder.mention(mention, true);
  }
  for (std::size_t trace = 0; trace < traces.size(); ++trace)
    builder.mark_influence(trace, property.leaves_on(context.exprs, trace));
  if (const LeakPath path = leak_path(context, checked); !path.secrets.empty()) builder.follow(path);
  TraceTable table = builder.finish(std::move(names), detail);
  const bool refutes = checked.refutes();
  table.moments = moments;
  if (witness.loop && !witness.prefix) table.loop = step_at(*witness.loop);
  if (const std::vector<Claim>& claims = checked.result.claims; blame || !claims.empty()) {
    table.decisive_step = blame ? step_at(blame->position) : claims.back().last.value_or(claims.back().first);
    const bool lasts = blame ? property.body.nodes[blame->node].connective == Connective::Eventually && !blame->truth
                             : !claims.back().last;
    table.decisive_note = std::string(refutes ? "fails" : "met") + (lasts ? " from here on" : " here");
  } else if (witness.prefix) {
    table.decisive_step = step_at(*witness.prefix - 1);
    table.decisive_note = refutes ? "no candidate is left" : "met here";
  }
  return table;
}

}  // namespace

TraceTable table_of(const Context& context, const Checked& checked, bool all_signals) {
  return table_in(all_signals ? Detail::All : Detail::Relevant, context, checked);
}

TraceTable table_of_variables(const Context& context, const Checked& checked) {
  return table_in(Detail::EachVariable, context, checked);
}

TraceTable table_of(const Context& context, std::span<const ReachableFault::Path> paths, bool all_signals) {
  std::vector<const Model*> models;
  std::vector<const Trace*> traces;
  std::vector<std::string> names;
  for (const ReachableFault::Path& path : paths) {
    models.push_back(path.model);
    traces.push_back(&path.trace);
    names.push_back(path.name);
  }
  TableBuilder builder(context, models, traces, paths[0].trace.size());
  for (std::size_t trace = 0; trace < paths.size(); ++trace) builder.mark_influence(trace, models[trace]->next.exprs());
  return builder.finish(std::move(names), all_signals ? Detail::All : Detail::Relevant);
}

std::string value_at(const Context& context, const Model& model, const Mention& mention, const Witness& witness,
                     std::size_t step) {
  Evaluator evaluator(context);
  evaluator.look_at(witness.traces[mention.trace][step], witness.traces[mention.trace][step + 1]);
  if (mention.name.starts_with(kPastStem) && mention.type.kind == Type::Unsigned)
    return text_of_word(evaluator(mention.expr).value);
  const auto named = model.names.find(mention.name);
  const bool is_vector = named != model.names.end() && (!named->second.bits.empty() || named->second.labels != nullptr);
  return text_of(evaluator, is_vector ? named->second : Named{.term = {mention.type, mention.expr, {}}});
}

}  // namespace hypersafe::report
