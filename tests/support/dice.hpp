#pragma once

#include <random>
#include <string>
#include <vector>

namespace hypersafe::testing {

/// Seeded choices that are the same with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  unsigned below(unsigned bound) { return random_() % bound; }
  bool one_in(unsigned odds) { return below(odds) == 0; }
  std::string any_of(std::vector<std::string> choices) { return choices[below(choices.size())]; }

 private:
  std::mt19937 random_;
};

}  // namespace hypersafe::testing
