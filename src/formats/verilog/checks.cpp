#include "formats/verilog/checks.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "formats/circuit/signals.hpp"

namespace hypersafe::verilog {
namespace {

struct Check {
  /// "assert", "assume", "live" or "fair"
  std::string kind;
  std::string label;
  Span span;
  ExprId is_enabled = kTrue;
  ExprId is_met = kTrue;
};

/// A clocked check acts on the step that it samples. A current Yosys gives it a trigger; an older one puts registers
/// before it, which would make it a step late.
class CheckReader {
 public:
  CheckReader(const Netlist& netlist, Builder& builder, Logic& logic, Clocks& clocks, Registers& registers)
      : netlist_(netlist),
        builder_(builder),
        exprs_(builder.exprs),
        logic_(logic),
        clocks_(clocks),
        registers_(registers) {}

  std::optional<Check> read(const Cell& cell) {
    const bool is_old =
        cell.type == "$assert" || cell.type == "$assume" || cell.type == "$live" || cell.type == "$fair";
    if (!is_old && cell.type != "$check") return {};
    Check check{is_old ? cell.type.substr(1) : cell.json->at("parameters").at("FLAVOR").get<std::string>(), cell.name,
                builder_.places.span_of(cell.place())};
    if (check.kind == "cover") return {};
    check.is_enabled = operand(cell, "EN", kTrue);
    const bool is_eventual = check.kind == "live" || check.kind == "fair";
    if (is_eventual && is_old && check.is_enabled != kTrue)
      throw Error(check.span, "this Yosys cannot read s_eventually under a condition; a newer one can");
    check.is_met = operand(cell, "A", is_eventual ? kTrue : check.is_enabled);
    for (const char* const pin : {"EN", "A"}) {
      const Driver* const delay = delay_before(cell, pin);
      if (delay == nullptr) continue;
      at_edge(check, (*delay->cell)["CLK"][0], delay->cell->flag("CLK_POLARITY"), cell.place());
      break;
    }
    if (cell.flag("TRG_ENABLE")) apply_triggers(check, cell);
    return check;
  }

 private:
  const Driver* delay_before(const Cell& cell, const char* pin) const {
    const Driver* const driver = netlist_.sole_cell_of(cell[pin][0]);
    if (driver == nullptr || !driver->cell->has("CLK") || !driver->cell->is_register()) return nullptr;
    const Wire* const wire = netlist_.nets[cell[pin][0]].wire;
    return wire != nullptr && wire->local_name.starts_with("$formal$") ? driver : nullptr;
  }

  ExprId operand(const Cell& cell, const char* pin, ExprId condition) {
    const Driver* const delay = delay_before(cell, pin);
    return delay != nullptr ? registers_.taken(*delay->cell, delay->index, condition)
                            : logic_.value_where(condition, cell[pin][0], cell.place());
  }

  void at_edge(Check& check, Bit clock, bool is_rising, std::string_view place) {
    const ExprId tick = clocks_.tick(clock, is_rising, place);
    for (ExprId* const part : {&check.is_enabled, &check.is_met})
      *part = exprs_.both(tick, clocks_.sample(place, [value = *part] { return value; }));
  }

  void apply_triggers(Check& check, const Cell& cell) {
    const Signal& triggers = cell["TRG"];
    if (triggers.empty()) {
      check.is_enabled = exprs_.both(check.is_enabled, builder_.first_step(cell.place()));
      return;
    }
    // Yosys has cut the branch of an asynchronous reset out of the block, and its test with it.
    if (triggers.size() > 1 && check.is_enabled == kFalse)
      throw Error(check.span,
                  "a check in the branch of an asynchronous reset cannot be read; move it to an always @* block");
    const std::size_t clock = clocks_.clock_among_triggers(cell);
    for (std::size_t i = 0; i < triggers.size(); ++i) {
      if (i == clock) continue;
      const ExprId level = logic_.value(triggers[i], cell.place());
      check.is_enabled =
          exprs_.both(check.is_enabled, cell.digit("TRG_POLARITY", i) == kOne ? exprs_.negate(level) : level);
    }
    at_edge(check, triggers[clock], cell.digit("TRG_POLARITY", clock) == kOne, cell.place());
  }

  const Netlist& netlist_;
  Builder& builder_;
  Exprs& exprs_;
  Logic& logic_;
  Clocks& clocks_;
  Registers& registers_;
};

/// Whether a step leaves nothing owed: each request up to it has been met.
ExprId is_settled(Builder& builder, const Check& check) {
  if (check.is_enabled == kTrue) return check.is_met;
  Exprs& exprs = builder.exprs;
  const auto is_owed = std::make_shared<ExprId>();
  const ExprId was_owed = builder.state("$owed", kZero, "", [is_owed] { return *is_owed; });
  *is_owed = exprs.both(exprs.either(was_owed, check.is_enabled), exprs.negate(check.is_met));
  return exprs.negate(*is_owed);
}

Property always_eventually(const Check& check, ExprId atom) {
  Property property{.name = check.label, .kind = Property::Kind::Ltl, .quantifiers = {{true, "A"}}, .span = check.span};
  Formula& body = property.body;
  body.add({Connective::Atom, {}, atom, {}, check.span});
  body.add({Connective::Eventually, {body.root()}, kNoExpr, {}, check.span});
  body.add({Connective::Always, {body.root()}, kNoExpr, {}, check.span});
  return property;
}

}  // namespace

void add_checks(const Netlist& netlist, Builder& builder, Logic& logic, Clocks& clocks, Registers& registers) {
  CheckReader reader(netlist, builder, logic, clocks, registers);
  std::vector<Check> checks;
  for (const Cell& cell : netlist.cells) {
    if (std::optional<Check> check = reader.read(cell)) checks.push_back(std::move(*check));
  }
  const auto position = [](const Check& check) {
    return std::pair(check.span.file != nullptr ? check.span.file->name() : "", check.span.begin);
  };
  std::stable_sort(checks.begin(), checks.end(),
                   [&](const Check& a, const Check& b) { return position(a) < position(b); });

  Model& model = builder.model;
  Exprs& exprs = builder.exprs;
  const auto fails = [&](const Check& check) { return exprs.both(check.is_enabled, exprs.negate(check.is_met)); };
  std::vector<std::string> assumed_at;
  for (const Check& check : checks) {
    if (check.kind != "assume" && check.kind != "fair") continue;
    if (check.kind == "assume") model.next.constraints.push_back(exprs.negate(fails(check)));
    if (check.kind == "fair") model.fairness.push_back({kTrue, is_settled(builder, check)});
    const Location location = Location::of(check.span);
    const std::string place = fmt::format("{}:{}", location.file, location.line);
    if (!contains(assumed_at, place)) assumed_at.push_back(place);
  }
  model.has_assumptions = !model.next.constraints.empty();
  if (!assumed_at.empty())
    model.notes.push_back(fmt::format("This rests on the design's assumptions at {}.", fmt::join(assumed_at, ", ")));
  for (const Check& check : checks) {
    if (check.kind == "assert")
      model.properties.push_back(circuit::never(builder.context, model, check.label, fails(check), check.span));
    if (check.kind == "live") model.properties.push_back(always_eventually(check, is_settled(builder, check)));
  }
}

}  // namespace hypersafe::verilog
