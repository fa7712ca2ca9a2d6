#pragma once

#include <set>

#include "hypersafe/base/budget.hpp"
#include "hypersafe/model/model.hpp"

namespace hypersafe {

/// A secret as a spec names it. A reader must know these, since only it can cut a computed value from its driver.
struct SecretName {
  std::string name;
  /// For a slice.
  std::optional<Interval> indices;

  /// Whether `signal` is this secret, or an element or a bit of it.
  bool covers(std::string_view signal) const;
  /// Whether this names a module instance that holds `signal`.
  bool holds_member(std::string_view signal) const;
};

/// Reads a model in any format but Verilog; its first word tells the format. Throws Error.
Model read_model(Context& context, SourceFile source, std::span<const SecretName> secrets = {});

struct VerilogDesign {
  std::vector<std::string> files;  ///< those named *.sv or *.svh are SystemVerilog
  std::string top;                 ///< empty for the only module that no other holds
  /// Read uninitialised registers and `x` as 0, not as any value.
  bool zero_init = false;
  /// Read it for its own assertions: with FORMAL defined, in place of SYNTHESIS.
  bool is_formal = false;
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;      ///< NAME or NAME=VALUE
  std::vector<std::string> parameters;   ///< NAME=VALUE, of the top module
  std::vector<std::string> black_boxes;  ///< modules
  std::vector<SecretName> secrets;
  /// If set, the words of the spec that will be checked. Large parts of the design that cannot influence a signal of
  /// such a name, or a check of the design's own, are then left out.
  std::optional<std::set<std::string>> wanted_names;

  bool defines_formal() const;
  /// Adds to `wanted_names`.
  void want_names_in(std::string_view spec);
};

/// Adds the files, folders and macros of a simulator's file list. Throws Error.
void read_file_list(const std::string& path, VerilogDesign& design);

/// By the file's ending.
bool is_verilog(const std::string& file);
/// Throws Error if the file is named as VHDL is.
void refuse_vhdl(const std::string& file);

/// Needs Yosys on PATH. Throws Error or Stopped.
Model read_verilog(Context& context, const VerilogDesign& design, const Budget& budget);

}  // namespace hypersafe
