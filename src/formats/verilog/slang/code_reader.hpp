#pragma once

#include "formats/verilog/slang/type_reader.hpp"

namespace hypersafe::verilog {

/// Reads expressions and statements. A kind of node that it does not know becomes Unsupported, which is an error only
/// if it turns out to matter.
class CodeReader {
 public:
  CodeReader(Tree& tree, TypeReader& types, SourceFiles& files, const Budget& budget)
      : tree_(tree), types_(types), files_(files), budget_(budget) {}

  /// All symbols are entered before any code is read.
  std::unordered_map<Address, Symbol*> symbols;

  const Expression* expression(Json json);
  /// Null if the key is missing.
  const Expression* expression_at(Json json, std::string_view key);
  /// The expression for a constant that slang has printed.
  const Expression* constant(std::string_view text, const DataType* type, const Place& place);
  const Statement* statement(Json json);
  /// A statement that only evaluates this.
  const Statement* evaluation_of(const Expression* expression);
  /// It keeps only the assignments, calls and checks inside the node.
  const Statement* unsupported_statement(Json json, std::string what);
  /// Gives nothing for a timing control that is no list of events.
  std::optional<std::vector<Event>> events(Json timing);
  /// Null if the tree does not hold it.
  const Symbol* symbol_at(Json json, std::string_view key) const;

 private:
  // These are in expression_reader.cpp.
  void fill(Expression& expression, Json json, std::string_view kind);
  void add_operands(Expression& expression, Json json, std::initializer_list<std::string_view> keys);
  void add_operand_list(Expression& expression, Json json, std::string_view key);
  void fill_operator(Expression& expression, Json json);
  void fill_name(Expression& expression, Json json);
  void fill_part(Expression& expression, Json json);
  void fill_conversion(Expression& expression, Json json);
  void fill_assignment(Expression& expression, Json json);
  void mark_assigned(Json target);
  void fill_call(Expression& expression, Json json);
  void fill_stream(Expression& expression, Json json);
  void fill_pattern(Expression& expression, Json json);
  void make_unsupported(Expression& expression, Json json, std::string what);
  static void set_constant(Expression& expression, std::string_view text);

  // These are in statement_reader.cpp.
  void fill(Statement& statement, Json json, std::string_view kind);
  void fill_block(Statement& statement, Json json);
  void fill_if(Statement& statement, Json json);
  void fill_case(Statement& statement, Json json);
  void fill_loop(Statement& statement, Json json, std::string_view kind);
  void fill_timed(Statement& statement, Json json);
  void fill_check(Statement& statement, Json json, bool is_concurrent);
  void make_unsupported(Statement& statement, Json json, std::string what);
  /// Collects the assignments and calls, and the checks, that lie anywhere below the node.
  void find_effects(Json json, std::vector<const Expression*>& effects, std::vector<const Statement*>& checks);

  // These are in temporal_reader.cpp.
  const Temporal* temporal(Json json);
  void fill(Temporal& own, Json json, std::string_view kind);
  void fill_simple(Temporal& own, Json json);
  void fill_delays(Temporal& own, Json json);
  void fill_operator(Temporal& own, Json json);
  void fill_case(Temporal& own, Json json);
  /// Gives a node with the contents of `own`, which is then free for what stands around them.
  const Temporal* move_inside(Temporal& own);

  Tree& tree_;
  TypeReader& types_;
  SourceFiles& files_;
  const Budget& budget_;
};

/// Turns slang's name for a kind of node, such as `RandCase`, into words.
std::string words_for(std::string_view kind);

}  // namespace hypersafe::verilog
