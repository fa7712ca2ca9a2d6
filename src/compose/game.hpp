#pragma once

#include "compose/copies.hpp"

namespace hypersafe::compose {

/// At each position one player picks a challenge, and the other a response to it, which leads to the next position. The
/// responder wins if it can always respond, and either accepts again and again or sees one condition missed for ever.
struct Game {
  using Position = std::uint32_t;
  /// Each challenge is its set of missed conditions, the number of its responses, and those. A response is twice its
  /// position, plus one if it accepts.
  using Challenges = std::span<const std::uint32_t>;

  std::size_t conditions = 0;
  Challenges openings;
  std::span<const Challenges> challenges;
};

struct GameResult {
  enum Outcome { Won, Lost, TooLarge };

  Outcome outcome;
  std::size_t positions;
  std::size_t moves;
};

/// Whether the responder wins. It gives up after the work that a game of `most_moves` moves usually takes.
GameResult::Outcome solve(const Game& game, const SearchContext& context, std::size_t most_moves);

}  // namespace hypersafe::compose
