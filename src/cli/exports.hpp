#pragma once

#include "cli/command.hpp"

namespace hypersafe::cli {

/// Adds an option that names a file to write. It refuses a name like that of an input, which is most likely a slip.
CLI::Option* add_output_option(CLI::App& command, const std::string& option, std::string& file,
                               const std::string& meaning);

/// The files in which results can be saved.
struct Exports {
  std::string html;
  std::string vcd;
  std::string itf;

  void add_to(CLI::App& command);
  /// Throws Error if one of the files looks as if it was meant as an input.
  void plan(Run& run) const;
  /// Whether standard output is taken by one of them.
  bool takes_output() const { return html == "-" || vcd == "-" || itf == "-"; }
  /// Writes all that can be written, and tells of those that cannot. False if any could not.
  bool write(Run& run, std::span<const Checked> results) const;
  /// Writes the page, or tells why it cannot.
  void write(Run& run, const ReachableFault& fault) const;
};

}  // namespace hypersafe::cli
