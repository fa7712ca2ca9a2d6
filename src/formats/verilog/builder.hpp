#pragma once

#include <deque>

#include "formats/read.hpp"
#include "formats/verilog/netlist.hpp"
#include "formats/verilog/words.hpp"

namespace hypersafe::verilog {

/// The model of a design while it grows. Variables are declared when something first reads them, and what they store is
/// worked out later, since it usually depends on themselves.
class Builder {
 public:
  using Later = std::function<ExprId()>;

  Builder(Context& own_context, Places& own_places, const VerilogDesign& own_design)
      : context(own_context), exprs(own_context.exprs), places(own_places), design(own_design), words(exprs) {}

  Context& context;
  Exprs& exprs;
  Places& places;
  const VerilogDesign& design;
  Words words;
  Model model;

  /// A name that starts with `$` is a stem, which gets a number.
  ExprId input(const std::string& name);
  /// With kUndefined as `initial`, it starts at any value.
  ExprId state(const std::string& name, Bit initial, std::string_view place, Later next);
  /// A variable of up to 64 bits.
  ExprId word_state(const std::string& name, unsigned width, std::optional<Value> initial, std::string_view place,
                    Later next);
  /// A new bit that is true in step 0 only.
  ExprId first_step(std::string_view place) {
    return state("$initial", kOne, place, [] { return kFalse; });
  }
  /// A new bit of `x`.
  ExprId undefined(std::string_view place);
  /// `value`, or new bits of `x` where `condition` holds.
  Word undefined_if(ExprId condition, Word value, std::string_view place);

  /// Whether the bit of this name is to be cut from its driver.
  bool cuts(const std::string& name, bool is_register) const;
  /// The variable that the readers of that bit see. For a register, `stored` yields the variable that holds it.
  ExprId cut(const std::string& name, Later driver, const Later& stored = {});

  /// Does all that was left for later.
  void finish();

 private:
  VarId declare(const std::string& name, Variable::Kind kind, std::string_view place);
  void connect(VarId id, std::optional<Value> initial, Later next);

  std::map<std::string, std::size_t> numbered_;
  std::deque<std::function<void()>> pending_;
};

}  // namespace hypersafe::verilog
