#pragma once

#include "explore/bit_blaster.hpp"
#include "gates/aig.hpp"

namespace hypersafe::symbolic {

/// A circuit under construction: inputs, latches that start at 0, and expressions over them.
class Netlist {
 public:
  explicit Netlist(Exprs& all) : exprs(all), blaster_(all) {}

  Exprs& exprs;

  ExprId input(std::string name);
  ExprId latch(std::string name);
  std::size_t inputs() const { return inputs_.size(); }
  std::size_t latches() const { return latches_.size(); }
  /// `next` is any expression without faults, of which bit `index` is stored.
  void connect(ExprId latch, ExprId next, unsigned index = 0);

  gates::Aig to_aig(ExprId bad, std::span<const ExprId> probes = {});
  /// Of the inputs and latches. They are changed as far as it takes for other tools to tell them apart.
  std::vector<std::string> distinct_names() const;

 private:
  struct Signal {
    std::string name;
    ExprId leaf;
    ExprId next = kFalse;
  };

  ExprId add(std::vector<VarId>& kind, Op op, std::string name);

  explore::BitBlaster blaster_;
  std::vector<Signal> signals_;
  std::vector<VarId> inputs_;
  std::vector<VarId> latches_;
};

}  // namespace hypersafe::symbolic
