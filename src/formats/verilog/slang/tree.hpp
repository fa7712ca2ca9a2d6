#pragma once

#include <deque>
#include <optional>

#include "formats/verilog/slang/data_type.hpp"
#include "formats/verilog/slang/place.hpp"

// What hypersafe keeps of slang's elaborated tree. Parameters and generate blocks are resolved, and each operand has
// the width and the sign that its operator works with.
namespace hypersafe::verilog {

struct Body;
struct Statement;
struct Symbol;
struct Temporal;

enum class Operator {
  // These have one operand.
  Plus,
  Minus,
  Invert,
  Not,
  All,
  Any,
  Parity,
  NotAll,
  NotAny,
  NotParity,
  PreIncrement,
  PreDecrement,
  PostIncrement,
  PostDecrement,
  // These have two.
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Power,
  And,
  Or,
  Xor,
  Xnor,
  ShiftLeft,
  ShiftRight,
  ShiftRightArithmetic,
  Equal,
  Unequal,
  Identical,
  NotIdentical,
  Matches,
  NotMatches,
  Less,
  AtMost,
  Greater,
  AtLeast,
  Both,
  Either,
  Implies,
  Equivalent,
};

struct Expression {
  /// Each comment lists the operands.
  enum class Kind {
    Literal,
    Fill,  ///< none; it is '0, '1, 'x or 'z
    Name,
    Unary,
    Binary,
    Conditional,    ///< condition, then, else
    Inside,         ///< the value, then the members of the set
    Between,        ///< the two ends of a range in a set
    Unbounded,      ///< none; it is `$`
    Concatenation,  ///< the parts from the left. A pattern that lists its elements is one too
    Replication,    ///< the parts that are repeated to fill the type
    Stream,         ///< the parts from the left
    Pattern,        ///< none, but `setters`
    Element,        ///< array, index
    Slice,          ///< array, left index, right index
    SliceUp,        ///< array, first index
    SliceDown,      ///< array, last index
    Member,         ///< the struct; `text` names the member
    Conversion,
    Assignment,  ///< target, value
    OldValue,    ///< none; in `a += b` it stands for a
    Result,      ///< none; it stands for what a port or an output argument hands out
    Call,        ///< the arguments
    Triggered,   ///< none, but `sequence`
    Clock,       ///< none; `sequence` has the event that a sampled-value function is given
    SystemCall,  ///< the arguments; `text` is the name
    Unsupported  ///< the assignments and calls inside it; `text` says what it is
  };

  /// Why a value is converted. A cast extends a signed operand by its sign even if the result is unsigned.
  enum class Cause { Context, SizeCast, TypeCast };

  /// One `key: value` of a pattern. With no key, it is the default.
  struct Setter {
    const Expression* value = nullptr;
    const Expression* index = nullptr;
    const DataType* type = nullptr;
    std::string member;
  };

  Kind kind = Kind::Unsupported;
  /// An assignment has Plus, unless it is one such as `+=`.
  Operator op = Operator::Plus;
  /// It assigns, or calls a subroutine that may.
  bool has_effects = false;
  bool is_nonblocking = false;
  bool has_delay = false;
  Cause cause = Cause::Context;
  /// It is a bit or a slice that slang takes for signed; see signs.hpp.
  bool is_wrongly_signed = false;
  /// The value that slang has worked out for this is of no use, since it depends on such a part, or on something else
  /// that slang 11 evaluates wrongly: a member of a union with another sign than the union's, a pattern of a signed
  /// type, or one such as `'{0: a, 1: b}` for a range that descends.
  bool is_misfolded = false;
  const DataType* type = nullptr;
  Place place;
  std::vector<const Expression*> operands;
  std::vector<Setter> setters;
  /// Null if the tree does not hold what is named.
  const Symbol* symbol = nullptr;
  /// If slang knows the value: one of 0, 1, x and z for each bit, the least significant first.
  std::string digits;
  std::optional<double> real;
  std::string text;
  const Temporal* sequence = nullptr;
  /// A stream reverses the order of slices of this many bits, or none if it is 0.
  Width slice_width = 0;

  /// Whether a wider context would change the value in other ways than by extending it.
  bool takes_width_from_context() const {
    if (kind == Kind::Unary && op == Operator::Minus) return !type->is_signed || operands[0]->kind != Kind::Literal;
    if (kind == Kind::Conditional)
      return operands[1]->takes_width_from_context() || operands[2]->takes_width_from_context() ||
             operands[1]->kind == Kind::Fill || operands[2]->kind == Kind::Fill;
    return (kind == Kind::Unary && op <= Operator::Invert) ||
           (kind == Kind::Binary && op <= Operator::ShiftRightArithmetic);
  }
};

struct Event {
  enum class Edge { Change, Rising, Falling, Both };

  Edge edge = Edge::Change;
  /// Null for `$global_clock`.
  const Expression* signal = nullptr;
  /// It is what follows `iff`, or null.
  const Expression* condition = nullptr;
};

/// A sequence or a property of a concurrent assertion. Named ones have been replaced by their bodies.
struct Temporal {
  static constexpr std::uint32_t kEndless = UINT32_MAX;

  /// The kinds up to Within are those of sequences, if their operands are sequences.
  enum class Kind {
    Condition,
    Delay,  ///< it has no left operand if the sequence starts with it
    Repetition,
    GotoRepetition,
    NonconsecutiveRepetition,
    FirstMatch,
    Clocked,
    And,
    Or,
    Intersect,
    Throughout,
    Within,
    Strong,
    Weak,
    Not,
    Implies,
    Iff,
    Implication,
    FollowedBy,
    If,      ///< or an item of `case`, if it has labels
    Always,  ///< `nexttime` is one with a range
    Eventually,
    Until,
    Disable,
    Accept,
    Reject,
    Unsupported,
  };

  Kind kind = Kind::Unsupported;
  Place place;
  std::vector<const Temporal*> operands;
  const Expression* condition = nullptr;
  std::vector<const Expression*> labels;
  std::uint32_t low = 0;
  std::uint32_t high = kEndless;
  /// These are for `s_until`; for `until_with`, `|->` and `#-#`; and for `sync_accept_on` and `sync_reject_on`.
  bool is_strong = false;
  bool overlaps = false;
  bool is_synchronous = false;
  std::vector<Event> clock;
  /// It says what an unsupported one is.
  std::string text;
};

/// An assertion, an assumption or a cover.
struct Claim {
  enum class Role { Assert, Assume, Cover };

  Role role = Role::Assert;
  /// An immediate one has none.
  const Temporal* property = nullptr;
  std::string label;

  bool is_assumption() const { return role == Role::Assume; }
};

struct Statement {
  enum class Kind {
    Block,
    Evaluate,
    Declare,
    Choice,  ///< `if`, or `case` if it has an expression
    Loop,
    Repeat,
    Foreach,
    Return,
    Break,
    Continue,
    Disable,
    Delay,
    Wait,  ///< for `events`; `@*` has none
    Check,
    Unsupported,
  };
  /// Which digits of a label stand for any value.
  enum class Wildcards { None, Z, XAndZ, Inside };

  struct Arm {
    std::vector<const Expression*> labels;
    const Statement* body = nullptr;
  };
  struct Dimension {
    const Symbol* index = nullptr;
    Range range;
  };

  Kind kind = Kind::Block;
  Place place;
  /// It is what is evaluated, returned or selected by, or the condition or the count of a loop. It may be null.
  const Expression* expression = nullptr;
  /// It is the variable that is declared, or the block that this is or disables.
  const Symbol* symbol = nullptr;
  /// These are the parts of a block, or the one body of a loop or a timing control. A check has its two actions.
  std::vector<const Statement*> parts;
  /// It holds a `return`, `break`, `continue` or `disable`.
  bool has_jumps = false;

  std::vector<Arm> arms;
  const Statement* otherwise = nullptr;
  Wildcards wildcards = Wildcards::None;
  /// Synthesis may assume that no two arms match, or that some arm does.
  bool is_parallel = false;
  bool is_full = false;

  std::vector<const Expression*> starts;
  /// A loop runs these after each round. An unsupported statement has its assignments and calls here.
  std::vector<const Expression*> steps;
  bool tests_after_body = false;
  std::vector<Dimension> dimensions;

  std::vector<Event> events;
  std::optional<Claim> claim;
  /// It says what an unsupported statement is.
  std::string text;
};

enum class Direction { In, Out, InOut, Reference };
enum class Strength { HighZ, Weak, Pull, Strong, Supply };

/// How strongly a 0 and a 1 are driven.
struct Strengths {
  Strength low = Strength::Strong;
  Strength high = Strength::Strong;
};

struct Symbol {
  enum class Kind {
    Net,
    Variable,
    Local,  ///< a variable that is automatic or belongs to a subroutine
    Constant,
    Subroutine,
    Alias,  ///< a port of a modport, for `target` or else for `value`
    Block,
  };

  Kind kind = Kind::Block;
  /// It has the path from its body, as in `lanes[2].count`.
  std::string name;
  const DataType* type = nullptr;
  Place place;
  const Body* body = nullptr;
  /// A net or a variable stands at this index of `Body::signals`.
  std::size_t slot = 0;
  /// It is the initialiser or the value of a constant, or null.
  const Expression* value = nullptr;
  const Symbol* target = nullptr;

  std::string net_type;
  Strengths strengths;
  bool is_implicit = false;
  bool is_static = false;
  /// Its own name looks like a path or an element, as `\q[0] ` does.
  bool is_escaped = false;
  /// Some assignment has it as its target.
  bool is_assigned = false;
  bool is_overridable = false;
  /// The names of its attributes that are not 0.
  std::vector<std::string> attributes;

  Direction direction = Direction::In;
  std::vector<const Symbol*> arguments;
  /// A function returns what this variable holds.
  const Symbol* result = nullptr;
  const Statement* code = nullptr;
  /// A subroutine holds an expression that slang evaluates wrongly.
  bool is_misfolded = false;
};

struct Process {
  enum class Kind { Initial, Always, Combinational };

  Kind kind = Kind::Combinational;
  const Statement* code = nullptr;
  Strengths strengths;
  /// These come from `default clocking` and `default disable iff`.
  std::vector<Event> default_clock;
  const Expression* default_disabled = nullptr;
};

/// A gate, a switch, a pull-up, or an `alias` of nets. An output terminal is an assignment of a Result.
struct Primitive {
  std::string type;
  std::vector<const Expression*> terminals;
  std::optional<Strengths> strengths;
  Place place;
};

struct Port {
  Direction direction = Direction::In;
  /// Null if the port is an expression.
  const Symbol* signal = nullptr;
  Place place;
};

struct Instantiation {
  struct Connection {
    Port port;
    /// For an output or an inout, it is an assignment of a Result. Null if the port is left open.
    const Expression* outside = nullptr;
  };

  std::string name;
  const Body* body = nullptr;
  std::vector<Connection> connections;
  Place place;
};

/// A module or an interface with values for its parameters. Instances with equal values may share one.
struct Body {
  struct InterfacePort {
    std::string name;
    std::string interface;
    Place place;
  };

  std::string module;
  bool is_black_box = false;
  /// `unconnected_drive gives this value to inputs that are left open.
  std::optional<bool> open_inputs;
  std::vector<Port> ports;
  std::vector<InterfacePort> interface_ports;
  std::vector<const Symbol*> signals;
  /// These are its parameters and the values of its enums.
  std::vector<const Symbol*> constants;
  std::vector<Process> processes;
  std::vector<Primitive> primitives;
  std::vector<Instantiation> instances;
};

struct Tree {
  /// It has what packages declare, under names such as `pkg::WIDTH`. Its instances are the top modules.
  Body* root = nullptr;
  /// These are the top module, once it is chosen, and the interfaces that its ports are connected to.
  const Instantiation* top = nullptr;
  std::vector<const Instantiation*> top_interfaces;
  bool has_shared_bodies = false;
  /// These are the conversions whose cause matters, in the order of the tree.
  std::vector<Expression*> doubtful_conversions;
  /// This one, if any, lies inside a macro, where the tree does not show its cause.
  const Expression* hidden_cast = nullptr;

  std::deque<Body> bodies;
  std::deque<Symbol> symbols;
  std::deque<Statement> statements;
  std::deque<Expression> expressions;
  std::deque<Temporal> temporals;
  std::deque<DataType> types;
};

/// Something refers into an instance that shares its body, so the tree is needed with a body for each instance.
struct NeedsOwnBodies {};

/// Reads what `slang --ast-json` wrote. Throws Error, NeedsOwnBodies or Stopped.
std::unique_ptr<Tree> read_tree(std::string json, SourceFiles& files, const Budget& budget);

}  // namespace hypersafe::verilog
