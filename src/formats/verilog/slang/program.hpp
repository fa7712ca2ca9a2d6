#pragma once

#include <set>

#include "formats/read.hpp"
#include "formats/verilog/slang/diagnostics.hpp"
#include "formats/verilog/slang/tree.hpp"
#include "system/files.hpp"

namespace hypersafe::verilog {

/// Runs slang on a design. It works in a folder of our own and sees only links there, since it would read a user's path
/// as a pattern, a list or an option.
class Slang {
 public:
  /// Throws Error.
  Slang(Context& context, const VerilogDesign& design, const Budget& budget);

  /// With `has_own_bodies`, no instances share a body, which can make the tree far larger. Throws Error, Redefinition,
  /// NeedsOwnBodies or Stopped.
  std::unique_ptr<Tree> elaborate(bool has_own_bodies);

  /// These are all files that slang has read.
  const std::vector<const SourceFile*>& files() const { return files_.all(); }
  const std::vector<Remark>& warnings() const { return warnings_; }

 private:
  void check_version() const;
  std::string add_source(const SourceFile& file);
  std::string link_to(const std::filesystem::path& target, const std::string& ending = "");
  void add_folder(const char* option, const std::string& folder);
  void add_macros();

  void add_own_file(const std::string& name, const std::string& shown_as, const std::string& text);
  std::vector<std::string> source_names() const;
  std::vector<std::string> command(std::span<const std::string> sources) const;
  /// Gives its diagnostics, whether or not they hold an error.
  std::vector<Diagnostic> run(std::span<const std::string> sources, bool has_own_bodies);
  std::unique_ptr<Tree> read_output();
  std::unique_ptr<Tree> compile(bool has_own_bodies);
  /// Gives whether any further file is now read with the keywords of Verilog-2005.
  bool try_older_keywords(const std::vector<Diagnostic>& diagnostics);
  void choose_top(Tree& tree) const;
  void add_wrapper(const Body& top);
  void find_hidden_casts(Tree& tree, bool has_own_bodies);

  Context& context_;
  const VerilogDesign& design_;
  const Budget& budget_;
  std::string program_;
  TemporaryFolder folder_;
  SourceFiles files_;
  std::size_t links_ = 0;
  /// These are the design's files, and the names that slang knows them by.
  std::vector<std::pair<const SourceFile*, std::string>> sources_;
  /// slang finds all other files by itself.
  std::set<const SourceFile*> handed_over_;
  std::vector<std::string> options_;
  std::map<std::string, std::string> parameters_;
  std::set<std::string> with_older_keywords_;
  /// A module of our own connects the top module's interface ports.
  bool has_wrapper_ = false;
  std::vector<Remark> warnings_;
};

}  // namespace hypersafe::verilog
