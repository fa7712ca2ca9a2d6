#pragma once

#include <deque>

#include "formats/verilog/netlist/netlist.hpp"

namespace hypersafe::verilog {

/// The variables of a design's model. Each is declared when something first reads it, and what it stores is worked out
/// later, since that usually depends on itself. All methods throw Error.
class Variables {
 public:
  using Later = std::function<ExprId()>;

  Variables(Exprs& exprs, Model& model, bool has_zero_init)
      : exprs_(exprs), model_(model), has_zero_init_(has_zero_init) {}

  bool has_zero_init() const { return has_zero_init_; }

  /// A name that starts with `$` is a stem, which gets a number.
  VarId input(const std::string& name, const Place& place = {});
  VarId state(const std::string& name, const Place& place, Later next);
  /// A variable of up to 64 bits.
  VarId word_state(const std::string& name, Width width, const Place& place, Later next);
  void start_at(VarId id, Value value);
  ExprId now(VarId id) const { return model_.variables[id].now; }
  /// A new bit of `x`.
  ExprId undefined(const Place& place);
  /// The variable that the readers of a secret bit see. A register has the variable that stores it as `stored`.
  ExprId cut(const std::string& name, Later driver, std::optional<VarId> stored, std::optional<VarId> copy_of = {});

  void later(std::function<void()> work) { pending_.push_back(std::move(work)); }
  /// Does all that was left for later.
  void finish();

 private:
  VarId declare(const std::string& name, Variable::Kind kind, const Place& place);
  void connect(VarId id, Later next);
  Span span_of(const Place& place);

  Exprs& exprs_;
  Model& model_;
  bool has_zero_init_;
  std::map<std::string, std::size_t> numbered_;
  std::deque<std::function<void()>> pending_;
  /// The bits of a vector come one after another, and have one place.
  std::pair<Place, Span> last_span_;
};

}  // namespace hypersafe::verilog
