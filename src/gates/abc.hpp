#pragma once

#include <string>

#include "base/budget.hpp"
#include "gates/aig.hpp"
#include "system/files.hpp"

namespace hypersafe::gates {

/// Whether a circuit can reach its bad state.
struct AbcAnswer {
  enum class Kind { Unreachable, Reachable, Undecided, Failed };

  /// Latches with their values.
  using Cube = std::vector<std::pair<std::size_t, bool>>;

  Kind kind = Kind::Failed;
  /// Of the run to the bad state. If it is undecided, no run of so many positions gets there.
  std::size_t positions = 0;
  /// A character per input and position.
  std::string input_bits;
  /// A sentence that says what went wrong.
  std::string failure;
  /// Of a proof: the states outside all of these are an inductive invariant.
  std::vector<Cube> unreachable;
};

/// The first on PATH of `berkeley-abc`, `yosys-abc` and `abc`.
std::optional<std::string> find_abc();

/// A circuit, and ABC to ask about it. Throws Error or Stopped.
class Abc {
 public:
  Abc(Aig aig, const Budget& budget);

  /// Looks at runs of up to this many positions, and gives a shortest one.
  AbcAnswer search(std::size_t positions) const;
  /// The same for a few positions, as long as that is easy.
  AbcAnswer search_briefly() const;
  /// A run that it gives need not be a shortest one.
  AbcAnswer prove() const;

 private:
  AbcAnswer run(const std::string& commands) const;

  TemporaryFolder folder_;
  std::size_t inputs_;
  const Budget& budget_;
};

}  // namespace hypersafe::gates
