#pragma once

#include <optional>
#include <string>
#include <vector>

namespace hypersafe {

/// A file that is read from its path, or a text that stands for a file of that name.
struct File {
  File(const char* path) : name(path) {}             // NOLINT(google-explicit-constructor)
  File(std::string path) : name(std::move(path)) {}  // NOLINT(google-explicit-constructor)
  File(std::string own_name, std::string own_text) : name(std::move(own_name)), text(std::move(own_text)) {}

  std::string name;
  std::optional<std::string> text;
};

/// Asks for the properties of a spec or, without one, for those that the model states itself.
struct SpecQuestion {
  std::optional<File> spec;
  /// Selects one property, by its name or by its number from 1.
  std::string property;
  /// The properties of these follow those of `spec`, and are numbered on.
  std::vector<File> further_specs;
  /// A design's covers are checked too. Otherwise they are only if it has no assertion.
  bool with_covers = false;
  /// A design's own assertions are checked after this reset, which is written as in a LeakQuestion.
  std::string reset;
  std::size_t reset_cycles = 1;
};

/// Asks whether these secrets influence these signals. Each text is written as for the option of `hypersafe check`.
struct LeakQuestion {
  /// Each is a list of names or slices, which may end in ` if CONDITION`.
  std::vector<std::string> secrets;
  /// Without any, all outputs of a design are observed.
  std::vector<std::string> observed;
  std::vector<std::string> assumptions;
  /// These inputs, as in `rst,!rst_n`, are active in the first steps, which are not observed. `!` marks an active low
  /// one.
  std::string reset;
  std::size_t reset_cycles = 1;
  /// The second run is given the first run's values of these signals.
  std::vector<std::string> declassified;
  /// Only runs that agree on these expressions are compared.
  std::vector<std::string> assumed_same;
};

}  // namespace hypersafe
