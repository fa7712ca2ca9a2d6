#pragma once

#include <set>

#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

/// The names that a question may speak of, judged by the words in its text. It errs towards more.
class Wanted {
 public:
  /// Without a question, all names are wanted.
  explicit Wanted(const std::optional<std::string>& question);

  bool is_all() const { return !words_; }
  /// Whether the question may name this, or something that holds it.
  bool has(std::string_view name) const { return standing_of(name) == Standing::Whole; }
  /// Whether it may name this, or a member of it.
  bool has_part_of(std::string_view name) const { return standing_of(name) != Standing::None; }
  /// Whether the question may have something like `mem[5][3]`.
  bool has_two_indices() const { return has_two_indices_; }

 private:
  enum class Standing { None, Members, Whole };

  bool has_word(std::string_view word) const;
  Standing standing_of(std::string_view name) const;

  std::optional<std::set<std::string, std::less<>>> words_;
  /// The words that hold a `*`.
  std::vector<std::string> patterns_;
  bool has_two_indices_ = true;
};

/// Whether so much of the design lies outside the cone of the wanted signals and of its own checks that building it
/// only for the traces would be a waste.
bool has_much_outside_cone(const Netlist& netlist, const Wanted& wanted);

}  // namespace hypersafe::verilog
