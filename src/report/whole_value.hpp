#pragma once

#include "model/evaluator.hpp"

namespace hypersafe::report {

/// An array or a record of an SMV model, which is shown as one value, as in `[{busy: TRUE, clock: 2}, ...]`.
class WholeValue {
 public:
  /// Nothing unless the name is such a thing, and is small enough to be worth a try.
  static std::optional<WholeValue> of(const Model& model, const std::string& name);

  /// The text of each scalar, in the evaluator's view.
  std::vector<std::string> scalars(Evaluator& evaluator) const;
  std::string text(std::span<const std::string> scalars) const;

 private:
  bool add(const Model& model, const std::string& name);
  std::string text(std::size_t& node, const std::string*& scalar) const;

  /// Each thing comes before its parts.
  std::vector<const Named*> nodes_;
};

/// The arrays and records that hold a name, the outermost first.
std::vector<std::string> wholes_around(const Model& model, const std::string& name);

}  // namespace hypersafe::report
