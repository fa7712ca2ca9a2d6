#pragma once

#include "formats/verilog/graph/graph.hpp"
#include "formats/verilog/monitors/terms.hpp"
#include "formats/verilog/slang/tree.hpp"

namespace hypersafe::verilog {

/// Turns the syntax of a property into a term, by the derived forms of annex F. The methods throw the Origin of what
/// cannot be read, or TooManyStates.
class Translation {
 public:
  /// Gives the bit for the condition of a node. For null it gives 0.
  using Conditions = std::function<Node(const Temporal*)>;

  /// A sequence that stands for a property is strong in a cover, and else weak.
  Translation(Conditions conditions, bool is_cover) : condition_of_(std::move(conditions)), is_cover_(is_cover) {}

  Terms terms;
  /// By number, the bits that the terms test, and the places of their sequences.
  std::vector<Node> conditions;
  std::vector<Place> parts;

  /// An attempt of an assertion passes if it is disabled, and one of a cover does not.
  Terms::Id property(const Temporal& own);
  /// This term fails wherever a match of the sequence ends.
  Terms::Id never_matches(const Temporal& own);
  Test test_of(const Temporal* own);

 private:
  std::uint32_t part_of(const Temporal& own);
  Sequences::Id sequence(const Temporal& own);
  Sequences::Id sequence_anew(const Temporal& own);
  Sequences::Id delay(const Temporal& own);
  Terms::Id property_anew(const Temporal& own);
  Terms::Id has_match(const Temporal& own, bool is_strong);
  Terms::Id implication(const Temporal& own);
  Terms::Id choice(const Temporal& own);
  Terms::Id always(Terms::Id operand, const Temporal& own, std::uint32_t from);
  Terms::Id until(const Temporal& own);

  Conditions condition_of_;
  bool is_cover_;
  std::map<Node, Test> tests_;
  std::map<const Temporal*, Sequences::Id> sequences_;
  std::size_t open_intersections_ = 0;
};

}  // namespace hypersafe::verilog
