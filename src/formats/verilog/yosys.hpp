#pragma once

#include <set>

#include "formats/read.hpp"
#include "formats/verilog/declarations.hpp"
#include "formats/verilog/places.hpp"
#include "system/files.hpp"

namespace hypersafe::verilog {

enum class Frontend {
  Native,               ///< read_verilog, in the language that each file's ending names
  NativeSystemVerilog,  ///< read_verilog, with every file as SystemVerilog
  Slang,
  /// It reads few of SystemVerilog's assertions, and a leak question needs none. Refuses a design with assumptions.
  SlangWithoutAssertions,
};

inline bool is_slang(Frontend frontend) { return frontend >= Frontend::Slang; }

/// What Yosys made of a design: its modules, with their processes as cells, and no more than that.
struct Elaboration {
  Frontend frontend = Frontend::Native;
  std::string json;
  Declarations declarations;
  /// The modules that no other holds, if no top module was given.
  std::vector<std::string> tops;
  /// The names that were used without a declaration, and where.
  std::map<std::string, Span> implicit_wires;
  /// What read_verilog parsed, after its preprocessor.
  std::string preprocessed;
  std::vector<Remark> warnings;
};

bool is_system_verilog(const SourceFile& file);

/// Runs Yosys in the working folder. Its script names only copies and links in a folder of our own, so no name of a
/// user's can be read as a command.
class Yosys {
 public:
  /// Throws Error.
  Yosys(Context& context, Places& places, const VerilogDesign& design);
  Yosys(const Yosys&) = delete;
  Yosys& operator=(const Yosys&) = delete;
  ~Yosys();

  /// Nothing if this Yosys lacks the frontend. Parameters are set only with a `top`. Throws Error or Stopped.
  std::optional<Elaboration> elaborate(Frontend frontend, const std::string& top, const Budget& budget) const;

 private:
  std::string link_to(const std::string& folder);
  std::string native_script(Frontend frontend, const std::string& top) const;
  std::string slang_script(Frontend frontend, const std::string& top) const;
  void refuse_foreign_bytes(const std::string& preprocessed) const;
  void read_messages(const std::string& errors, const std::string& log, Elaboration& elaboration) const;

  Places& places_;
  const VerilogDesign& design_;
  TemporaryFolder folder_;
  int descriptor_ = -1;
  /// The folder, by a path that holds no blank.
  std::string home_;
  std::size_t links_ = 0;
  std::vector<std::string> copies_;
  std::vector<std::string> folders_of_copies_;
  std::vector<std::string> include_folders_;
};

}  // namespace hypersafe::verilog
