#include "compose/alternation/simulation_game.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {
namespace {

using Position = Game::Position;
using Challenges = Game::Challenges;

constexpr std::size_t kPositionsPerTask = 128;

/// A position is an id per outer trace, a state of the formula's outer part if it has one, and a state of the
/// candidates. There the outer traces pick a challenge, which is a step with an arc of that part, and the candidates
/// pick a response to it. Accepting arcs of the outer part are one more condition of fairness.
class Arena {
 public:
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
  Game game() const { return {conditions(), openings_, challenges_}; }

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

}  // namespace

GameResult play_simulation_game(const Copies& copies, InnerQuantifiers& inner, std::size_t most_moves) {
  Arena arena(copies, inner, most_moves);
  const GameResult::Outcome outcome =
      arena.build() ? solve(arena.game(), copies.search_context(), most_moves) : GameResult::TooLarge;
  return {outcome, arena.size(), arena.moves()};
}

}  // namespace hypersafe::compose
