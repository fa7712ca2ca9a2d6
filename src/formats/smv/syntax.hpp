#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "model/formula.hpp"

namespace hypersafe::smv {

using NodeId = std::uint32_t;
inline constexpr NodeId kNoNode = UINT32_MAX;
/// The text of the upper end of a window that has none, as in `G [2,+oo) p`.
inline constexpr std::string_view kEndless = "+oo";

enum class Kind : std::uint8_t {
  Name,
  Literal,
  Member,  ///< child . text
  Index,   ///< child [ child ], which may also name a trace
  Traces,  ///< child [ name, name... ]
  Slice,
  Call,
  Set,
  Array,
  Case,  ///< guard, value, guard, value...
  Ternary,
  Not,
  Minus,
  Concatenate,
  Times,
  Divide,
  Modulo,
  Plus,
  Subtract,
  ShiftLeft,
  ShiftRight,
  Range,
  Union,
  In,
  Equal,
  NotEqual,
  Less,
  AtMost,
  Greater,
  AtLeast,
  And,
  Or,
  Xor,
  Xnor,
  Iff,
  Implies,
  Temporal,
  Bounded,  ///< a temporal operator with a window, whose two ends stand before its last operand
  BooleanType,
  WordType,
  ArrayType,
  Process,
  RecordType,  ///< name, type, name, type...
  Quantified,  ///< `forall`, `exists`, `count` or `sum`, then each `i in T`, then the body
  Assignment,  ///< target, value
  Block,
  If,      ///< condition, block, condition, block..., and perhaps a last block
  For,     ///< name, values, block
  Action,  ///< name, the parameters as a record's type, guard, block
};

struct Node {
  Kind kind = Kind::Name;
  Connective connective = Connective::Atom;
  bool has_temporal = false;
  bool is_bracketed = false;
  Type type;  ///< of a literal
  Value value = 0;
  std::string_view text;  ///< the name or the operator
  Span span;
  std::vector<NodeId> children;
};

/// All nodes of a file, flat, so that no destructor recurses.
using Tree = std::vector<Node>;

/// Appends the nodes of `other`, and gives what that adds to their ids.
NodeId graft(Tree& tree, Tree other);

struct Statement {
  enum class Form {
    Var,
    Ivar,
    Frozenvar,
    Define,
    Constant,
    Parameter,
    Type,
    Action,
    Assign,
    Init,
    Trans,
    Invar,
    Justice,
    Compassion,
    Isa,
    Ltlspec,
    Invarspec,
    Ctlspec,
    Minimum,
    Maximum,
    OtherSpec,
  };

  Form form = Form::Var;
  NodeId left = kNoNode;  ///< what is declared, or the name of a spec
  NodeId right = kNoNode;
  NodeId instance = kNoNode;  ///< after a spec's IN
  Span span;
};

struct Module {
  NodeId name = kNoNode;
  std::vector<NodeId> parameters;
  std::vector<Statement> statements;
};

/// A DEFINE with parameters, or a named part of a spec.
struct Function {
  NodeId head = kNoNode;  ///< a call, or a name if there is no parameter
  NodeId body = kNoNode;
  std::string instance;
  bool is_of_model = true;

  const Node& name(const Tree& tree) const {
    return tree[tree[head].kind == Kind::Call ? tree[head].children[0] : head];
  }
};

struct QuantifierSyntax {
  bool is_universal = true;
  NodeId trace = kNoNode;
  NodeId at = kNoNode;
};

/// HyperQB's `A t.` or `E t.`
struct TrajectorySyntax {
  bool is_universal = true;
  std::string_view name;
  /// The names of traces that stand before it in an atom.
  std::vector<NodeId> traces;
};

struct PropertySyntax {
  NodeId name = kNoNode;
  std::vector<QuantifierSyntax> quantifiers;
  std::vector<TrajectorySyntax> trajectories;
  NodeId body = kNoNode;
  Span span;
  /// These are the named parts of its file.
  std::vector<Function> parts;
};

struct ModelSyntax {
  Tree tree;
  std::vector<Module> modules;
  std::vector<PropertySyntax> hyperspecs;
};

/// What specs need of a model's text. Only a model with such declarations has it.
struct Exports {
  Tree tree;
  /// The keys are full names.
  std::map<std::string, Function> functions;
  std::map<std::string, ValueList> types;
  /// These are the names that `-G` can set.
  std::set<std::string, std::less<>> parameters;
  std::vector<PropertySyntax> hyperspecs;
};

/// `secret target if condition;`, or the same with `declassify`.
struct SecretSyntax {
  NodeId target = kNoNode;
  NodeId condition = kNoNode;
  bool is_declassified = false;
};

struct SpecSyntax {
  Tree tree;
  std::vector<PropertySyntax> properties;
  std::vector<SecretSyntax> secrets;
};

ModelSyntax parse_model(const SourceFile& file, std::vector<Remark>& warnings);
/// hypersafe's own dialect, whose atoms are SMV expressions. It can take Verilog's numbers, `==`, `&&` and `||` too.
SpecSyntax parse_spec(const SourceFile& file, std::vector<Remark>& warnings, bool takes_verilog);
/// One expression of that dialect, with those, and its root.
std::pair<Tree, NodeId> parse_expression(const SourceFile& file);

}  // namespace hypersafe::smv
