#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/formula.hpp"
#include "model/memory.hpp"

namespace hypersafe {

namespace smv {
struct Exports;
}

/// An inferred bound beyond this only reflects the end of the 64-bit range.
inline constexpr Value kLargestBound = Value{1} << 48;

struct Variable {
  enum class Kind { State, Frozen, Input };

  std::string name;
  Kind kind = Kind::State;
  Type type;
  Domain domain;
  Span span;
  ExprId now = kNoExpr;
  ExprId next = kNoExpr;  ///< none for an input
  /// It is declared `integer`, and its domain holds whatever the model can offer it.
  bool is_inferred = false;
  /// It is a bit of `x` in a design, which is written at `span`.
  bool is_undefined = false;
  /// The name of the secret that it supplies values for, if that is not its own.
  std::string stands_for;
  /// It is a two-state register without an initial value, which a simulator starts at 0.
  bool simulates_as_zero = false;
  /// It is an input by which the model itself picks a member of a set, in an action.
  bool is_choice = false;
  /// It is an input by which the monitor of an assertion or an assumption guesses how a run goes on.
  bool is_guess = false;

  bool is_input() const { return kind == Kind::Input; }
  bool is_unbounded() const { return is_inferred && !domain.range().within({-kLargestBound, kLargestBound}); }
};

/// Offers the values `low..high` while `guard` holds.
struct Choice {
  ExprId guard = kTrue;
  ExprId low = kNoExpr;
  ExprId high = kNoExpr;

  static Choice of(ExprId value) { return {kTrue, value, value}; }
  auto operator<=>(const Choice&) const = default;
};

/// The target takes any offered value. Some choice is always open, unless one faults.
/// Offering a value outside the target's domain is a fault.
struct Assignment {
  VarId target = 0;
  std::vector<Choice> choices;
  Span span;

  std::vector<ExprId> exprs() const;
};

/// What an initial state or a step must satisfy. A variable that it does not restrict takes any value.
struct Relation {
  /// At most one per variable. Each reads the new values only of earlier targets and of unassigned variables.
  std::vector<Assignment> assignments;
  std::vector<ExprId> constraints;

  std::vector<ExprId> exprs() const;
  /// Where those expressions stand.
  std::vector<ExprId*> places();
};

/// If `request` holds infinitely often on a trace, so does `grant`. Justice has the request TRUE.
struct Fairness {
  ExprId request = kTrue;
  ExprId grant = kTrue;
};

/// A typed value or set of values.
struct Term {
  Type type;
  ExprId value = kNoExpr;   ///< none for a set
  std::vector<Choice> set;  ///< empty for a value

  bool is_set() const { return value == kNoExpr; }
  std::vector<Choice> choices() const { return is_set() ? set : std::vector{Choice::of(value)}; }
};

/// What a name stands for. Parts have names of their own: `buffer[0]`, `cell.value`.
struct Named {
  enum class Kind { Term, Array, Module, Record };
  /// The fields of a record, the elements of an array that an enum indexes, or the arguments of an action.
  struct Parts {
    /// Each part adds one of these to the name, as in `.clock` or `[red]`.
    std::vector<std::string> suffixes;
    /// An array has the index of each part here.
    ValueList indices;
  };

  Kind kind = Kind::Term;
  Term term;
  Interval indices;
  /// Of a circuit's vector, whatever its width. The least significant comes first.
  std::vector<ExprId> bits;
  /// It is a vector of a circuit too, but one variable holds it.
  bool is_memory_word = false;
  /// If not empty, all values that it has. A spec may compare it with no other.
  std::vector<Value> values;
  /// Of a bit that a register of a circuit drives.
  std::optional<VarId> stored_in;
  /// Its lowest index is that of its most significant bits, as in `[0:7]`.
  bool is_ascending = false;
  /// Of a design's struct, or its packed array of structs or enums: the names of the parts that traces show instead.
  std::vector<std::string> members;
  /// Of a design's enum: the names of its values.
  std::shared_ptr<const std::map<Value, std::string>> labels;
  std::shared_ptr<const Parts> parts;
  /// It is a PARAMETER, which a trace does not show.
  bool is_setting = false;
  /// A wire or a DEFINE gets its value here.
  Span span;

  bool is_compound() const { return kind == Kind::Array || kind == Kind::Record; }
  /// What each element, field or argument adds to the name.
  std::vector<std::string> suffixes() const;
  /// Whether both have the same indices or fields, whatever those hold.
  bool has_parts_of(const Named& other) const;

  /// Where the elements with these indices stand among `bits`.
  std::optional<Interval> positions_at(Interval wanted) const;
};

/// The bits that the `wanted` elements of an array take, counted from the least significant. In a packed array, indices
/// that name no elements count bits. Nothing if they do neither.
std::optional<Interval> positions_of(Interval wanted, Interval declared, bool is_ascending, std::uint64_t width,
                                     bool is_packed);

/// A secret wire, register or DEFINE, whose readers see a variable in place of its value.
struct Cut {
  VarId variable = 0;
  ExprId driver = kNoExpr;
  /// Of a register.
  std::optional<VarId> stored;
  /// It stands for a value that a block assigns to the secret of this cut variable, and then reads.
  std::optional<VarId> copy_of;
};

/// A secret that a spec has declared, and that the model has been rewritten for.
struct Secret {
  std::string name;
  /// All that is free in it. No premise may equate these.
  std::vector<VarId> variables;
  /// It differs between two runs where this holds and one of the values does.
  ExprId condition = kTrue;
  std::vector<ExprId> values;
};

/// Its outputs are input variables, which two runs agree on for as long as they have agreed on its inputs.
struct BlackBoxInstance {
  std::vector<ExprId> inputs;
  std::vector<ExprId> outputs;
};

/// A guarded command. Each step takes one; actions.hpp has the constraints that say so.
struct Action {
  /// This Boolean input has the action's name.
  VarId taken = 0;
  /// These inputs are its arguments, and then its choices.
  std::vector<VarId> arguments;
  ExprId guard = kTrue;
  /// It is true, unless a statement faults whose value does not reach the next state.
  ExprId check = kTrue;
};

/// An edge of an input that clocks some storage.
struct ClockEdge {
  std::string input;
  bool is_rising = true;
};

/// Which states without a step repeat for ever. A path to any other is no trace.
enum class Stuttering {
  None,
  DeadEnds,  ///< but not where a circuit's assumptions fail
  All,
};

/// The one form that every reader yields. evaluator.hpp gives its meaning.
struct Model {
  std::string name;
  std::vector<Variable> variables;
  Relation initial;  ///< over `State` leaves
  Relation next;
  std::vector<Fairness> fairness;
  std::vector<Action> actions;
  std::unordered_map<std::string, Named> names;
  std::unordered_map<std::string, Value> symbols;
  std::vector<Property> properties;
  /// It is null unless an SMV file has parameters, types, functions or a HYPERSPEC.
  std::shared_ptr<const smv::Exports> exports;
  /// The Boolean DEFINEs as they were written, to explain their values. A very large model has none.
  std::unordered_map<std::string, Formula> definitions;
  std::vector<CaseArm> arms;
  /// The assignments in actions, or those to a design's registers and to the wires that are asked about, in the order
  /// in which they run.
  std::vector<CaseArm> statements;
  Outline outline;
  /// It was read from Verilog, so a spec about it may use Verilog's spellings.
  bool is_design = false;
  /// Results up to version 0.3 name the bits of a design's structs and packed arrays as those of one vector. This gives
  /// that name for today's, as `req[8]` for `req.valid`.
  std::unordered_map<std::string, std::string> flat_names;
  /// The constraints of `next` are a circuit's assumptions, which limit its environment and make no dead ends.
  bool has_assumptions = false;
  /// Every state has a step or a fault, because some action is always possible and only actions make constraints.
  bool can_always_act = false;
  /// A TRANS or an INVAR names these variables, though what it says of them is always true.
  std::vector<VarId> trivially_constrained;
  /// The names of a circuit's outputs.
  std::vector<std::string> outputs;
  /// A design has these if a step is one sample of its clocks.
  std::vector<ClockEdge> clock_edges;
  std::vector<Cut> cuts;
  std::vector<Secret> secrets;
  /// These inputs supply the values of declassified signals, and say when they do.
  std::vector<VarId> given;
  std::vector<BlackBoxInstance> black_boxes;
  std::vector<MemoryArray> memories;
  /// Booleans that a solver wants to read in each step, though they influence nothing.
  std::vector<ExprId> probes;
  /// Sentences on how it was read, which every result about it repeats.
  std::vector<std::string> notes;

  bool stutters(Stuttering stuttering) const {
    return stuttering == Stuttering::All || (stuttering == Stuttering::DeadEnds && !has_assumptions);
  }

  /// Adds a variable, its leaves and its name.
  VarId declare(Exprs& exprs, Variable variable);
  /// Declares a variable that supplies the values of a secret, under a name that is not taken.
  VarId declare_stand_in(Exprs& exprs, const std::string& secret, Variable variable);
  /// The vector of a circuit that `own` is a bit of, or else `own`.
  std::string whole_signal(const std::string& own) const;
  /// The packed array that `own` is a bit or a word of, or else `own`.
  std::string outermost_vector(std::string own) const;
  /// The members of a design's struct, down to its vectors, or else `own`.
  std::vector<std::string> leaves_of(const std::string& own) const;
  /// What people know a variable as.
  std::string signal_of(VarId id) const;

  /// Marks the inputs, and the state variables that are inputs in disguise: nothing restricts them or looks ahead
  /// at them, so each may take any value at any position.
  std::vector<bool> free_variables(const Exprs& exprs) const;

  /// Marks the variables that can influence the `seeds`, whatever their trace, or a constraint.
  std::vector<bool> cone_of_influence(const Exprs& exprs, std::vector<ExprId> seeds) const;
  std::vector<ExprId> fairness_exprs() const;
};

}  // namespace hypersafe
