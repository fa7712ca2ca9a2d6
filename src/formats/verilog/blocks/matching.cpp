// The part of Interpreter that compares values in which x and z have a meaning of their own. On a chip no signal is x,
// so only a constant can be one; but a signal can be z.
#include "formats/verilog/blocks/interpreter.hpp"

namespace hypersafe::verilog {

Node Interpreter::matches(Node value, Node label, Statement::Wildcards wildcards) {
  using Wildcards = Statement::Wildcards;
  const Width width = graph_.width(value);
  if (width != graph_.width(label)) return graph_.equal(value, label);
  const auto is_unknown = [](char digit) { return digit == 'x' || digit == 'z'; };
  const auto is_wild = [&](char digit, bool is_label) {
    return wildcards == Wildcards::Z
               ? digit == 'z'
               : is_unknown(digit) && (wildcards == Wildcards::XAndZ || (wildcards == Wildcards::Inside && is_label));
  };
  Node all = graph_.truth(true);
  Width run = 0;
  const auto compare_run = [&](Width end) {
    const Node own = graph_.slice(value, run, end - run);
    all = graph_.both(all, graph_.equal(own, graph_.slice(label, run, end - run)));
    run = end + 1;
  };
  for (Width bit = 0; bit < width; ++bit) {
    const char left = graph_.digit({value, bit});
    const char right = graph_.digit({label, bit});
    if (!is_unknown(right) && (!is_unknown(left) || wildcards == Wildcards::Inside)) continue;
    compare_run(bit);
    if (left == right || is_wild(left, false) || is_wild(right, true)) continue;
    if (left != 'z' && right != 'z') return graph_.truth(false);
    if (left != '-' && right != '-') return graph_.truth(false);
    const Node other = graph_.slice(left == 'z' ? label : value, bit, 1);
    all = graph_.both(all, graph_.make({WordOp::Floats, false, 1, 0, 0, {other}}));
  }
  compare_run(width);
  return all;
}

Node Interpreter::is_member(Node value, bool is_signed, const Expression& member) {
  const Width width = graph_.width(value);
  if (member.kind == Expression::Kind::Between) {
    Node is_within = graph_.truth(true);
    for (const bool is_upper : {false, true}) {
      const Expression& end = *member.operands[is_upper ? 1 : 0];
      const Expression& bare = end.kind == Expression::Kind::Conversion ? *end.operands[0] : end;
      if (bare.kind == Expression::Kind::Unbounded) continue;
      const Node bound = evaluate(end);
      const Node is_past = is_upper ? graph_.less(bound, value, is_signed) : graph_.less(value, bound, is_signed);
      is_within = graph_.both(is_within, graph_.invert(is_past));
    }
    return is_within;
  }
  const Node members = evaluate(member);
  if (!member.type->has_bits())
    return graph_.unsupported(1, {member.place, "hypersafe cannot read this member of a set"});
  // An unpacked array stands for its words, which slang has not brought to the common width.
  const Width stride = member.type->word().width;
  Node is_found = graph_.truth(false);
  for (Width offset = 0; offset < graph_.width(members); offset += stride) {
    const Node word = graph_.resize(graph_.slice(members, offset, stride), width, is_signed);
    is_found = graph_.either(is_found, matches(value, word, Statement::Wildcards::Inside));
  }
  return is_found;
}

Node Interpreter::is_unknown(Node value) {
  const Width width = graph_.width(value);
  for (Width bit = 0; bit < width; ++bit) {
    if (graph_.digit({value, bit}) == 'x') return graph_.truth(true);
  }
  return graph_.any(graph_.make({WordOp::Floats, false, width, 0, 0, {value}}));
}

}  // namespace hypersafe::verilog
