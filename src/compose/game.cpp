#include "compose/game.hpp"

#include <numeric>

#include "platform/atomic_ref.hpp"

namespace hypersafe::compose {
namespace {

using Position = Game::Position;

/// The stage of a position from which the responder does not win.
constexpr std::uint32_t kNoStage = UINT32_MAX;

/// The stages are a strategy: each challenge has a response that accepts, or leads to an earlier stage, or keeps the
/// stage while the condition of that stage is missed.
bool is_winning(const Game& game, std::span<const std::uint32_t> stages) {
  const auto is_served = [&](Game::Challenges rest, std::uint32_t stage) {
    for (; !rest.empty(); rest = rest.subspan(2 + rest[1])) {
      const bool may_stay = game.conditions != 0 && (rest[0] >> stage % game.conditions & 1) != 0;
      bool has_response = false;
      for (const std::uint32_t response : rest.subspan(2, rest[1])) {
        const std::uint32_t next = stages[response / 2];
        has_response |= next != kNoStage && (response % 2 == 1 || next < stage || (next == stage && may_stay));
      }
      if (!has_response) return false;
    }
    return true;
  };
  for (std::size_t position = 0; position < stages.size(); ++position) {
    if (stages[position] != kNoStage && !is_served(game.challenges[position], stages[position])) return false;
  }
  return is_served(game.openings, kNoStage);
}

/// The responder wins on the greatest set Z from which it can force, in a finite number of stages, either an
/// accepting response into Z or that one condition is missed for ever. That is the fixpoint of generalized reactivity
/// (Piterman, Pnueli and Sa'ar). Each fixpoint is found by sweeps over the positions still in question, the deepest
/// first.
class Solver {
 public:
  Solver(const Game& game, const SearchContext& context, std::size_t most_visits)
      : game_(game), context_(context), visits_left_(most_visits), ranks_(game.challenges.size(), Rank::Open) {}

  GameResult::Outcome solve() {
    std::vector<Position> open(game_.challenges.size());
    std::iota(open.rbegin(), open.rend(), 0);
    const auto stays = [](std::uint32_t /*missed*/, Rank target, bool /*accepts*/) { return target != Rank::Lost; };
    for (bool has_shrunk = true; has_shrunk;) {
      shrink(open, Rank::Lost, stays);
      if (visits_left_ == 0) return GameResult::TooLarge;
      if (!answers_all(game_.openings, stays)) return GameResult::Lost;
      const std::size_t before = open.size();
      keep_progressing(open);
      has_shrunk = open.size() != before;
    }
    if (visits_left_ == 0) return GameResult::TooLarge;
    if (!is_winning(game_, stages_)) throw std::logic_error("a strategy for the inner traces fails its recheck");
    return GameResult::Won;
  }

 private:
  /// Open is in Z. Held is in the set of this stage, and Won in that of an earlier one.
  enum class Rank : std::uint8_t { Lost, Open, Held, Won };

  Rank rank_of(Position position) { return platform::atomic_ref(ranks_[position]).load(std::memory_order_relaxed); }
  void set_ranks(std::span<const Position> positions, Rank rank) {
    for (const Position position : positions) ranks_[position] = rank;
  }

  template <class IsGood>
  bool answers_all(Game::Challenges challenges, IsGood is_good) {
    for (std::size_t at = 0; at < challenges.size(); at += 2 + challenges[at + 1]) {
      const Game::Challenges responses = challenges.subspan(at + 2, challenges[at + 1]);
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
          if (!answers_all(game_.challenges[position], is_good))
            platform::atomic_ref(ranks_[position]).store(rank, std::memory_order_relaxed);
        }
      });
      std::erase_if(positions, [&](Position position) { return ranks_[position] == rank; });
    }
  }

  /// Leaves the positions that some stage wins.
  void keep_progressing(std::vector<Position>& open) {
    std::vector<Position> rest = open;
    stages_.assign(ranks_.size(), kNoStage);
    const std::size_t conditions = std::max<std::size_t>(game_.conditions, 1);
    for (std::size_t stage = 0, idle = 0; idle < conditions && !rest.empty() && visits_left_ != 0; ++stage) {
      std::vector<Position> held = rest;
      set_ranks(held, Rank::Held);
      shrink(held, Rank::Open, [condition = stage % conditions](std::uint32_t missed, Rank target, bool accepts) {
        return target >= (accepts ? Rank::Open : (missed >> condition & 1) != 0 ? Rank::Held : Rank::Won);
      });
      set_ranks(held, Rank::Won);
      for (const Position position : held) stages_[position] = static_cast<std::uint32_t>(stage);
      std::erase_if(rest, [&](Position position) { return ranks_[position] == Rank::Won; });
      idle = held.empty() ? idle + 1 : 0;
    }
    set_ranks(rest, Rank::Lost);
    std::erase_if(open, [&](Position position) { return ranks_[position] == Rank::Lost; });
    set_ranks(open, Rank::Open);
  }

  const Game& game_;
  const SearchContext& context_;
  std::size_t visits_left_;
  std::vector<Rank> ranks_;
  std::vector<std::uint32_t> stages_;
};

}  // namespace

GameResult::Outcome solve(const Game& game, const SearchContext& context, std::size_t most_moves) {
  constexpr std::size_t kVisitsPerMove = 4;
  return Solver(game, context, kVisitsPerMove * most_moves).solve();
}

}  // namespace hypersafe::compose
