#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/op.hpp"

namespace hypersafe::verilog {

/// What slang's syntax tree knows about a design and its netlist does not.
class Declarations {
 public:
  struct Range {
    Value left = 0;
    Value right = 0;

    std::size_t size() const { return static_cast<std::size_t>(std::abs(left - right)) + 1; }
    /// Position 0 is the right one.
    Value at(std::size_t position) const { return right + (left < right ? -1 : 1) * static_cast<Value>(position); }
    bool operator==(const Range&) const = default;
  };

  struct Variable {
    /// Of an unpacked array, the outermost first.
    std::vector<Range> dimensions;
    /// Of its elements, if they are plain vectors.
    Range bits;
    /// It is declared as a variable, and neither `assign` nor a port drives it.
    bool is_procedural = false;
    /// A block reads it after assigning it with `=`.
    bool is_read_after_assignment = false;
    /// A block with an asynchronous reset assigns it.
    bool has_reset_block = false;
    /// The width of its narrowest signed index that is no constant.
    std::size_t signed_index_bits = SIZE_MAX;
    /// The rounds of a generate loop declare it with different dimensions.
    bool is_ambiguous = false;
  };

  /// For a design that slang has not read.
  Declarations() = default;
  explicit Declarations(const std::string& syntax_tree);

  /// By its name in the netlist. Null if there is none.
  const Variable* find(const std::string& wire) const;

  std::set<std::string> top_parameters;

 private:
  friend class TreeWalker;
  std::map<std::string, Variable> variables_;
};

}  // namespace hypersafe::verilog
