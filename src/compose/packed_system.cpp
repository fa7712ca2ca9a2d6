#include "compose/packed_system.hpp"

#include "base/collections.hpp"
#include "compose/monitor.hpp"

namespace hypersafe::compose {
namespace {

using explore::Rows;
using explore::Status;
using search::Flag;
using search::Sink;

const explore::Agreed kNothingAgreed;

explore::Packing letter_of(const Copies* copies) {
  explore::Packing letter;
  if (copies == nullptr) return letter;
  for (const Total& atom : copies->atoms()) {
    for (const ExprId part : {atom.value, atom.fault}) letter.add(copies->search_context().context.exprs, part);
  }
  return letter;
}

}  // namespace

class PackedSystem::Worker {
 public:
  explicit Worker(PackedSystem& system)
      : system_(system),
        steps_(system.stepper_, system.budget_),
        state_words_(system.stepper_.state().words()),
        letter_words_(system.letter_.words()),
        truths_(system.letter_.size() / 2) {
    if (system.automaton_ != nullptr) cache_.emplace(*system.automaton_);
  }

  const explore::Stepper::Worker& steps() const { return steps_; }

  void expand(std::span<const Word> keys, Sink& sink) {
    const std::size_t words = system_.layout_.words();
    flags_.assign(keys.size() / words, 0);
    const std::span<const Status> statuses = run(keys, [&](const Rows& rows) {
      if (words == 1 && letter_words_.size() == 1) {
        offer_narrow(rows, keys.data(), sink);
      } else {
        for (std::size_t row = 0; row < rows.count; ++row) offer(rows, row, sink);
      }
      return true;
    });
    for (std::size_t i = 0; i < statuses.size(); ++i) {
      if (statuses[i] == Status::Moves && flags_[i] == 0) continue;
      if (statuses[i] == Status::Faults) raise(i, Flag::Fault);
      if (statuses[i] == Status::DeadEnd) system_.met_dead_end_ = true;
      if (statuses[i] == Status::DeadEnd && !cache_) raise(i, Flag::DeadEnd);
      for (unsigned flag = 0; flag < search::kFlags; ++flag) {
        if ((flags_[i] >> flag & 1) != 0) sink.flag(static_cast<Flag>(flag), &keys[i * words]);
      }
    }
  }

  void predecessors(std::span<const Word> keys, const Word* target, std::vector<Word>& found) {
    const std::size_t words = system_.layout_.words();
    const std::vector<Word> state = system_.state_of(target);
    const auto leads_there = [&](const spec::Automaton::Transition& t) {
      return t.target == system_.state_field().get(target);
    };
    run(keys, [&](const Rows& rows) {
      for (std::size_t row = 0; row < rows.count; ++row) {
        std::size_t same = 0;
        while (same < state_words_ && rows.column(same)[row] == state[same]) ++same;
        if (same != state_words_) continue;
        const std::vector<spec::Automaton::Transition>& transitions = step_at(rows, row).transitions;
        const Word* const key = &keys[rows.source[row] * words];
        const bool is_least = found.empty() || system_.precedes(key, &found[found.size() - words]);
        if (is_least && std::any_of(transitions.begin(), transitions.end(), leads_there))
          append(found, std::span(key, words));
      }
      return true;
    });
  }

 private:
  /// The monitor's one next state for a letter, where it has exactly one.
  struct Shortcut {
    Word letter = 0;
    State from = UINT32_MAX;
    State to = 0;
  };

  std::span<const Status> run(std::span<const Word> keys, const explore::RowConsumer& consume) {
    const std::size_t words = system_.layout_.words();
    const search::KeyLayout::Field& field = system_.state_field();
    states_.resize(keys.size() / words);
    field.get_all(keys.data(), words, states_.size(), states_.data());
    return steps_.step(keys.data(), words, states_.size(), consume);
  }

  void raise(std::size_t source, Flag flag) {
    flags_[source] |= static_cast<std::uint8_t>(1U << static_cast<unsigned>(flag));
  }

  const spec::Automaton::Step& step_at(const Rows& rows, std::size_t row) {
    static const spec::Automaton::Step kStay{{{0, {}}}};
    if (!cache_) return kStay;
    rows.copy(row, state_words_, letter_words_.size(), letter_words_.data());
    for (std::size_t atom = 0; atom < truths_.size(); ++atom) {
      const bool faults = system_.letter_.value(2 * atom + 1, letter_words_.data()) != 0;
      truths_[atom] = faults ? spec::Truth::Unknown
                             : static_cast<spec::Truth>(system_.letter_.value(2 * atom, letter_words_.data()));
    }
    return cache_->step(states_[rows.source[row]], truths_);
  }

  /// Returns the monitor's next state if it has exactly one, and that was offered.
  std::optional<State> offer(const Rows& rows, std::size_t row, Sink& sink) {
    const spec::Automaton::Step& step = step_at(rows, row);
    if (step.faults) raise(rows.source[row], Flag::GoalFault);
    std::size_t offered = 0;
    for (const spec::Automaton::Transition& transition : step.transitions) {
      if (spec::Automaton::is_complete(transition.target)) {
        raise(rows.source[row], Flag::Goal);
      } else if (transition.target > system_.state_field().last()) {
        raise(rows.source[row], Flag::Deferred);
      } else {
        Word* const key = sink.room();
        key[system_.layout_.words() - 1] = 0;
        rows.copy(row, 0, state_words_, key);
        system_.state_field().put(key, transition.target);
        sink.commit(key + system_.layout_.words());
        ++offered;
      }
    }
    if (offered == 0 && !system_.lost_step_) system_.lost_step_ = true;
    return offered == 1 && step.transitions.size() == 1 ? std::optional(step.transitions[0].target) : std::nullopt;
  }

  void offer_narrow(const Rows& rows, const Word* keys, Sink& sink) {
    const Word scale = system_.state_field().scale();
    const Word* const targets = rows.column(0);
    const Word* const letters = rows.column(1);
    const std::uint32_t* const sources = rows.source;
    const State* const states = states_.data();
    Word* out = sink.room();
    for (std::size_t row = 0, count = rows.count; row < count; ++row) {
      const State from = states[sources[row]];
      Shortcut& shortcut = shortcuts_[(letters[row] * 31 + from) % shortcuts_.size()];
      if (shortcut.letter == letters[row] && shortcut.from == from) [[likely]] {
        *out = targets[row] + shortcut.to * scale;
        out += *out != keys[sources[row]] ? 1 : 0;
        continue;
      }
      sink.commit(out);
      if (const std::optional<State> to = offer(rows, row, sink)) shortcut = {letters[row], from, *to};
      out = sink.room();
    }
    sink.commit(out);
  }

  PackedSystem& system_;
  explore::Stepper::Worker steps_;
  std::optional<StepCache> cache_;
  std::size_t state_words_;
  std::vector<Word> letter_words_;
  std::vector<spec::Truth> truths_;
  std::vector<State> states_;
  std::vector<std::uint8_t> flags_;
  std::array<Shortcut, 256> shortcuts_;
};

PackedSystem::PackedSystem(const SearchContext& search_context, const Slice& slice, Copies* copies,
                           spec::Automaton* automaton)
    : budget_(search_context.budget),
      copies_(copies),
      automaton_(automaton),
      letter_(letter_of(copies)),
      stepper_(search_context.context.exprs, slice, {letter_}, copies != nullptr && copies->source(0).stutters,
               search_context.reductions.cases ? &kNothingAgreed : nullptr),
      workers_(search_context.workers.count()) {}

PackedSystem::PackedSystem(Copies& copies, spec::Automaton& automaton)
    : PackedSystem(copies.search_context(), copies.source(0).slice, &copies, &automaton) {}

PackedSystem::PackedSystem(const SearchContext& search_context, const Slice& slice)
    : PackedSystem(search_context, slice, nullptr, nullptr) {}

PackedSystem::~PackedSystem() = default;

PackedSystem::Worker& PackedSystem::worker_at(unsigned index) {
  if (!workers_[index]) workers_[index] = std::make_unique<Worker>(*this);
  return *workers_[index];
}

void PackedSystem::transfer(Archive& archive) {
  for (std::atomic<bool>* flag : {&lost_step_, &met_dead_end_}) *flag = archive.size(*flag ? 1 : 0) != 0;
  lay_out(archive.size(layout_.size() == 0 ? 0 : state_field().last()));
}

void PackedSystem::grow(const search::Level& /*level*/) {
  if (automaton_ != nullptr && automaton_->agree_on_states()) workers_ = decltype(workers_)(workers_.size());
  const Word last_state = automaton_ == nullptr ? 0 : low_mask(bits_for(automaton_->incomplete_states()));
  if (layout_.size() == 0 || last_state != state_field().last()) lay_out(last_state);
}

// A word of the state ends only where the next field would not fit, so no two of them merge here.
void PackedSystem::lay_out(Word last_state) {
  layout_ = {};
  for (std::size_t word = 0; word < stepper_.state().words(); ++word)
    layout_.add(stepper_.state().layout.bits_in(word));
  layout_.add(std::bit_width(last_state));
}

void PackedSystem::initial(std::size_t /*part*/, Sink& sink, unsigned worker) {
  const Status status = worker_at(worker).steps().initial([&](const Rows& rows) {
    Word* key = sink.room();
    for (std::size_t row = 0; row < rows.count; ++row, key += layout_.words()) {
      key[layout_.words() - 1] = 0;
      rows.copy(row, 0, stepper_.state().words(), key);
    }
    sink.commit(key);
    return true;
  });
  has_faulty_start_ = status == Status::Faults;
}

void PackedSystem::expand(std::span<const Word> keys, Sink& sink, unsigned worker) {
  if (!has_faulty_start_) worker_at(worker).expand(keys, sink);
}

void PackedSystem::predecessors(std::span<const Word> keys, const Word* target, std::vector<Word>& found,
                                unsigned worker) {
  worker_at(worker).predecessors(keys, target, found);
}

bool PackedSystem::precedes(const Word* a, const Word* b) const {
  for (std::size_t word = 0; word + 1 < layout_.size(); ++word) {
    if (layout_[word].get(a) != layout_[word].get(b)) return layout_[word].get(a) < layout_[word].get(b);
  }
  return automaton_ != nullptr &&
         automaton_->precedes(static_cast<State>(state_field().get(a)), static_cast<State>(state_field().get(b)));
}

std::vector<Word> PackedSystem::state_of(const Word* key) const {
  std::vector<Word> state;
  for (std::size_t word = 0; word + 1 < layout_.size(); ++word) state.push_back(layout_[word].get(key));
  return state;
}

Tuple PackedSystem::tuple_of(const search::Key& key) {
  return {{copies_->source(0).explorer->intern(state_of(key.data()).data())},
          static_cast<State>(state_field().get(key.data()))};
}

Path PackedSystem::path_through(const std::vector<search::Key>& keys) {
  const Monitor monitor(*copies_, *automaton_);
  AutomatonStepper stepper(monitor, true);
  Join join(1);
  Tuple from = tuple_of(keys[0]);
  Path path{{from.ids}, {}};
  for (const search::Key& key : std::span(keys).subspan(1)) {
    Tuple to = tuple_of(key);
    copies_->ensure_expanded(0, from.ids[0]);
    const JointMoves& joint = stepper.joint_moves(from.ids, from.state);
    const auto move = std::find_if(joint.moves.begin(), joint.moves.end(), [&](const JointMoves::Move& candidate) {
      load_targets(*copies_, from.ids, joint.groups_of(candidate), join);
      return candidate.target == to.state && contains(join.items[0], to.ids[0]);
    });
    if (move == joint.moves.end()) throw std::logic_error("a step of the search is no step of the graph");
    path.extend(*copies_, joint.groups_of(*move), to.ids);
    from = std::move(to);
  }
  return path;
}

}  // namespace hypersafe::compose
