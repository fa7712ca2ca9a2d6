#pragma once

#include <map>

#include "base/budget.hpp"
#include "hypersafe/options.hpp"
#include "model/model.hpp"

namespace hypersafe {

/// A secret or a declassified signal as a spec names it. A reader must know these, since only it can cut a computed
/// value from its driver.
struct SecretName {
  /// It may be a pattern.
  std::string name;
  /// For a slice.
  std::optional<Interval> indices;

  /// The same with `name` spelt out, if it is a pattern that fits the start of `signal`.
  SecretName resolved_by(std::string_view signal) const;
  /// Whether `signal` is this secret, or an element or a bit of it.
  bool covers(std::string_view signal) const;
  /// Whether this names a module instance that holds `signal`.
  bool holds_member(std::string_view signal) const;
};

/// Reads a model in any format but Verilog; its first word tells the format. It takes those of the `parameters`,
/// each `NAME=VALUE`, that it has. Throws Error.
Model read_model(Context& context, SourceFile source, std::span<const SecretName> secrets = {},
                 std::span<const std::string> parameters = {});

namespace verilog {
struct Elaborated;
}

/// What slang has made of the designs of one set of sources, by how it was asked. It serves all queries of one context.
using ElaborationCache = std::map<std::string, std::shared_ptr<verilog::Elaborated>>;

struct ResetInput {
  std::string name;
  bool is_active_high = true;
};

struct VerilogDesign {
  /// A simulator's file list: where its files stand among `files`, and what else it says.
  struct List {
    std::size_t first_file = 0;
    std::size_t end_file = 0;
    LoadOptions options;
  };

  std::vector<SourceFile> files;
  /// The file lists among these options have been read into `lists`.
  LoadOptions options;
  std::vector<List> lists;
  /// The design is read for its own assertions: with FORMAL defined, in place of SYNTHESIS.
  bool is_formal = false;
  /// The question can relate several designs, so the files may hold more than one.
  bool may_be_several = false;
  std::vector<SecretName> secrets;
  /// The design's own assertions are checked after these have been active for so many edges of each clock.
  std::vector<ResetInput> resets;
  std::size_t reset_cycles = 1;
  /// If set, the text of the question that will be checked. Large parts of the design that cannot influence a signal
  /// that it names, or a check of the design's own, are then left out.
  std::optional<std::string> wanted;
  /// The question is also about all outputs.
  bool wants_outputs = false;
  ElaborationCache* cache = nullptr;

  /// Adds what the lists say to `options`, which take precedence.
  void merge_lists();
  /// Whether the code under `ifdef FORMAL and under translate_off counts.
  bool includes_formal_code() const;
};

/// Adds a simulator's file list and its files. If it `is_relative`, its paths count from its own folder. Returns the
/// paths of that list and of those that it names. Throws Error.
std::vector<std::string> read_file_list(const std::string& path, bool is_relative, VerilogDesign& design);

/// Adds `+incdir+`, `+define+` or `+libext+` with its items. Gives false for any other word.
bool add_plus_option(const std::string& word, LoadOptions& options);

/// By the file's ending.
bool is_verilog(const std::string& file);
/// Throws Error if the file is named as VHDL is.
void refuse_vhdl(const std::string& file);

/// Gives one model for each design. It needs slang. Throws Error or Stopped.
std::vector<Model> read_verilog(Context& context, const VerilogDesign& design, const Budget& budget);

}  // namespace hypersafe
