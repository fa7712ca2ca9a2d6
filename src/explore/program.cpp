#include "explore/program.hpp"

#include <stdexcept>

namespace hypersafe::explore {

class Program::Compiler {
 public:
  Compiler(Program& program, const Exprs& exprs, const std::vector<Section>& sections, const Aliases& aliases)
      : program_(program), exprs_(exprs), sections_(sections), aliases_(aliases), index_of_(exprs.size(), kNone) {}

  void compile() {
    for (std::uint32_t section = 0; section < sections_.size(); ++section) {
      for (const ExprId id : sections_[section].given) {
        if (index_of_[id] == kNone) add({.id = id, .section = section, .is_given = true});
      }
    }
    for (std::uint32_t section = 0; section < sections_.size(); ++section) {
      for (const ExprId id : sections_[section].needed) {
        Node& node = nodes_[collect(id)];
        node.first_need = std::min(node.first_need, section);
      }
    }
    if (program_.is_bitwise_) fold_negations();
    choose_sections();
    emit(schedule());
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;
  /// Carrying a column to a later section costs about as much as this many instructions.
  static constexpr std::uint32_t kWorthCarrying = 4;

  struct Node {
    ExprId id = kNoExpr;
    std::array<std::uint32_t, 3> operands{};
    std::uint32_t operand_count = 0;
    std::uint32_t section = 0;
    std::uint32_t first_need = kNone;
    std::uint32_t depth = 0;
    std::uint32_t cost = 0;
    std::uint32_t uses = 0;
    Slot slot = 0;
    std::array<bool, 2> negates{};
    bool is_given = false;
    bool is_scheduled = false;

    std::span<const std::uint32_t> inputs() const { return {operands.data(), operand_count}; }
  };

  void add(const Node& node) {
    index_of_[node.id] = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back(node);
    const Expr expr = exprs_[node.id];
    const bool needs_64_bits =
        expr.op == Op::DivideUnsigned || expr.op == Op::ModuloUnsigned || expr.op >= Op::ShiftRightUnsigned;
    program_.is_wide_ |= !expr.range.within({INT32_MIN, INT32_MAX}) || (needs_64_bits && expr.op != Op::Lookup);
    program_.is_bitwise_ &= expr.is_boolean() && expr.op <= Op::Equal;
    if (expr.op == Op::Constant && !node.is_given) {
      nodes_.back().slot = kConstantSlot | static_cast<Slot>(program_.constants_.size());
      program_.constants_.push_back(expr.range.low);
    }
  }

  /// Numbers the nodes below `root`, operands first.
  std::uint32_t collect(ExprId root) {
    for (std::vector<ExprId> pending{root}; !pending.empty();) {
      const ExprId id = pending.back();
      const Expr expr = exprs_[id];
      const auto alias = is_variable(expr.op) ? aliases_.find(id) : aliases_.end();
      const std::span<const ExprId> operands = alias != aliases_.end() ? std::span(&alias->second, 1) : expr.operands();
      const auto missing =
          std::find_if(operands.begin(), operands.end(), [&](ExprId o) { return index_of_[o] == kNone; });
      if (index_of_[id] == kNone && missing != operands.end()) {
        pending.push_back(*missing);
        continue;
      }
      pending.pop_back();
      if (index_of_[id] != kNone) continue;
      if (alias != aliases_.end()) {
        index_of_[id] = index_of_[alias->second];
      } else if (operands.empty() && expr.op != Op::Constant) {
        throw std::logic_error("a compiled expression reads a value that nothing provides");
      } else {
        add(describe(id, operands));
      }
    }
    return index_of_[root];
  }

  Node describe(ExprId id, std::span<const ExprId> operands) const {
    Node node{.id = id, .cost = operands.empty() ? 0U : 1U};
    for (const ExprId operand : operands) {
      const Node& below = nodes_[node.operands[node.operand_count++] = index_of_[operand]];
      node.section = std::max(node.section, below.section);
      node.depth = std::max(node.depth, below.depth + 1);
      node.cost = std::min(node.cost + below.cost, kWorthCarrying);
    }
    return node;
  }

  void fold_negations() {
    for (Node& node : nodes_) {
      for (std::uint32_t i = 0; i < std::min(node.operand_count, exprs_[node.id].op == Op::Ite ? 1U : 2U); ++i) {
        const Node& operand = nodes_[node.operands[i]];
        if (operand.is_given || exprs_[operand.id].op != Op::Not) continue;
        node.negates[i] = !operand.negates[0];
        node.operands[i] = operand.operands[0];
      }
    }
  }

  /// Costly nodes run in the earliest section that can compute them, on the fewest rows; cheap ones where first needed.
  void choose_sections() {
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
      if (node->operand_count == 0) continue;
      if (node->first_need == kNone) continue;
      if (node->cost < kWorthCarrying) node->section = node->first_need;
      for (const std::uint32_t operand : node->inputs()) {
        nodes_[operand].first_need = std::min(nodes_[operand].first_need, node->section);
      }
    }
  }

  /// The deepest operand goes first, so that a long `case` needs few registers.
  std::vector<std::uint32_t> schedule() {
    std::vector<std::uint32_t> order;
    std::vector<std::uint32_t> pending;
    for (const Section& section : sections_) {
      for (const ExprId id : section.needed) {
        ++nodes_[index_of_[id]].uses;
        for (pending.push_back(index_of_[id]); !pending.empty();) {
          Node& node = nodes_[pending.back()];
          std::uint32_t deepest = kNone;
          for (const std::uint32_t operand : node.inputs()) {
            if (nodes_[operand].is_scheduled) continue;
            if (deepest == kNone || nodes_[operand].depth > nodes_[deepest].depth) deepest = operand;
          }
          if (deepest != kNone) {
            pending.push_back(deepest);
            continue;
          }
          if (!std::exchange(node.is_scheduled, true) && node.operand_count != 0) {
            order.push_back(pending.back());
            for (const std::uint32_t operand : node.inputs()) ++nodes_[operand].uses;
          }
          pending.pop_back();
        }
      }
    }
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return nodes_[a].section < nodes_[b].section; });
    return order;
  }

  void allocate(Node& node) {
    if (free_.empty()) free_.push_back(static_cast<Slot>(program_.registers_++));
    node.slot = free_.back();
    free_.pop_back();
  }

  void use(Node& node, std::uint32_t section) {
    if (--node.uses != 0 || (node.slot & kConstantSlot) != 0) return;
    free_.push_back(node.slot);
    if (node.section < section) program_.carried_.push_back({node.slot, node.section, section});
  }

  void emit(const std::vector<std::uint32_t>& order) {
    auto next = order.begin();
    for (std::uint32_t section = 0; section < sections_.size(); ++section) {
      for (const ExprId id : sections_[section].given) {
        Node& node = nodes_[index_of_[id]];
        if (!program_.slots_.contains(id)) allocate(node);
        ++node.uses;
        program_.slots_[id] = node.slot;
      }
      for (const ExprId id : sections_[section].given) use(nodes_[index_of_[id]], section);
      for (; next != order.end() && nodes_[*next].section == section; ++next) emit(nodes_[*next]);
      for (const ExprId id : sections_[section].needed) {
        program_.slots_[id] = nodes_[index_of_[id]].slot;
        use(nodes_[index_of_[id]], section);
      }
      program_.section_ends_.push_back(program_.code_.size());
    }
  }

  // The result gets its register before the operands give theirs up, so the two never overlap.
  void emit(Node& node) {
    const Expr expr = exprs_[node.id];
    allocate(node);
    Instruction instruction{expr.op, node.slot, {}, node.negates};
    for (std::size_t i = 0; i < 3; ++i)
      instruction.operands[i] = nodes_[node.operands[i < node.operand_count ? i : 0]].slot;
    if (expr.op == Op::Lookup) {
      instruction.operands[2] = static_cast<Slot>(program_.tables_.size());
      program_.tables_.push_back(exprs_.table(expr.args[1]));
    }
    program_.code_.push_back(instruction);
    for (const std::uint32_t operand : node.inputs()) use(nodes_[operand], node.section);
  }

  Program& program_;
  const Exprs& exprs_;
  const std::vector<Section>& sections_;
  const Aliases& aliases_;
  std::vector<std::uint32_t> index_of_;
  std::vector<Node> nodes_;
  std::vector<Slot> free_;
};

Program::Program(const Exprs& exprs, const std::vector<Section>& sections, const Aliases& aliases, bool may_be_bitwise)
    : is_bitwise_(may_be_bitwise) {
  Compiler(*this, exprs, sections, aliases).compile();
}

std::span<const Program::Instruction> Program::code(std::size_t section) const {
  const std::size_t begin = section == 0 ? 0 : section_ends_[section - 1];
  return std::span(code_).subspan(begin, section_ends_[section] - begin);
}

void Program::live_after(std::size_t section, std::vector<Slot>& live) const {
  for (const Carried& carried : carried_) {
    if (carried.first_section <= section && section < carried.last_section) live.push_back(carried.slot);
  }
}

}  // namespace hypersafe::explore
