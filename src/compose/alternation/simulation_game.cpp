#include "compose/alternation/simulation_game.hpp"

#include <numeric>

#include "base/collections.hpp"
#include "platform/atomic_ref.hpp"

namespace hypersafe::compose {
namespace {

using Position = std::uint32_t;

constexpr std::size_t kPositionsPerTask = 128;

/// A position is an id per outer trace, a state of the formula's outer part if it has one, and a state of the
/// candidates. There the outer traces pick a challenge, which is a step with an arc of that part, and the candidates
/// pick a response to it. Accepting arcs of the outer part are one more condition of fairness.
class Arena {
 public:
  /// Of a position: for each challenge, its set of missed conditions, the number of its responses, and those. A
  /// response is twice its position, plus one if it accepts.
  using Challenges = std::span<const std::uint32_t>;

  Arena(const Copies& copies, InnerQuantifiers& inner, std::size_t most_moves)
      : copies_(copies),
        candidates_(inner.candidates()),
        outer_part_(inner.outer_part()),
        traces_(inner.traces()),
        challengers_(traces_ + (outer_part_ != nullptr ? 1 : 0)),
        most_moves_(most_moves) {
    for (std::size_t trace = 0; trace < traces_; ++trace) {
      const std::vector<Fairness>& fairness = copies.source(trace).slice.total->fairness;
      for (std::size_t i = 0; i < copies.fairness_conditions(trace) && conditions() < kMostConditions; ++i) {
        if (fairness[i].request == kTrue) justice_.emplace_back(trace, 2 * i + 1);
      }
    }
  }

  /// False if it has too many moves.
  bool build() {
    Step start(challengers_);
    if (outer_part_ != nullptr) start.targets.back() = outer_part_->initial();
    for (const Acceptor::State state : candidates_.initial()) start.arcs.push_back({state, false});
    for (std::size_t trace = 0; trace < traces_; ++trace) start.targets[trace] = copies_.graph(trace).initial;
    add_challenges(start, 0, openings_);
    while (challenges_.size() < positions_.size() && !is_too_large()) {
      const std::size_t first = challenges_.size();
      const std::size_t first_block = blocks_.size();
      challenges_.resize(positions_.size());
      blocks_.resize(first_block + (challenges_.size() - first + kPositionsPerTask - 1) / kPositionsPerTask);
      copies_.search_context().workers.run(blocks_.size() - first_block, [&](std::size_t task, unsigned worker) {
        const std::size_t begin = first + task * kPositionsPerTask;
        expand(begin, std::min(begin + kPositionsPerTask, challenges_.size()), worker, blocks_[first_block + task]);
      });
      positions_.tidy();
    }
    return !is_too_large();
  }

  std::size_t size() const { return positions_.size(); }
  std::size_t moves() const { return moves_; }
  std::size_t conditions() const { return justice_.size() + challengers_ - traces_; }
  Challenges openings() const { return openings_; }
  Challenges challenges_at(Position position) const { return challenges_[position]; }

 private:
  /// Fewer assumptions only make the game harder to win.
  static constexpr std::size_t kMostConditions = 32;

  struct Step {
    explicit Step(std::size_t traces) : targets(traces), choice(traces), position(traces + 1) {}

    std::vector<Acceptor::Arc> arcs;
    std::vector<Acceptor::Arc> outer_arcs;
    std::vector<std::vector<StateId>> targets;
    std::vector<std::uint32_t> choice;
    std::vector<std::uint32_t> position;
    std::size_t uncounted_moves = 0;
  };

  bool is_too_large() const { return moves_.load(std::memory_order_relaxed) > most_moves_; }

  /// One for each tuple of targets.
  void add_challenges(Step& step, std::uint32_t missed, std::vector<std::uint32_t>& out) {
    constexpr std::size_t kMovesPerCount = 1024;
    auto moves = static_cast<double>(step.arcs.size() + 1);
    for (const std::vector<StateId>& targets : step.targets) moves *= static_cast<double>(targets.size());
    step.uncounted_moves += static_cast<std::size_t>(std::min(moves, static_cast<double>(most_moves_ + 1)));
    if (step.uncounted_moves >= kMovesPerCount) moves_ += std::exchange(step.uncounted_moves, 0);
    if (moves == 0 || is_too_large()) return;
    do {
      if (out.size() % kMovesPerCount < step.arcs.size() + 2) copies_.search_context().budget.check();
      for (std::size_t i = 0; i < challengers_; ++i) step.position[i] = step.targets[i][step.choice[i]];
      out.push_back(missed);
      out.push_back(static_cast<std::uint32_t>(step.arcs.size()));
      for (const Acceptor::Arc arc : step.arcs) {
        step.position.back() = arc.target;
        out.push_back(positions_.intern(step.position) << 1 | (arc.accepting ? 1 : 0));
      }
    } while (next_tuple(step.choice, [&](std::size_t trace) { return step.targets[trace].size(); }));
  }

  /// False if the step is a challenge that has no response.
  bool answer_step(std::span<const std::uint32_t> position, Acceptor::Labels labels, std::uint32_t missed,
                   unsigned worker, Step& step, std::vector<std::uint32_t>& out) {
    step.arcs.clear();
    if (outer_part_ != nullptr) {
      step.outer_arcs.clear();
      outer_part_->step(position[traces_], labels, worker, step.outer_arcs);
      if (step.outer_arcs.empty()) return true;
    }
    candidates_.step(position.back(), labels, worker, step.arcs);
    if (outer_part_ == nullptr) add_challenges(step, missed, out);
    for (const Acceptor::Arc arc : step.outer_arcs) {
      step.targets.back().assign(1, arc.target);
      add_challenges(step, missed | (arc.accepting ? 0U : 1U) << justice_.size(), out);
    }
    return !step.arcs.empty();
  }

  void expand(Position from, unsigned worker, Step& step, std::vector<std::uint32_t>& out) {
    const std::span<const std::uint32_t> ids = positions_[from];
    const auto shape = [&](std::size_t trace) { return copies_.graph(trace).shape_of(ids[trace]); };
    for (std::size_t trace = 0; trace < traces_; ++trace) {
      if (shape(trace).groups() == 0) return;
    }
    std::vector<std::uint32_t> groups(traces_);
    std::vector<LabelId> labels(traces_);
    do {
      for (std::size_t trace = 0; trace < traces_; ++trace) {
        labels[trace] = shape(trace).label(groups[trace]);
        step.targets[trace].clear();
        for (const std::uint32_t offset : shape(trace).offsets(groups[trace]))
          step.targets[trace].push_back(copies_.graph(trace).targets_of(ids[trace])[offset]);
      }
      std::uint32_t missed = 0;
      for (std::size_t i = 0; i < justice_.size(); ++i) {
        const auto [trace, column] = justice_[i];
        missed |= (copies_.graph(trace).values_of_label(labels[trace])[column] == 0 ? 1U : 0U) << i;
      }
      // One challenge without a response settles the position.
      if (!answer_step(ids, labels, missed, worker, step, out)) return;
    } while (!is_too_large() && next_tuple(groups, [&](std::size_t trace) { return shape(trace).groups(); }));
  }

  void expand(std::size_t begin, std::size_t end, unsigned worker, std::vector<std::uint32_t>& block) {
    copies_.search_context().budget.check();
    Step step(challengers_);
    std::vector<std::size_t> ends{0};
    for (std::size_t position = begin; position < end && !is_too_large(); ++position) {
      expand(static_cast<Position>(position), worker, step, block);
      ends.push_back(block.size());
    }
    moves_ += step.uncounted_moves;
    block.shrink_to_fit();
    for (std::size_t i = 1; i < ends.size(); ++i)
      challenges_[begin + i - 1] = Challenges(block).subspan(ends[i - 1], ends[i] - ends[i - 1]);
  }

  const Copies& copies_;
  Projection& candidates_;
  Acceptor* outer_part_;
  std::size_t traces_;
  /// It counts the outer traces and the outer part.
  std::size_t challengers_;
  std::size_t most_moves_;
  /// The trace, and the column of the grant.
  std::vector<std::pair<std::size_t, std::size_t>> justice_;
  SharedInterner positions_;
  std::vector<std::uint32_t> openings_;
  std::deque<std::vector<std::uint32_t>> blocks_;
  std::vector<Challenges> challenges_;
  std::atomic<std::size_t> moves_ = 0;
};

/// The candidates win on the greatest set Z from which they can force, in a finite number of stages, either an
/// accepting response into Z or that one condition is missed for ever. That is the fixpoint of generalized reactivity
/// (Piterman, Pnueli and Sa'ar). Each fixpoint is found by sweeps over the positions still in question, the deepest
/// first.
class Solver {
 public:
  Solver(const Arena& arena, const SearchContext& context, std::size_t most_visits)
      : arena_(arena), context_(context), visits_left_(most_visits), ranks_(arena.size(), Rank::Open) {}

  GameResult::Outcome solve() {
    std::vector<Position> open(arena_.size());
    std::iota(open.rbegin(), open.rend(), 0);
    const auto stays = [](std::uint32_t /*missed*/, Rank target, bool /*accepts*/) { return target != Rank::Lost; };
    for (bool has_shrunk = true; has_shrunk;) {
      shrink(open, Rank::Lost, stays);
      if (visits_left_ == 0) return GameResult::TooLarge;
      if (!answers_all(arena_.openings(), stays)) return GameResult::Lost;
      const std::size_t before = open.size();
      keep_progressing(open);
      has_shrunk = open.size() != before;
    }
    return visits_left_ == 0 ? GameResult::TooLarge : GameResult::Won;
  }

 private:
  /// Open is in Z. Held is in the set of this stage, and Won in that of an earlier one.
  enum class Rank : std::uint8_t { Lost, Open, Held, Won };

  Rank rank_of(Position position) { return platform::atomic_ref(ranks_[position]).load(std::memory_order_relaxed); }
  void set_ranks(std::span<const Position> positions, Rank rank) {
    for (const Position position : positions) ranks_[position] = rank;
  }

  template <class IsGood>
  bool answers_all(Arena::Challenges challenges, IsGood is_good) {
    for (std::size_t at = 0; at < challenges.size(); at += 2 + challenges[at + 1]) {
      const Arena::Challenges responses = challenges.subspan(at + 2, challenges[at + 1]);
      const auto serves = [&](std::uint32_t response) {
        return is_good(challenges[at], rank_of(response >> 1), (response & 1) != 0);
      };
      if (std::none_of(responses.begin(), responses.end(), serves)) return false;
    }
    return true;
  }

  /// Takes out, and gives this rank to, the positions with a challenge that has no good response.
  template <class IsGood>
  void shrink(std::vector<Position>& positions, Rank rank, IsGood is_good) {
    constexpr std::size_t kPositionsPerSweepTask = 2048;
    for (std::size_t before = 0; visits_left_ != 0 && std::exchange(before, positions.size()) != positions.size();) {
      visits_left_ -= std::min(visits_left_, positions.size());
      const std::size_t tasks = (positions.size() + kPositionsPerSweepTask - 1) / kPositionsPerSweepTask;
      context_.workers.run(tasks, [&](std::size_t task, unsigned /*worker*/) {
        context_.budget.check();
        const std::span<const Position> rest = std::span(positions).subspan(task * kPositionsPerSweepTask);
        for (const Position position : rest.first(std::min(rest.size(), kPositionsPerSweepTask))) {
          if (!answers_all(arena_.challenges_at(position), is_good))
            platform::atomic_ref(ranks_[position]).store(rank, std::memory_order_relaxed);
        }
      });
      std::erase_if(positions, [&](Position position) { return ranks_[position] == rank; });
    }
  }

  /// Leaves the positions that some stage wins.
  void keep_progressing(std::vector<Position>& open) {
    std::vector<Position> rest = open;
    const std::size_t conditions = std::max<std::size_t>(arena_.conditions(), 1);
    for (std::size_t stage = 0, idle = 0; idle < conditions && !rest.empty() && visits_left_ != 0; ++stage) {
      std::vector<Position> held = rest;
      set_ranks(held, Rank::Held);
      shrink(held, Rank::Open, [condition = stage % conditions](std::uint32_t missed, Rank target, bool accepts) {
        return target >= (accepts ? Rank::Open : (missed >> condition & 1) != 0 ? Rank::Held : Rank::Won);
      });
      set_ranks(held, Rank::Won);
      std::erase_if(rest, [&](Position position) { return ranks_[position] == Rank::Won; });
      idle = held.empty() ? idle + 1 : 0;
    }
    set_ranks(rest, Rank::Lost);
    std::erase_if(open, [&](Position position) { return ranks_[position] == Rank::Lost; });
    set_ranks(open, Rank::Open);
  }

  const Arena& arena_;
  const SearchContext& context_;
  std::size_t visits_left_;
  std::vector<Rank> ranks_;
};

}  // namespace

GameResult play_simulation_game(const Copies& copies, InnerQuantifiers& inner, std::size_t most_moves) {
  constexpr std::size_t kVisitsPerMove = 4;
  Arena arena(copies, inner, most_moves);
  const GameResult::Outcome outcome = arena.build()
                                          ? Solver(arena, copies.search_context(), kVisitsPerMove * most_moves).solve()
                                          : GameResult::TooLarge;
  return {outcome, arena.size(), arena.moves()};
}

}  // namespace hypersafe::compose
