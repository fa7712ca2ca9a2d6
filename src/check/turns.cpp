#include "check/turns.hpp"

#include <algorithm>

namespace hypersafe::check {

// Hard pieces are often hard for one reason, such as a large graph that the first to finish leaves for all. So the
// later ones get shorter first turns, and wait longer for their next. All that they throw away is then in proportion to
// the time of the first.
void Turns::run() {
  constexpr double kShortestSeconds = 0.2;
  constexpr double kGrowth = 4;
  for (double hard_pieces = 0; !waiting_.empty();) {
    auto next = waiting_.extract(waiting_.begin());
    Turn& turn = next.mapped();
    if (turn.rank == 0) turn.seconds = std::max(kShortestSeconds, kFirstSeconds / (1 + hard_pieces));
    if (turn.work(waiting_.empty() ? std::nullopt : std::optional(turn.seconds))) continue;
    if (turn.rank == 0) turn.rank = ++hard_pieces;
    turn.seconds *= kGrowth;
    next.key() = turn.seconds * turn.rank * turn.rank;
    waiting_.insert(std::move(next));
  }
}

}  // namespace hypersafe::check
