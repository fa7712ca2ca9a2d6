#pragma once

#include <set>

#include "formats/verilog/blocks/instance.hpp"

namespace hypersafe::verilog {

/// All that some code could do, found without running it.
class Effects {
 public:
  explicit Effects(const Hierarchy& hierarchy) : hierarchy_(hierarchy) {}

  /// These throw NeedsOwnBodies.
  void add(const Statement& statement, const Instance& instance);
  void add(const Expression& expression, const Instance& instance, bool is_target = false);

  std::set<SignalId> targets;
  bool has_unknown_target = false;
  /// These are its assertions, assumptions and covers.
  std::vector<std::pair<const Statement*, const Instance*>> claims;

 private:
  void add_target(const Symbol* symbol, const Instance& instance);
  void add_call(const Expression& call, const Instance& instance);

  const Hierarchy& hierarchy_;
  std::set<std::pair<const Symbol*, const Instance*>> entered_;
  std::set<const Symbol*> open_blocks_;
};

}  // namespace hypersafe::verilog
