#pragma once

#include "engines/bdd/arena.hpp"

namespace hypersafe::engines {

/// How well the inner side can answer the outer one step by step.
struct BddGame {
  /// Entry n has the positions at which it can answer n more challenges.
  std::vector<Bdd> lasting{bddtrue};
  /// From these it wins. It has none unless the game was solved to its end.
  Bdd winning = bddfalse;
  /// It then has a fair run beside every fair run of the outer side.
  bool is_won = false;
};

/// The game is left as soon as `lasting` shows that it is lost.
BddGame play_game(const BddArena& arena);

}  // namespace hypersafe::engines
