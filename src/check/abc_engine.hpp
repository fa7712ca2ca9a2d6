#pragma once

#include "check/abc.hpp"
#include "check/query.hpp"
#include "compose/circuit/product_circuit.hpp"

namespace hypersafe::check {

/// Decides a query without alternation by asking ABC about the composed circuit.
class AbcEngine {
 public:
  static constexpr const char* kMethod = "ABC on the composed circuit";

  AbcEngine(const Query& query, const spec::NormalForm& form, const spec::Goal& goal);

  /// The first question, which for a finite goal is whether any prefix completes it. Safe on another thread.
  AbcAnswer ask(const Budget& budget) const { return ask_abc(aiger_, query_.options.depth, budget); }
  /// It asks further questions if a prefix needs a continuation.
  Finding finding_of(const AbcAnswer& answer, Result& result) const;

 private:
  Finding interpret(const compose::ProductCircuit& circuit, const AbcAnswer& answer, Result& result) const;
  bool depends_on_dead_ends() const;

  const Query& query_;
  const spec::NormalForm& form_;
  const spec::Goal& goal_;
  bool needs_continuation_;
  compose::ProductCircuit circuit_;
  std::string aiger_;
};

}  // namespace hypersafe::check
