#pragma once

#include "engines/bdd/strategy.hpp"
#include "problem/task.hpp"

namespace hypersafe::engines {

/// How well the inner side can answer the outer one step by step.
struct BddGame {
  /// Entry n has the positions at which it can answer n more challenges.
  std::vector<Bdd> lasting{bddtrue};
  /// It wins from no position unless the game was solved to its end.
  BddStrategy strategy;
  /// The inner side can answer as many challenges as were asked for.
  bool lasts = false;
  /// It has a fair run beside every fair run of the outer side.
  bool is_won = false;
};

/// The game is left as soon as `lasting` shows that it is lost. With a depth, only so many steps are played.
BddGame play_game(const BddArena& arena, Depth depth);

}  // namespace hypersafe::engines
