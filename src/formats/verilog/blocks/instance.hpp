#pragma once

#include <unordered_map>

#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

struct Instance {
  const Body* body = nullptr;
  /// It starts the names of all that is inside, as `core.alu.` does.
  std::string path;
  /// The signals of the body have the ids from this on.
  SignalId first_signal = 0;
};

/// All instances of a design, by their bodies.
class Hierarchy {
 public:
  explicit Hierarchy(const Tree& tree) : tree_(tree) {}

  const Instance& add(Instance instance) {
    const Instance& kept = instances_.emplace_back(std::move(instance));
    by_body_[kept.body].push_back(&kept);
    return kept;
  }

  /// The instance that holds a symbol which code in `user` names. It is null if the design has none, as for a name
  /// inside a black box. Throws NeedsOwnBodies.
  const Instance* owner_of(const Symbol* symbol, const Instance& user) const {
    if (symbol != nullptr && symbol->body == user.body) return &user;
    const auto owners = symbol != nullptr ? by_body_.find(symbol->body) : by_body_.end();
    const bool is_found = owners != by_body_.end();
    if (is_found && symbol->body == tree_.root) return owners->second[0];
    // The code of a shared body names only what its first instance is connected to.
    const bool is_clear = is_found && owners->second.size() == 1 && by_body_.at(user.body).size() == 1;
    if (!is_clear && tree_.has_shared_bodies) throw NeedsOwnBodies();
    return is_clear ? owners->second[0] : nullptr;
  }

 private:
  const Tree& tree_;
  std::deque<Instance> instances_;
  std::unordered_map<const Body*, std::vector<const Instance*>> by_body_;
};

}  // namespace hypersafe::verilog
