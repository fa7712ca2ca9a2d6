#pragma once

#include "compose/alternation/inner_quantifiers.hpp"
#include "compose/game.hpp"

namespace hypersafe::compose {

/// Plays the outer traces against the next block, which must answer each of their steps at once, without knowing the
/// later ones. It wins if it can always answer, and its run is accepted whenever the outer traces are just. Then every
/// tuple of outer traces has an answer. A loss says nothing, since an answer may need to know the future.
///
/// The graphs must be complete and free of faults. It gives up after about `most_moves` moves.
GameResult play_simulation_game(const Copies& copies, InnerQuantifiers& inner, std::size_t most_moves);

}  // namespace hypersafe::compose
