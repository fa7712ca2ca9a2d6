#pragma once

#include "formats/verilog/bits/nets.hpp"
#include "formats/verilog/bits/wanted.hpp"

namespace hypersafe::verilog {

/// Gives a model the design's own names. It must be the last to lower anything, since a register's name is first that
/// of its variable, and then that of the value which it shows. All methods throw Error and Stopped.
class Naming {
 public:
  Naming(const Netlist& netlist, Nets& nets, Exprs& exprs, Model& model, const Wanted& wanted)
      : netlist_(netlist), nets_(nets), exprs_(exprs), model_(model), wanted_(wanted) {}

  /// Lowers all bits of a signal, or only those of its wanted parts.
  void lower(SignalId id, bool is_whole);
  /// Lowers what traces need to show the variables, and the conditions under which their assignments run.
  void lower_what_is_shown();
  /// Names each part whose bits have been lowered. The others get names without a value, as hints for a misspelt one.
  void name_all();

 private:
  void lower_bits(SignalId id, const BitRange& bits);
  /// Gives the bits of the part, or none unless all have been lowered.
  Word name_part(SignalId id, const Part& part);
  Word name_leaf(SignalId id, const Part& leaf);
  void name_vector(const Part& part, Word bits);
  void name_words(SignalId id, const Part& part);
  void name_constants();
  void note_flat_names(const Signal& signal, const Part& leaf);

  const Netlist& netlist_;
  Nets& nets_;
  Exprs& exprs_;
  Model& model_;
  const Wanted& wanted_;
  std::vector<std::pair<SignalId, const AssignmentSite*>> sites_of_wires_;
  std::map<const DataType*, std::shared_ptr<const std::map<Value, std::string>>> labels_;
};

}  // namespace hypersafe::verilog
