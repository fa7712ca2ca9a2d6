#pragma once

#include <boost/container/small_vector.hpp>
#include <deque>
#include <span>
#include <unordered_set>

#include "formats/verilog/graph/arc.hpp"
#include "formats/verilog/slang/data_type.hpp"
#include "formats/verilog/slang/place.hpp"

namespace hypersafe::verilog {

using Node = std::uint32_t;
using SignalId = std::uint32_t;
inline constexpr Node kNoNode = UINT32_MAX;

/// The operations on words. Unless a comment says otherwise, the operands and the result have one width.
enum class WordOp : std::uint8_t {
  Constant,  ///< of at most 64 bits
  Undefined,
  Floating,
  Unsupported,  ///< it is an error if a bit of it is ever needed
  Unused,       ///< no one reads it, so it may be replaced by anything
  Read,         ///< what a signal shows in this step
  Stored,       ///< what a signal has kept from the step before; for a bit that keeps nothing, as Read
  Kept,         ///< what a signal would be without the `<=` of the block that is running
  Slice,
  Concatenate,  ///< the lowest part is the first
  Repeat,
  SignExtend,
  Invert,
  And,
  Or,
  Xor,
  Select,  ///< condition, then, else; the condition is one bit, or one for each bit
  Add,
  Subtract,
  Multiply,
  Divide,  ///< by 0 it is arbitrary, and so is Modulo
  Modulo,
  Power,  ///< the second operand of this and the shifts is unsigned, and of any width
  ShiftLeft,
  ShiftRight,
  Equal,  ///< this and the next three give one bit
  Less,
  Any,
  Parity,
  Pick,    ///< array, position; the bits from position times `number` on, or any if those do not exist
  Spread,  ///< mask, position; the mask as the element at that position, and 0 in all others
  Floats,  ///< which bits are `z`
  Tap,     ///< a value that a block has given to a secret; `number` is the signal, `offset` the place in it
  InView,  ///< the operand as the view `number` sees it; see views.hpp
  ByWave,  ///< the value before the first wave of clock edges, after it, and so on; see views.hpp
};

// NOLINTNEXTLINE(bugprone-exception-escape): a small_vector that is moved has room for all that it takes over.
struct Operation {
  WordOp op = WordOp::Constant;
  bool is_signed = false;
  Width width = 0;
  /// It is a constant's value, a signal, or as the operator's comment says.
  std::uint64_t number = 0;
  /// Of a slice, the position of its lowest bit.
  Width offset = 0;
  boost::container::small_vector<Node, 3> operands;
};

/// Where an undefined or an unsupported value comes from.
struct Origin {
  Place place;
  std::string message;
};

/// The logic of a design at word level, as a graph in which equal operations are one node. It folds constants, and
/// knows bounds on the values of narrow words, which end loops and rule out indices that are out of range. All methods
/// throw Error if widths do not fit, which only a faulty tree can cause, and Stopped.
class Graph {
 public:
  using Value = Node;
  struct Bit {
    Node node = kNoNode;
    Width index = 0;
    bool operator==(const Bit&) const = default;
  };

  explicit Graph(const Budget& budget);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  const Operation& operator[](Node node) const { return nodes_[node].operation; }
  std::size_t size() const { return nodes_.size(); }
  Width width(Node node) const { return nodes_[node].operation.width; }
  const Origin& origin(Node node) const { return origins_[nodes_[node].operation.number]; }

  Node constant(std::uint64_t value, Width width);
  Node truth(bool value) { return constant(value ? 1 : 0, 1); }
  Node zeros(Width width) { return constant(0, width); }
  Node ones(Width width) { return repeat(truth(true), width); }
  /// The digits are as in `Expression::digits`.
  Node of_digits(std::string_view digits, const Place& place);
  /// Each call gives new bits, and so does each call of the next two.
  Node undefined(Width width, const Place& place) { return with_origin(WordOp::Undefined, width, {place, ""}); }
  Node floating(Width width, const Place& place) { return with_origin(WordOp::Floating, width, {place, ""}); }
  Node unsupported(Width width, Origin origin) { return with_origin(WordOp::Unsupported, width, std::move(origin)); }
  Node leaf(WordOp op, SignalId signal, Width width) { return intern({op, false, width, signal}); }

  Node slice(Node node, Width offset, Width width);
  Node concatenate(std::span<const Node> parts);
  Node concatenate(std::initializer_list<Node> parts) { return concatenate(std::span(parts.begin(), parts.size())); }
  Node repeat(Node node, Width times);
  Node resize(Node node, Width width, bool is_signed);
  /// `whole` with `part` in place of the bits from `offset` on.
  Node splice(Node whole, Width offset, Node part);

  Node invert(Node node);
  Node bitwise(WordOp op, Node a, Node b);
  Node both(Node a, Node b) { return bitwise(WordOp::And, a, b); }
  Node either(Node a, Node b) { return bitwise(WordOp::Or, a, b); }
  Node select(Node condition, Node then, Node otherwise);
  /// For the operators from Add to ShiftRight.
  Node arithmetic(WordOp op, Node a, Node b, bool is_signed = false);
  Node equal(Node a, Node b);
  Node less(Node a, Node b, bool is_signed);
  Node any(Node node);
  Node pick(Node array, Node position, Width stride, Width width);
  Node spread(Node mask, Node position, Width width);
  /// Any operation, folded as the method for it would.
  Node make(const Operation& operation);

  /// Only for a node of 1 to 64 bits.
  const Arc& values(Node node) const { return nodes_[node].values; }
  /// Its bits, if it is a constant whose bits above the 64th are 0.
  std::optional<std::uint64_t> constant_value(Node node) const;
  bool is_all(Node node, bool digit) const;
  /// The bit that this one merely passes on, through slices, concatenations and repetitions.
  Bit source_of(Bit bit) const;
  /// One of 0, 1, x and z, or '-' for a bit that is no constant.
  char digit(Bit bit) const;
  /// The operand of a concatenation that holds a bit, and the position of that operand.
  std::pair<std::size_t, Width> part_at(Node concatenation, Width index) const;

 private:
  // NOLINTNEXTLINE(bugprone-exception-escape): it holds an Operation.
  struct Entry {
    Operation operation;
    Arc values;
    /// Of a concatenation, the position after each part.
    std::vector<Width> ends;
  };
  struct Sameness {
    const Graph* graph;
    std::size_t operator()(Node node) const;
    bool operator()(Node a, Node b) const;
  };

  Node intern(Operation operation);
  Node with_origin(WordOp op, Width width, Origin origin);
  Arc values_of(const Operation& operation) const;
  void add_part(std::vector<Node>& parts, Node part);
  Node slice_of_concatenation(Node node, Width offset, Width width);
  Node shift_by_constant(WordOp op, Node node, std::uint64_t amount, bool is_signed);
  std::optional<Node> pick_past_writes(Node array, Node position, Width width);
  static void require(bool widths_fit);

  const Budget& budget_;
  std::deque<Entry> nodes_;
  std::vector<Origin> origins_;
  std::unordered_set<Node, Sameness, Sameness> known_;
  std::map<std::pair<Node, Node>, Node> picks_;
  std::uint32_t lookups_ = 0;
};

}  // namespace hypersafe::verilog
