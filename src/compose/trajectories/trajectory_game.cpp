#include "base/collections.hpp"
#include "compose/trajectories/paced_problem.hpp"

namespace hypersafe::compose {
namespace {

using Alignment = Alignments::Alignment;

/// A position is the node of each outer word with the node after it, an alignment, and the condition that the
/// trajectory must meet next. The challenge is to show each node that is still unknown, and the response is a step.
class TrajectoryArena {
 public:
  TrajectoryArena(const PacedProblem& problem, std::size_t most_moves)
      : problem_(problem),
        most_moves_(most_moves),
        words_(problem.property.outer_block(), Spelling{{0}}),
        alignments_(&problem.body, problem.words.size(), problem.words.size(), problem.tracks(words_),
                    problem.context.budget) {}

  GameResult play() {
    std::vector<std::uint32_t> openings;
    const std::vector<Alignment> starts = alignments_.initial();
    for_each_challenge(std::vector(outer(), Words::kStart), std::vector(outer(), kUnknown), [&](const Nodes& first) {
      append(openings, std::array{0U, static_cast<std::uint32_t>(starts.size())});
      for (const Alignment& start : starts)
        openings.push_back(position_of(first, Nodes(outer(), kUnknown), start, 0) << 1);
    });
    std::vector<std::vector<std::uint32_t>> blocks;
    while (blocks.size() < positions_.size() && moves_ <= most_moves_)
      blocks.push_back(challenges_at(static_cast<Game::Position>(blocks.size())));
    const std::vector<Game::Challenges> challenges(blocks.begin(), blocks.end());
    return {
        moves_ > most_moves_ ? GameResult::TooLarge : solve({0, openings, challenges}, problem_.context, most_moves_),
        positions_.size(), moves_};
  }

 private:
  using Nodes = std::vector<Words::Node>;
  static constexpr Words::Node kUnknown = UINT32_MAX;
  static constexpr Words::Node kHalted = UINT32_MAX - 1;

  std::size_t outer() const { return words_.size(); }

  Game::Position position_of(Nodes code, const Nodes& ahead, const Alignment& alignment, std::uint32_t awaited) {
    append(code, ahead);
    code.push_back(awaited);
    code.insert(code.end(), alignment.begin() + static_cast<std::ptrdiff_t>(outer()), alignment.end());
    ++moves_;
    return positions_.intern(code);
  }

  template <class Visit>
  void for_each_challenge(const Nodes& now, Nodes ahead, Visit visit) {
    std::vector<Nodes> options;
    for (std::size_t trace = 0; trace < outer(); ++trace) {
      Words& words = problem_.words[trace];
      Nodes& own = options.emplace_back(ahead[trace] == kUnknown ? words.after(now[trace]) : Nodes{ahead[trace]});
      if (ahead[trace] == kUnknown && words.may_halt(now[trace])) own.push_back(kHalted);
      if (own.empty()) return;
    }
    std::vector<std::size_t> choice(outer());
    do {
      for (std::size_t trace = 0; trace < outer(); ++trace) ahead[trace] = options[trace][choice[trace]];
      visit(ahead);
    } while (moves_ <= most_moves_ && next_tuple(choice, [&](std::size_t trace) { return options[trace].size(); }));
  }

  /// The step meets these conditions. Asking for the grant of an inner trace without its request is only stricter.
  std::vector<bool> conditions_met(const Alignment& from, std::uint64_t moved, bool accepts) const {
    std::vector<bool> is_met{accepts};
    for (std::size_t track = 0; track < alignments_.tracks().size(); ++track) {
      const Runs& runs = *alignments_.tracks()[track].runs;
      is_met.push_back((moved >> track & 1) != 0);
      for (std::size_t i = 0; track >= outer() && i < runs.conditions(); ++i)
        is_met.push_back(runs.grants(from[track], i));
    }
    return is_met;
  }

  std::vector<std::uint32_t> challenges_at(Game::Position position) {
    const std::span<const std::uint32_t> code = positions_[position];
    const Nodes now = to_vector(code.first(outer()));
    const Nodes known = to_vector(code.subspan(outer(), outer()));
    const std::uint32_t awaited = code[2 * outer()];
    Alignment from(outer());
    append(from, code.subspan(2 * outer() + 1));
    std::vector<std::uint32_t> challenges;
    if (alignments_.is_settled(from)) return challenges;
    for (std::size_t trace = 0; trace < outer(); ++trace)
      words_[trace].letters[0] = problem_.words[trace].letter(now[trace]);
    for_each_challenge(now, known, [&](const Nodes& ahead) {
      std::vector<std::uint32_t> responses;
      alignments_.step(from, [&](const Alignment& next, std::uint64_t moved, bool accepts) {
        Nodes then = now;
        Nodes beyond = ahead;
        for (std::size_t trace = 0; trace < outer(); ++trace) {
          if ((moved >> trace & 1) != 0 && ahead[trace] != kHalted)
            then[trace] = std::exchange(beyond[trace], kUnknown);
        }
        const std::vector<bool> is_met = conditions_met(from, moved, accepts);
        std::uint32_t unmet = awaited;
        while (unmet < is_met.size() && is_met[unmet]) ++unmet;
        const bool has_all = unmet == is_met.size();
        responses.push_back(position_of(std::move(then), beyond, next, has_all ? 0 : unmet) << 1 | (has_all ? 1 : 0));
      });
      append(challenges, std::array{0U, static_cast<std::uint32_t>(responses.size())});
      append(challenges, responses);
    });
    return challenges;
  }

  const PacedProblem& problem_;
  std::size_t most_moves_;
  /// Each has only its present letter.
  std::vector<Spelling> words_;
  Alignments alignments_;
  Interner<std::uint32_t> positions_;
  std::size_t moves_ = 0;
};

}  // namespace

GameResult play_trajectory_game(const PacedProblem& problem, std::size_t most_moves) {
  return TrajectoryArena(problem, most_moves).play();
}

}  // namespace hypersafe::compose
