#pragma once

#include <functional>

#include "formats/verilog/blocks/branching.hpp"
#include "formats/verilog/blocks/instance.hpp"

namespace hypersafe::verilog {

/// The block that is running cannot be run to its end.
struct Refusal {
  Origin origin;
};

/// Runs the code of one process symbolically, on the values that the signals have in one step. What it cannot read
/// becomes an Unsupported value, or else it throws Refusal. All methods also throw Error, NeedsOwnBodies and Stopped.
class Interpreter {
 public:
  using State = BlockState<Graph>;
  using Cell = State::Cell;

  /// What all runs within one design share.
  struct Surroundings {
    Netlist& netlist;
    const Hierarchy& hierarchy;
    Context& context;
    /// The design's assertions are read only if they are to be checked.
    bool reads_assertions = false;
  };

  /// The cells that hold what has been assigned to a signal with `=` and with `<=`, and the assignments to its words.
  struct Written {
    std::optional<Cell> at_once;
    std::optional<Cell> at_end;
    std::vector<WordWrite> words_at_once;
    std::vector<WordWrite> words_at_end;
  };

  explicit Interpreter(const Surroundings& surroundings)
      : surroundings_(surroundings), netlist_(surroundings.netlist), graph_(netlist_.graph), state_(graph_) {}

  /// Says where the code stands that runs next. `edges` are those of a clocked block.
  void enter(const Instance& instance, const Process* process = nullptr, Edges edges = {});
  void run(const Statement& statement);
  /// Runs the statement where the one bit `condition` is 1.
  void run_if(Node condition, const Statement& statement);
  Node evaluate(const Expression& expression);
  /// Whether the value is not 0.
  Node truth_of(const Expression& expression);
  /// Runs an assignment in which a Result stands for `value`.
  void hand_out(const Expression& assignment, Node value);
  void initialize(SignalId signal, const Expression& value);
  /// Gives the edges of a list of events, and where the `iff` of one event holds.
  std::pair<Edges, Node> edges_of(std::span<const Event> events, const Place& place);

  /// Once the code has run: a cell with all that it has assigned to a signal, `<=` last.
  Cell final_cell(SignalId id);
  /// Moves the checks and the registers behind `$past` into the netlist.
  void hand_over_checks();

  State& state() { return state_; }
  std::map<SignalId, Written>& written() { return written_; }
  /// The caller gives those without edges the edges of the block.
  std::vector<Check> checks;
  /// These are the conditions of all branches.
  std::vector<Node> tests;
  /// These are the registers behind `$past` and those of monitors, with their data.
  std::vector<std::pair<SignalId, Update>> pasts;

 private:
  /// A selection whose place is not known until the design runs, or lies outside its array.
  struct Step {
    /// It counts strides from the lowest bit of the array and its padding.
    Node position = kNoNode;
    /// At least one of the selected bits exists.
    Node is_inside = kNoNode;
    Width stride = 1;
    Width width = 0;
    /// So many bits of `x` lie on each side of the array, for a slice that may stick out.
    Width padding = 0;
  };
  /// Some bits of a signal, a local variable or a value; and then further selections from those.
  struct Selection {
    std::optional<SignalId> signal;
    std::optional<Cell> cell;
    Node value = kNoNode;
    BitRange bits;
    std::vector<Step> steps;

    Width width() const { return steps.empty() ? bits.width : steps.back().width; }
  };
  /// A place that `break`, `continue`, `return` or `disable` leads to. Its cell is 1 while control is on the way there.
  struct Exit {
    Statement::Kind kind = Statement::Kind::Disable;
    const Symbol* symbol = nullptr;
    Cell flag = 0;
  };
  /// One call of a subroutine, or the process itself.
  struct Frame {
    const Instance* instance = nullptr;
    const Symbol* subroutine = nullptr;
    std::unordered_map<const Symbol*, Selection> locals;
    std::vector<Exit> exits;
    /// It holds the value of a `return`.
    Cell returned = 0;
  };

  // These are in expressions.cpp.
  Node value_of(const Expression& expression);
  Node unary(const Expression& expression);
  Node binary(const Expression& expression);
  Node logical(const Expression& expression);
  Node power(const Expression& expression, Node base, Node exponent);
  Node conditional(const Expression& expression);
  Node conversion(const Expression& expression);
  /// As an assignment converts it.
  Node converted(Node value, const DataType& from, const DataType& to);
  Node unsupported(const Expression& expression, const std::string& what);
  std::optional<Value> integer_of(const Expression& expression);

  // These are in matching.cpp.
  Node matches(Node value, Node label, Statement::Wildcards wildcards);
  Node is_member(Node value, bool is_signed, const Expression& member);
  Node is_unknown(Node value);

  // These are in aggregates.cpp.
  Node concatenation(std::span<const Expression* const> parts);
  Node stream(const Expression& expression);
  Node pattern(const Expression& expression, const DataType& type);
  Node filled(const Expression& pattern, const DataType& type);
  Node default_for(const Expression& value, const DataType& type);
  void assign_parts(const Expression& target, Node value, const Expression& assignment);

  // These are in selections.cpp.
  Selection select(const Expression& expression);
  Selection select_name(const Expression& name, const Symbol* symbol);
  void select_bits(Selection& selection, Width offset, Width width);
  void select_elements(Selection& selection, const Expression& expression);
  Node load(const Selection& selection, const Place& place);
  Node load_signal(SignalId id, const BitRange& bits);
  Node assignment(const Expression& expression);
  void assign(const Expression& target, Node value, const Expression& assignment);
  void store(const Selection& selection, Node value, bool is_nonblocking, const Place& place);
  /// Turns a mask and data for what a step selects into those for what it selects from, which has `width` bits.
  std::pair<Node, Node> undo_step(const Step& step, Width width, Node mask, Node data);
  void note_word_writes(const Selection& selection, Node value, bool is_nonblocking, const Place& place);
  Cell cell_of(SignalId id, bool is_nonblocking);
  Selection& add_local(const Symbol& symbol, Node value, bool is_temporary = true);

  // These are in statements.cpp.
  void execute(const Statement& statement);
  void run_block(const Statement& block);
  void declare(const Symbol& local);
  void jump(const Statement& statement);
  /// Calls `step` with 0, 1, 2 and so on, each time only where no exit is being taken and `goes_on` gives 1.
  void run_steps(std::size_t first, const std::function<Node(std::size_t)>& goes_on,
                 const std::function<void(std::size_t)>& step, const Place& place);
  void run_loop(const Statement& loop);
  void with_exit(Statement::Kind kind, const Symbol* symbol, const std::function<void()>& work);
  Node is_leaving();

  // These are in branches.cpp.
  void run_choice(const Statement& statement);
  Branching branching_of(const Statement& statement);
  /// Runs `work` on trial, where `runs` holds and `fact` is known to.
  State::Changes on_trial(Node runs, Node fact, const std::function<void()>& work);
  void branch(Node condition, const std::function<void()>& then, const std::function<void()>& otherwise = {});
  /// The node without the tests that the way here has settled.
  Node settled(Node node);

  // These are in calls.cpp and system_calls.cpp.
  Node call(const Expression& expression);
  Node system_call(const Expression& expression);
  std::optional<Node> bit_query(const Expression& expression);
  std::optional<Node> array_query(const Expression& expression);
  std::optional<Node> method(const Expression& expression);
  std::optional<Node> formal_function(const Expression& expression, Width width);
  Node value_before_start(Node value);
  Node past_of(Node value, Node initial, Node is_enabled, const Expression* clock, const Place& place);
  std::optional<Node> sampled_value(const Expression& expression);
  void load_memory(const Expression& expression);

  // These are in assertions.cpp.
  void check(const Statement& statement);
  /// An attempt begins only where `counts` holds.
  void add_monitors(Check& check, Node counts);
  /// Gives the edges of a property's one clock, and where their `iff` holds. Throws Origin.
  std::pair<Edges, Node> clock_of(const Temporal& property, const Place& place);
  Node condition_of(const Temporal& own);
  Node has_triggered(const Expression& expression);

  // These are in reals.cpp.
  std::optional<double> real_of(const Expression& expression);
  std::optional<double> real_of_call(const Expression& expression);
  Node rounded(std::optional<double> real, const Expression& expression);
  Node compare_reals(const Expression& expression);

  const Surroundings& surroundings_;
  Netlist& netlist_;
  Graph& graph_;
  State state_;
  std::map<SignalId, Written> written_;
  std::deque<Frame> frames_;
  const Process* process_ = nullptr;
  Edges edges_;
  /// While a property is read, this is where its clock's `iff` holds.
  Node property_ticks_ = kNoNode;
  /// It is 1 where the code at hand runs.
  Node path_ = kNoNode;
  /// These bits have known values wherever the code at hand runs.
  std::unordered_map<Node, bool> facts_;
  /// These are what OldValue and Result stand for.
  Node old_value_ = kNoNode;
  Node result_ = kNoNode;
  std::size_t rounds_ = 0;
  std::size_t open_rounds_ = 0;
};

}  // namespace hypersafe::verilog
