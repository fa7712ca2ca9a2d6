#pragma once

#include <map>
#include <memory>

#include "hypersafe/options.hpp"

namespace hypersafe {

/// One run of a counterexample or an example.
struct NamedTrace {
  /// The name that the formula gives this run, such as "A".
  std::string name;
  /// Each step maps a name of the model to its value, which is written as in `--json`.
  std::vector<std::map<std::string, std::string>> steps;
};

/// The answer about one property. A result owns all that it shows, so it may outlive its design, and be copied freely.
class Result {
 public:
  /// The property's name, or else its number. Both are empty if the check was stopped before the property was read.
  std::string name;
  std::string formula;
  Verdict verdict = Verdict::Unknown;
  std::optional<Reason> reason;  ///< set exactly if the verdict is Unknown
  std::string method;
  /// Sentences on how the model was read, why engines gave up, and what the verdict leaves open.
  std::vector<std::string> notes;

  /// The runs that settle the formula, if there are any. They have been replayed. Under an Unknown verdict they settle
  /// nothing: they belong to one of two readings, or are a prefix whose continuation is open.
  std::vector<NamedTrace> traces;
  /// For runs that go on for ever, the step that follows their last.
  std::optional<std::size_t> loop;
  bool is_shortest = false;
  /// Whether the formula holds only because no runs meet its premises. Nothing if that was not determined.
  std::optional<bool> is_vacuous;
  /// Only a question about secrets has these.
  std::optional<LeakRoles> roles;
  Stats stats;

  /// Each gives what `hypersafe check` prints or writes for this property.
  std::string to_text(const TextStyle& style = {}) const;
  std::string to_json() const;
  /// Throws Error if `name` is empty.
  std::string to_html() const;
  /// These two throw Error if there are no traces.
  std::string to_vcd() const;
  std::string to_itf() const;

 private:
  friend class Inquiry;
  struct Details;
  std::shared_ptr<const Details> details_;
};

}  // namespace hypersafe
