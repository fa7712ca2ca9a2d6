#pragma once

#include "gates/aig.hpp"

namespace hypersafe::gates {

/// What the signals of one graph have become in another.
struct Image {
  std::vector<Literal> by_signal{kZero};

  Literal operator()(Literal literal) const { return by_signal[literal / 2] ^ (literal & 1); }
};

/// A combinational and-inverter graph that grows. Equal gates exist once, and small identities are applied, so two
/// copies of some logic fall into one wherever their operands do.
class Graph {
 public:
  Literal leaf();
  std::vector<Literal> leaves(std::size_t count);
  Literal both(Literal a, Literal b);
  Literal either(Literal a, Literal b) { return both(a ^ 1, b ^ 1) ^ 1; }
  Literal select(Literal condition, Literal then, Literal otherwise);
  Literal differ(Literal a, Literal b) { return select(std::max(a, b), std::min(a, b) ^ 1, std::min(a, b)); }
  Literal agree(std::span<const Literal> a, std::span<const Literal> b);

  /// Adds the gates of `source`, with these literals for its inputs and latches.
  Image add(const Aig& source, std::span<const Literal> inputs, std::span<const Literal> latches = {});

  std::size_t signals() const { return nodes_.size(); }
  bool is_gate(Literal literal) const { return nodes_[literal / 2][0] != kZero; }
  const std::array<Literal, 2>& operands(Literal literal) const { return nodes_[literal / 2]; }

  /// Appends to `target` the gates that the roots read. `image` has the leaves among them, and gets the gates.
  void export_to(Aig& target, std::span<const Literal> roots, Image& image) const;

 private:
  static constexpr Literal kNoRule = UINT32_MAX;

  Literal simplify(Literal gate, Literal other) const;
  std::uint32_t& slot_of(Literal a, Literal b);

  /// A leaf and the constant have two zeros.
  std::vector<std::array<Literal, 2>> nodes_{{kZero, kZero}};
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(1024);
  std::size_t gates_ = 0;
};

}  // namespace hypersafe::gates
