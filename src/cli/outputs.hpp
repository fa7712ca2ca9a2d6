#pragma once

#include <functional>
#include <string>
#include <vector>

namespace hypersafe::cli {

/// The one writer of the files that a command line names.
///
/// Invariant: no file is written or removed that the run reads, by whatever path; and none before `accept`, except an
/// earlier result of hypersafe's own. A device, a pipe or a file that the shell has opened is written in place. Any
/// other file appears whole or not at all. All methods throw Error.
class Outputs {
 public:
  /// What becomes of a file that is already there, if the run turns out to have nothing to write.
  enum class IfUnwritten {
    Keep,
    Remove,  ///< it might be taken for this run's result
  };

  /// An empty path is no output, and "-" is standard output.
  void plan(const std::string& path, IfUnwritten old = IfUnwritten::Keep);
  /// Says that the run reads this file, or may do so.
  void protect(const std::string& path);

  /// The command line is sound, and all that the run reads is protected.
  void accept();
  /// For a run that ends before `accept`, through no fault of its command line. It never throws.
  void remove_own_results() const;

  /// `print` takes what goes to standard output.
  void write(const std::string& path, std::string_view bytes, const std::function<void(std::string_view)>& print) const;

 private:
  struct Planned {
    std::string path;
    IfUnwritten old;
  };

  bool is_protected(const std::string& path) const;
  void refuse_inputs() const;

  std::vector<Planned> planned_;
  std::vector<std::string> protected_;
  bool is_accepted_ = false;
};

/// Whether this is a regular file that writing would replace.
bool is_replaceable(const std::string& path);

/// The first bytes of a regular file. It is empty for anything else, which a read might drain.
std::string head_of(const std::string& path);

}  // namespace hypersafe::cli
