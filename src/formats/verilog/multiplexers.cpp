// The part of Logic that reads trees of multiplexers. Yosys fills the arms that no path can reach with `x`. Each would
// become an input, so they are left out wherever the selects on the way there rule them out.
#include <set>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "formats/verilog/logic.hpp"

namespace hypersafe::verilog {

bool is_multiplexer(const Cell& cell) {
  return cell.type == "$mux" || cell.type == "$pmux" || cell.type == "$bwmux" || cell.type == "$tribuf";
}

const Word& Logic::selects_of(const Cell& cell) {
  if (!selects_.contains(&cell)) {
    Word selects = word(cell, cell.type == "$tribuf" ? "EN" : "S");
    selects_[&cell] = std::move(selects);
  }
  return selects_[&cell];
}

std::vector<Logic::Arm> Logic::arms_of(const Cell& cell, std::size_t index) {
  if (cell.type == "$bwmux")
    return {{kTrue, cell["A"][index]}, {value(cell["S"][index], cell.place()), cell["B"][index]}};
  const Word& selects = selects_of(cell);
  if (cell.type == "$tribuf") return {{kTrue, kFloating}, {selects[0], cell["A"][index]}};
  std::vector<Arm> arms{{kTrue, cell["A"][index]}};
  const Signal& data = cell["B"];
  const std::size_t width = cell["Y"].size();
  for (std::size_t i = 0; i < selects.size(); ++i) arms.push_back({selects[i], data[i * width + index]});
  return arms;
}

/// Whether the selects compare one signal with each of its values.
bool Logic::is_exhaustive(const Cell& cell) {
  constexpr std::size_t kWidestCase = 20;
  const auto [known, is_new] = exhaustive_.try_emplace(&cell, false);
  if (!is_new || cell.type != "$pmux") return known->second;
  Signal tested;
  std::set<Signal> labels;
  for (Signal pending = cell["S"]; !pending.empty();) {
    const Driver* const driver =
        netlist_.nets[pending.back()].name().empty() ? netlist_.sole_cell_of(pending.back()) : nullptr;
    pending.pop_back();
    if (driver == nullptr || driver->index != 0) continue;
    const Cell& test = *driver->cell;
    if (test.type == "$reduce_or") append(pending, test["A"]);
    if (test.type != "$eq" || test["A"].size() != test["B"].size()) continue;
    Signal value = test["A"];
    Signal label = test["B"];
    // Labels are often 32 bits wide.
    for (; !value.empty() && value.back() == kZero && label.back() == kZero; value.pop_back()) label.pop_back();
    if (!std::all_of(label.begin(), label.end(), [](Bit bit) { return bit <= kOne; })) continue;
    if (tested.empty() && std::all_of(value.begin(), value.end(), [](Bit bit) { return bit > kFloating; }))
      tested = value;
    if (!tested.empty() && value == tested) labels.insert(label);
  }
  return known->second =
             !tested.empty() && tested.size() <= kWidestCase && labels.size() == std::size_t{1} << tested.size();
}

ExprId Logic::value_where(ExprId condition, Bit bit, std::string_view place) {
  if (condition == kFalse) return kFalse;
  Path path = exprs_.conjuncts(condition);
  path.push_back(condition);
  return value_on(path, bit, place);
}

/// A net with several readers is entered only as far as the path settles its select, so that no tree is built twice.
ExprId Logic::value_on(Path& path, Bit bit, std::string_view place) {
  const Net& net = netlist_.nets[bit];
  const Driver* const driver = netlist_.sole_cell_of(bit);
  if (driver == nullptr || !is_multiplexer(*driver->cell) || (net.wire != nullptr && net.wire->is_named))
    return value(bit, place);
  const Word& selects = selects_of(*driver->cell);
  const auto is_true = [&](ExprId select) { return contains(path, select); };
  const auto is_false = [&](ExprId select) { return contains(path, exprs_.negate(select)); };
  const bool is_settled = driver->cell->type != "$bwmux" && (std::any_of(selects.begin(), selects.end(), is_true) ||
                                                             std::all_of(selects.begin(), selects.end(), is_false));
  if (net.readers > 1 && !is_settled) return value(bit, place);
  return with_enough_stack([&] { return from_multiplexer(path, *driver->cell, driver->index); });
}

ExprId Logic::from_multiplexer(Path& path, const Cell& cell, std::size_t index) {
  std::vector<Arm> arms = arms_of(cell, index);
  // Yosys makes a `$pmux` only of cases that exclude each other, unless the source claims that they do.
  const bool may_overlap = arms.size() > 2 && cell.json->at("attributes").contains("parallel_case");
  const auto is_ruled_out = [&](const Arm& arm) {
    return arm.select == kFalse || contains(path, exprs_.negate(arm.select));
  };
  arms.erase(std::remove_if(arms.begin() + 1, arms.end(), is_ruled_out), arms.end());
  const auto is_certain = [&](const Arm& arm) { return arm.select == kTrue || contains(path, arm.select); };
  const auto certain = std::find_if(arms.begin() + 1, arms.end(), is_certain);
  if (certain != arms.end() && !may_overlap) return value_on(path, certain->data, cell.place());

  const std::size_t depth = path.size();
  ExprId result = kNoExpr;
  if (arms.size() == 1 || (certain == arms.end() && !is_exhaustive(cell))) {
    for (const Arm& arm : std::span(arms).subspan(1)) path.push_back(exprs_.negate(arm.select));
    result = value_on(path, arms[0].data, cell.place());
  }
  ExprId any_is_high = kFalse;
  for (const Arm& arm : std::span(arms).subspan(1)) {
    path.resize(depth);
    path.push_back(arm.select);
    const ExprId own = value_on(path, arm.data, cell.place());
    result = result == kNoExpr ? own : exprs_.ite(arm.select, own, result);
    if (may_overlap) any_is_high = exprs_.either(any_is_high, exprs_.both(arm.select, own));
  }
  path.resize(depth);
  // Where cases overlap, a simulator takes the first and synthesis joins them all.
  return builder_.undefined_if(exprs_.both(any_is_high, exprs_.negate(result)), {result}, cell.place())[0];
}

}  // namespace hypersafe::verilog
