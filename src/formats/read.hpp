#pragma once

#include "base/budget.hpp"
#include "hypersafe/options.hpp"
#include "model/model.hpp"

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
  std::vector<SourceFile> files;  ///< those named *.sv or *.svh are SystemVerilog
  /// The file lists among these options have been read already.
  LoadOptions options;
  /// The design is read for its own assertions: with FORMAL defined, in place of SYNTHESIS.
  bool is_formal = false;
  std::vector<SecretName> secrets;
  /// If set, the text of the question that will be checked. Large parts of the design that cannot influence a signal
  /// that it names, or a check of the design's own, are then left out.
  std::optional<std::string> wanted;

  bool defines_formal() const;
};

/// Adds the files, folders and macros of a simulator's file list. Returns the paths of that list and of those that it
/// names. Throws Error.
std::vector<std::string> read_file_list(const std::string& path, VerilogDesign& design);

/// The existing files that strings in the design name, as those of `include and $readmemh do. Yosys may read any of
/// them, and does not tell of all.
std::vector<std::string> files_named_in(const VerilogDesign& design);

/// By the file's ending.
bool is_verilog(const std::string& file);
/// Throws Error if the file is named as VHDL is.
void refuse_vhdl(const std::string& file);

/// Needs Yosys on PATH. Throws Error or Stopped.
Model read_verilog(Context& context, const VerilogDesign& design, const Budget& budget);

}  // namespace hypersafe
