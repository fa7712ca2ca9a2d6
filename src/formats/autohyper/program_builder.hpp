#pragma once

#include <map>

#include "formats/scanner.hpp"
#include "model/model.hpp"

namespace hypersafe {

/// Builds the model of a Boolean program as its grammar reads it: one variable per bit, named `x@0`, and a program
/// counter `pc` that numbers the statements. Methods without parameters act on the scanner's last token.
class ProgramBuilder {
 public:
  ProgramBuilder(Context& context, const SourceFile& file) : scanner(file, plain_name_length), exprs_(context.exprs) {}

  Scanner scanner;
  Error expected(std::string_view what) const { return scanner.expected(what); }

  void declare(const Span& name, Value width);

  void push_constant(bool truth) { values_.push_back({truth ? kTrue : kFalse}); }
  void push_variable();
  void negate();
  /// And or Or, bit by bit.
  void combine(Op op);
  void concatenate();
  void repeat(Value times);
  void slice(Value first, Value last);

  void skip() { add_step({}); }
  /// Assigns the value on top of the stack, or any value.
  void assign(const Span& name, bool any);
  /// Starts an `if` or a `while` on the value on top of the stack, or on a free choice.
  void test(bool any);
  void begin_else();
  void end_if();
  void end_while();

  Model finish();

 private:
  using Bits = std::vector<ExprId>;
  struct Step {
    ExprId condition = kTrue;  ///< kNoExpr for a free choice
    std::array<Value, 2> next{};
    std::vector<std::pair<VarId, Choice>> writes;
  };
  /// A branch of a step that leads to whatever step comes next.
  struct Exit {
    std::size_t step;
    int branch;
  };
  struct OpenTest {
    std::size_t step;
    std::vector<Exit> exits_of_then;
  };

  const std::vector<VarId>& variable(const Span& name) const;
  Bits pop();
  void add_step(Step step);
  void lead_exits_to(std::size_t step);
  void check_width(std::uint64_t width) const;
  void expect_width(std::size_t width, std::size_t needed) const;

  Exprs& exprs_;
  Model model_;
  std::map<std::string_view, std::vector<VarId>> variables_;
  std::vector<Bits> values_;
  std::vector<Step> steps_;
  std::vector<Exit> exits_;
  std::vector<OpenTest> open_tests_;
};

}  // namespace hypersafe
