#pragma once

#include "explore/bit_blaster.hpp"
#include "hypersafe/model/evaluator.hpp"

namespace hypersafe::compose {

/// A circuit under construction: inputs, latches that start at 0, and expressions over them.
class Netlist {
 public:
  explicit Netlist(Exprs& all) : exprs(all), blaster_(all) {}

  Exprs& exprs;

  ExprId input(std::string name);
  ExprId latch(std::string name);
  /// `next` is any expression without faults, of which bit `index` is stored.
  void connect(ExprId latch, ExprId next, unsigned index = 0);
  /// True once `event` has been, at an earlier position.
  ExprId earlier(std::string name, ExprId event);

  /// In AIGER 1.9, with one bad-state property.
  std::string to_aiger(ExprId bad, bool is_ascii);
  std::size_t inputs() const { return inputs_.size(); }
  /// The inputs and latches at each position of a run, as the plain evaluator takes them. `bits` has a character per
  /// input and position.
  std::vector<Valuation> simulate(const Context& context, std::string_view bits, std::size_t positions) const;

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

}  // namespace hypersafe::compose
