#pragma once

#include <unordered_set>

#include "analysis/abstract_answers.hpp"
#include "spec/read.hpp"

namespace hypersafe::analysis {

/// Who reads each name of a model.
class Readers {
 public:
  /// `problems` are the properties stated about the model, by itself or in a spec.
  Readers(const Exprs& exprs, const Model& model, std::span<const Problem> problems);

  /// Where there are properties, a variable that only its own assignment reads is not read: it affects none.
  bool is_read(const std::string& name) const;
  /// A constraint is meant to make things impossible, so what is written in one, or in a DEFINE that one reads, must
  /// not take that constraint for granted.
  Granted granted_to(CaseArm::Place place, const std::string& owner) const;

 private:
  void add_property(const Exprs& exprs, const Model& model, const Property& property);
  void spread_constraints(const Model& model);

  std::unordered_set<std::string_view> read_;
  /// The words of specs in other logics, which are not bound to names.
  std::unordered_set<std::string_view> words_;
  std::unordered_map<std::string_view, Granted> granted_;
};

}  // namespace hypersafe::analysis
