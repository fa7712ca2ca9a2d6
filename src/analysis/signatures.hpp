#pragma once

#include "model/inference.hpp"

namespace hypersafe::analysis {

/// What a variable, a DEFINE or a parameter can be.
struct Signature {
  enum class Kind { Parameter, Variable, Input, Frozen, Define };

  Kind kind = Kind::Variable;
  std::string name;          ///< in full
  std::optional<Type> type;  ///< none for a parameter that is no value, or that nothing reads
  ValueSet values;
  const Variable* variable = nullptr;
  /// A type as SMV writes it, or else what it is in words.
  std::string declaration;
  /// What the declaration cannot say, or how it differs from the model's.
  std::string remark;
};

/// The instances of a module that have the same signatures.
struct Instantiation {
  std::string module;
  std::vector<std::string> parameters;
  std::vector<std::string> instances;
  /// By their names within the module. An array is one member.
  std::vector<Signature> members;
};

struct Profile {
  std::vector<Signature> signatures;
  std::vector<Instantiation> instantiations;
};

Profile profile_of(Context& context, const Model& model, const InferredValues& inferred, const Budget& budget);

}  // namespace hypersafe::analysis
