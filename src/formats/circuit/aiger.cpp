#include <fmt/format.h>

#include <set>
#include <sstream>

#include "formats/circuit/aiger_file.hpp"
#include "formats/circuit/signals.hpp"
#include "formats/readers.hpp"

namespace hypersafe {
namespace circuit {
namespace {

class AigerLowering {
 public:
  AigerLowering(Context& context, const SourceFile& file)
      : context_(context), exprs_(context.exprs), file_(file), aiger_(file) {}

  Model lower() {
    nodes_[0].value = kFalse;
    for (std::size_t i = 0; i < aiger_.inputs.size(); ++i)
      declare(aiger_.inputs[i], name_of('i', i), Variable::Kind::Input);
    for (std::size_t i = 0; i < aiger_.latches.size(); ++i)
      declare(aiger_.latches[i].own, name_of('l', i), Variable::Kind::State);
    for (const AigerFile::Gate& gate : aiger_.gates) define(gate.own).gate = &gate;
    for (const AigerFile::Gate& gate : aiger_.gates) value_of(gate.own);
    for (std::size_t i = 0; i < aiger_.latches.size(); ++i) {
      const AigerFile::Latch& latch = aiger_.latches[i];
      const auto id = static_cast<VarId>(aiger_.inputs.size() + i);
      if (latch.reset <= 1)
        model_.initial.assignments.push_back({id, {Choice::of(latch.reset == 1 ? kTrue : kFalse)}, {}});
      model_.next.assignments.push_back({id, {Choice::of(value_of(latch.next))}, {}});
    }
    for (const Literal& constraint : aiger_.constraints) model_.next.constraints.push_back(value_of(constraint));
    model_.has_assumptions = !model_.next.constraints.empty();
    for (const Literal& condition : aiger_.fairness) model_.fairness.push_back({kTrue, value_of(condition)});
    name_signals();
    add_properties();
    return std::move(model_);
  }

 private:
  using Literal = AigerFile::Literal;
  struct Node {
    ExprId value = kNoExpr;
    const AigerFile::Gate* gate = nullptr;
    bool is_open = false;
  };

  std::string name_of(char section, std::size_t position) const {
    const auto symbol = aiger_.symbols.find({section, position});
    return symbol != aiger_.symbols.end() ? symbol->second : section + std::to_string(position);
  }

  Node& define(const Literal& own) {
    if (own.code < 2 || own.code % 2 == 1)
      throw Error(own.span, "an input, a latch or a gate needs an even literal above 0");
    const auto [entry, is_new] = nodes_.try_emplace(own.code / 2);
    if (!is_new) throw Error(own.span, fmt::format("the literal {} is defined twice", own.code));
    return entry->second;
  }

  void declare(const Literal& own, std::string name, Variable::Kind kind) {
    const VarId id = declare_bit(exprs_, model_, std::move(name), kind, own.span);
    define(own).value = model_.variables[id].now;
  }

  Node& node_of(const Literal& literal) {
    const auto found = nodes_.find(literal.code / 2);
    if (found == nodes_.end()) throw Error(literal.span, fmt::format("the literal {} is not defined", literal.code));
    return found->second;
  }

  ExprId value_of(const Literal& root) {
    const auto known = [&](const Literal& literal) {
      return literal.code % 2 == 1 ? exprs_.negate(node_of(literal).value) : node_of(literal).value;
    };
    for (std::vector<const Literal*> pending{&root}; node_of(root).value == kNoExpr;) {
      Node& node = node_of(*pending.back());
      node.is_open = true;
      const Literal& awaited = node_of(node.gate->left).value == kNoExpr ? node.gate->left : node.gate->right;
      if (node_of(awaited).value != kNoExpr) {
        const ExprId left = known(node.gate->left);
        node.value = exprs_.both(left, known(node.gate->right));
        pending.pop_back();
      } else if (node_of(awaited).is_open) {
        throw Error(awaited.span, fmt::format("the gate {} depends on itself", awaited.code & ~1U));
      } else {
        pending.push_back(&awaited);
      }
    }
    return known(root);
  }

  void name_signals() {
    for (std::size_t i = 0; i < aiger_.outputs.size(); ++i) name_output(name_of('o', i), value_of(aiger_.outputs[i]));
    for (std::size_t i = 0; i < aiger_.bad.size(); ++i) name_unless_taken(name_of('b', i), value_of(aiger_.bad[i]));
    // Yosys gives a latch all of its names in one symbol, with `!` on those that are its negation.
    for (const Variable& variable : model_.variables) {
      std::istringstream aliases(variable.is_input() ? "" : variable.name);
      for (std::string alias; aliases >> alias;) {
        const bool is_negated = alias.starts_with('!');
        name_unless_taken(alias.substr(is_negated ? 1 : 0), is_negated ? exprs_.negate(variable.now) : variable.now);
      }
    }
    name_groups(exprs_, model_);
    list_outputs();
  }

  /// A vector stands for its bits if they are all outputs.
  void list_outputs() {
    std::map<std::string, std::size_t> output_bits;
    for (std::size_t i = 0; i < aiger_.outputs.size(); ++i) ++output_bits[model_.whole_signal(name_of('o', i))];
    std::set<std::string> wholes;
    for (std::size_t i = 0; i < aiger_.outputs.size(); ++i) {
      const std::string bit = name_of('o', i);
      const std::string whole = model_.whole_signal(bit);
      const bool is_whole = whole != bit && output_bits[whole] == model_.names.at(whole).bits.size();
      if (wholes.insert(is_whole ? whole : bit).second) model_.outputs.push_back(is_whole ? whole : bit);
    }
  }

  /// An output wins a name from a latch that is not the same signal, which gets a prime.
  void name_output(const std::string& name, ExprId value) {
    if (const auto taken = model_.names.find(name); taken != model_.names.end() && taken->second.term.value != value) {
      const Expr leaf = exprs_[taken->second.term.value];
      if (is_variable(leaf.op) && model_.variables[leaf.variable()].name == name) {
        Variable& variable = model_.variables[leaf.variable()];
        while (model_.names.contains(variable.name)) variable.name += '\'';
        name_bit(model_, variable.name, variable.now);
      }
    }
    name_bit(model_, name, value);
  }

  void name_unless_taken(const std::string& name, ExprId value) {
    if (!model_.names.contains(name)) name_bit(model_, name, value);
  }

  /// The file has no text for a property, so one is made for the reports to quote.
  Span text_for(std::string formula) {
    const SourceFile& text = context_.keep({file_.name(), std::move(formula)});
    return {&text, 0, static_cast<std::uint32_t>(text.text().size())};
  }

  void add_properties() {
    // Before AIGER 1.9, and from ABC still, the outputs are the bad states.
    for (std::size_t i = 0; aiger_.bad.empty() && aiger_.justice.empty() && i < aiger_.outputs.size(); ++i) {
      model_.properties.push_back(
          never(context_, model_, name_of('o', i), value_of(aiger_.outputs[i]), text_for('!' + name_of('o', i))));
    }
    for (std::size_t i = 0; i < aiger_.bad.size(); ++i) {
      model_.properties.push_back(
          never(context_, model_, name_of('b', i), value_of(aiger_.bad[i]), text_for('!' + name_of('b', i))));
    }
    for (std::size_t i = 0; i < aiger_.justice.size(); ++i) {
      const Span span = text_for(fmt::format("some literal of {} is true only finitely often", name_of('j', i)));
      Property property{
          .name = name_of('j', i), .kind = Property::Kind::Ltl, .quantifiers = {{true, "A"}}, .span = span};
      Formula& body = property.body;
      std::vector<std::uint32_t> recurring{body.add({Connective::Atom, {}, kTrue, {}, span})};
      for (const Literal& literal : aiger_.justice[i]) {
        body.add({Connective::Atom, {}, value_of(literal), {}, span});
        body.add({Connective::Eventually, {body.root()}, kNoExpr, {}, span});
        recurring.push_back(body.add({Connective::Always, {body.root()}, kNoExpr, {}, span}));
      }
      body.add({Connective::And, recurring, kNoExpr, {}, span});
      body.add({Connective::Not, {body.root()}, kNoExpr, {}, span});
      model_.properties.push_back(std::move(property));
    }
  }

  Context& context_;
  Exprs& exprs_;
  const SourceFile& file_;
  AigerFile aiger_;
  std::unordered_map<std::uint32_t, Node> nodes_;
  Model model_;
};

}  // namespace
}  // namespace circuit

Model read_aiger(Context& context, const SourceFile& file) { return circuit::AigerLowering(context, file).lower(); }

}  // namespace hypersafe
