#include "report/plain_smv/plain_smv.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "formats/smv/syntax.hpp"
#include "model/faults.hpp"
#include "model/freedom.hpp"
#include "report/plain_smv/terms.hpp"
#include "source/limits.hpp"

namespace hypersafe::report {
namespace {

class PlainWriter {
 public:
  PlainWriter(Context& context, const Model& model)
      : context_(context), exprs_(context.exprs), model_(model), faults_(exprs_) {}

  PlainSmv write() {
    add_relation(model_.initial, "init({}) := ", "INIT ", &Variable::now);
    add_relation(model_.next, "next({}) := ", "TRANS ", &Variable::next);
    for (const auto& [request, grant] : model_.fairness) {
      if (request == kTrue) {
        add(rest_, "JUSTICE ", total(grant), kBoolean, "\n");
      } else if (has_inputs_) {
        add(compassion_, "(G F ", total(request), kBoolean, " -> ");
        add(compassion_, "G F ", total(grant), kBoolean, ") -> ");
      } else {
        add(rest_, "COMPASSION (", total(request), kBoolean, ", ");
        add(rest_, "", total(grant), kBoolean, ")\n");
      }
    }
    for (const Property& property : model_.properties) add_property(property);
    if (!compassion_.empty())
      notes_.emplace_back(
          "NuSMV misjudges COMPASSION in a model with inputs, so it is a premise of each LTLSPEC, and no other spec "
          "sees it.");
    if (may_fault_)
      notes_.emplace_back(
          "Where the model would fault, a value is made up. 'hypersafe check' on the model tells whether that can "
          "happen.");
    if (model_.exports != nullptr && !model_.exports->hyperspecs.empty())
      notes_.emplace_back("Each HYPERSPEC is left out, since NuSMV has none.");
    return {assemble(), notes_};
  }

 private:
  /// A text, and then an expression, if there is one.
  struct Piece {
    std::string before;
    ExprId value = kNoExpr;
    Type type;
    /// Its name stands in the braces of `before`.
    std::string name;
  };
  using Pieces = std::vector<Piece>;

  static void add(Pieces& pieces, std::string before, ExprId value, Type type, const char* after) {
    pieces.push_back({std::move(before), value, type});
    pieces.push_back({after});
  }

  ExprId total(ExprId id) {
    const Total split = faults_.split(id);
    may_fault_ |= split.fault != kFalse;
    return split.value;
  }

  /// An assignment of a set becomes a constraint, since NuSMV's ranges need constant ends.
  void add_relation(const Relation& relation, const char* head, const char* section, ExprId Variable::*leaf) {
    for (const Assignment& assignment : relation.assignments) {
      const Variable& target = model_.variables[assignment.target];
      if (target.kind == Variable::Kind::Frozen && leaf == &Variable::next) continue;
      const auto [choices, fault] = faults_.split(assignment, model_);
      may_fault_ |= fault != kFalse;
      const ExprId made_up = exprs_.constant(target.domain.plainest());
      if (is_single(assignment)) {
        assignments_.push_back(
            {fmt::format("  {}", head), exprs_.ite(fault, made_up, choices[0].low), target.type, target.name});
        assignments_.push_back({";\n"});
        continue;
      }
      ExprId is_offered = kFalse;
      for (const auto& [guard, low, high] : choices)
        is_offered = exprs_.either(is_offered, exprs_.both(guard, exprs_.between(target.*leaf, low, high)));
      add(rest_, section, exprs_.ite(fault, exprs_.equal(target.*leaf, made_up), is_offered), kBoolean, "\n");
    }
    for (const ExprId constraint : relation.constraints) {
      if (const ExprId value = total(constraint); value != kTrue) add(rest_, section, value, kBoolean, "\n");
    }
  }

  void add_property(const Property& property) {
    if (property.kind == Property::Kind::Other) {
      if (property.instance.empty())
        return rest_.push_back(
            {fmt::format("{}{}\n", property.span.text(), property.span.text().ends_with(';') ? "" : ";")});
      return notes_.push_back(fmt::format("A PSLSPEC of the instance '{}' is left out.", property.instance));
    }
    const Formula& body = property.body;
    const bool is_invariant = property.kind == Property::Kind::Invariant;
    rest_.push_back({property.is_computation()              ? "COMPUTE "
                     : is_invariant                         ? "INVARSPEC "
                     : property.kind == Property::Kind::Ctl ? "CTLSPEC "
                                                            : "LTLSPEC "});
    if (!property.name.empty()) rest_.push_back({.before = "NAME {} := ", .name = property.name});
    if (property.kind == Property::Kind::Ltl) append(rest_, compassion_);
    const Formula::Node& root = body.nodes.back();
    if (property.is_computation()) {
      add_operands(body, root, property.kind == Property::Kind::Minimum ? "MIN[" : "MAX[", ", ", "]");
    } else {
      add_formula(body, is_invariant ? root.operands[0] : body.root());
    }
    rest_.push_back({"\n"});
  }

  void add_operands(const Formula& body, const Formula::Node& node, std::string before, const std::string& between,
                    const char* after) {
    for (const std::uint32_t operand : node.operands) {
      rest_.push_back({std::exchange(before, between)});
      with_enough_stack([&] {
        add_formula(body, operand);
        return true;
      });
    }
    rest_.push_back({after});
  }

  void add_formula(const Formula& body, std::uint32_t id) {
    constexpr std::array kSigns{"", "!", "&", "|", "->", "<->", "X", "F", "G", "U",
                                "", "V", "",  "Y", "Z",  "O",   "H", "S", "T"};
    const Formula::Node& node = body.nodes[id];
    if (rest_.size() > limits::kExpressionNodes / 4)
      throw Error(node.span, "without its windows, this formula is too long to write");
    if (node.connective == Connective::Atom) return rest_.push_back({"", total(node.atom), kBoolean});
    const std::string window = node.window ? fmt::format(" {}..{}", node.window->low, node.window->high) : "";
    const std::string sign =
        fmt::format("{}{}{}", node.window ? "B" : "", kSigns.at(static_cast<std::size_t>(node.connective)), window);
    const std::string paths = node.paths == Paths::Linear ? "" : node.paths == Paths::All ? "A" : "E";
    if (node.operands.size() == 1 && node.connective != Connective::And && node.connective != Connective::Or)
      return add_operands(body, node, fmt::format("({}{} ", paths, sign), "", ")");
    add_operands(body, node, paths.empty() ? "(" : paths + " [", ' ' + sign + ' ', paths.empty() ? ")" : "]");
  }

  std::string type_of(const Variable& variable, SmvTerms& terms) const {
    const Domain& domain = variable.domain;
    if (!variable.type.is_enumerable()) return variable.type.name();
    if (variable.type == kInteger && !domain.range().within({INT32_MIN + 1, INT32_MAX}))
      throw Error(variable.span, fmt::format("'{}' needs more than the 32 bits of NuSMV's integers", variable.name));
    if (variable.type == kInteger && !domain.has_gaps())
      return fmt::format("{}..{}", domain.range().low, domain.range().high);
    std::vector<std::string> values;
    for (std::uint64_t code = 0; code <= domain.last_code(); ++code) {
      const std::string value = variable.type.format(domain.value(code), context_);
      values.push_back(variable.type.is_symbol(domain.value(code)) ? terms.name(value) : value);
    }
    return fmt::format("{{{}}}", fmt::join(values, ", "));
  }

  std::string declarations(SmvTerms& terms) const {
    constexpr std::array kSections{"VAR\n", "FROZENVAR\n", "IVAR\n"};
    std::string text;
    std::optional<Variable::Kind> section;
    for (const Variable& variable : model_.variables) {
      if (std::exchange(section, variable.kind) != variable.kind)
        text += kSections.at(static_cast<std::size_t>(variable.kind));
      text += fmt::format("  {} : {};\n", terms.name(variable.name), type_of(variable, terms));
    }
    std::set<std::string> symbols;
    for (const auto& [symbol, value] : model_.symbols) symbols.insert(terms.name(symbol));
    return symbols.empty() ? text : fmt::format("{}CONSTANTS {};\n", text, fmt::join(symbols, ", "));
  }

  static std::string text_of(const Pieces& pieces, SmvTerms& terms) {
    std::string text;
    for (const auto& [before, value, type, name] : pieces) {
      text += name.empty() ? before : fmt::format(fmt::runtime(before), terms.name(name));
      if (value != kNoExpr) text += terms.text(value, type);
    }
    return text;
  }

  std::string assemble() {
    Pieces definitions;
    for (const auto& [name, is_parameter] : model_.outline.definitions) {
      const auto named = model_.names.find(name);
      if (!is_parameter && named != model_.names.end() && !named->second.term.is_set())
        definitions.push_back(
            {"", faults_.split_unproved(named->second.term.value).value, named->second.term.type, name});
    }
    std::vector<ExprId> roots;
    for (const Pieces* pieces : {&definitions, &assignments_, &rest_}) {
      for (const Piece& piece : *pieces) roots.push_back(piece.value);
    }
    std::erase(roots, kNoExpr);
    SmvTerms terms(context_, model_, roots);
    for (const Piece& definition : definitions) terms.offer_name(definition.name, definition.value, definition.type);

    std::string text;
    for (const std::string& note : notes_) text += fmt::format("-- {}\n", note);
    text += "MODULE main\n" + declarations(terms);
    const std::string assignments = text_of(assignments_, terms);
    const std::string rest = text_of(rest_, terms);
    if (const std::vector<std::string> lines = terms.definitions(); !lines.empty())
      text += fmt::format("DEFINE\n  {}\n", fmt::join(lines, "\n  "));
    return text + (assignments.empty() ? "" : "ASSIGN\n" + assignments) + rest;
  }

  Context& context_;
  Exprs& exprs_;
  const Model& model_;
  FaultAnalysis faults_;
  Pieces assignments_;
  Pieces rest_;
  Pieces compassion_;
  const bool has_inputs_ =
      std::any_of(model_.variables.begin(), model_.variables.end(), std::mem_fn(&Variable::is_input));
  bool may_fault_ = false;
  std::vector<std::string> notes_;
};

}  // namespace

PlainSmv to_plain_smv(Context& context, const Model& model) {
  if (model.outline.instances.empty())
    throw Error(fmt::format("{} is no SMV model, so it cannot be expanded", model.name));
  return PlainWriter(context, model).write();
}

}  // namespace hypersafe::report
