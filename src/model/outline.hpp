#pragma once

#include <string>
#include <vector>

#include "model/expr.hpp"
#include "source/source.hpp"

// How a model was written. All of this only explains a model; it is no part of its meaning.
namespace hypersafe {

/// An arm of a `case` or of `?:` in one module instance.
struct CaseArm {
  enum class Place {
    Initial,     ///< in init(x) or INIT
    Step,        ///< in next(x) or TRANS
    Always,      ///< in `x := e`, INVAR or fairness
    Definition,  ///< in a DEFINE or a parameter
  };

  Place place = Place::Step;
  std::string owner;  ///< the full name of what is assigned or defined; empty in a constraint
  Span span;
  /// Its guard is the first true one, and so is that of each arm around it. It may fault.
  ExprId taken = kTrue;
  /// As `taken`, but its own guard may be false.
  ExprId tested = kTrue;
  Span guard;  ///< nowhere for the last arm of `?:`
  std::string instance;
};

/// A use of `=`, `!=`, `<`, `<=`, `>`, `>=` or `in`. In a spec it has no owner.
struct Comparison {
  CaseArm::Place place = CaseArm::Place::Always;
  std::string owner;
  Span span;
  ExprId holds = kTrue;
};

/// A model reads a name.
struct Use {
  CaseArm::Place place = CaseArm::Place::Step;
  std::string owner;
  std::string name;
  /// The arms around it are taken.
  ExprId path = kTrue;
  bool is_next = false;
};

struct Outline {
  struct Instance {
    std::string name;  ///< empty for main
    std::string module;
    std::vector<std::string> parameters;
  };
  /// A DEFINE or a parameter. `Model::names` has its value, unless it is a parameter that nothing reads.
  struct Definition {
    std::string name;
    bool is_parameter = false;
  };

  std::vector<Instance> instances;
  std::vector<Definition> definitions;
  std::vector<Comparison> comparisons;
  std::vector<Use> uses;
};

}  // namespace hypersafe
