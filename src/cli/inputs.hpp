#pragma once

#include "cli/command.hpp"
#include "hypersafe/formats/read.hpp"
#include "hypersafe/spec/noninterference.hpp"

namespace hypersafe::cli {

/// By the file's ending.
bool is_named_like_model(const std::string& file);

/// The files of a command line, and the options that say how to read them.
struct InputOptions {
  std::vector<std::string> files;
  std::string property;
  std::vector<std::string> file_lists;
  VerilogDesign verilog;
  LeakQuestion leak;
  /// The command looks only at what can influence the properties.
  bool needs_only_cone = false;
  bool takes_spec = false;

  /// With `with_spec`, a spec may follow the models.
  void add_to(CLI::App& command, bool with_spec);
};

/// The models, and the properties to check on them.
class Inputs {
 public:
  /// A `learned` model comes after those of the files. `search` is for a check that tells which leak question is meant.
  /// Throws Error or ReachableFault.
  Inputs(Run& run, const InputOptions& options, const Model* learned = nullptr, const Options& search = {});

  /// As given, so one model may stand here twice. All Verilog files together are one model.
  const std::vector<const Model*>& models() const { return models_; }
  bool has_spec() const { return has_spec_; }
  /// Throws Error unless there is exactly one model and no spec.
  const Model& only_model() const;
  /// The properties that `--property` selects, without results. Throws Error if there is none.
  std::vector<Checked> selected() const;
  /// Throws Error unless exactly one is selected.
  Checked only_property(bool may_branch = false) const;

 private:
  void read_models(Run& run, const std::vector<std::string>& files, const VerilogDesign& design);
  void ask_about_leak(Run& run, const LeakQuestion& question, const Options& search);

  std::string wanted_;
  std::vector<const Model*> models_;
  std::vector<Problem> problems_;
  bool has_spec_ = false;
};

}  // namespace hypersafe::cli
