#include "support/naive_sva.hpp"

#include <fmt/core.h>

#include <bitset>
#include <map>

namespace hypersafe::testing {
namespace {

/// The words and the sequences are so short that a longer match or prefix shows nothing new.
constexpr std::size_t kHorizon = 96;
constexpr std::size_t kLongestPrefix = 48;

using Ends = std::bitset<kHorizon + 1>;

bool satisfies(unsigned letter, unsigned table) { return letter == SvaWord::kTop || (table >> letter & 1) != 0; }
Sva condition(unsigned table) { return {"", {}, table & 0xff}; }
Sva repeated(Sva part, unsigned low, int high) { return {"[*", {std::move(part)}, 0, low, high}; }
Sva then(Sva first, Sva second) { return {"##", {std::move(first), std::move(second)}, 0, 1, 1}; }
Sva anything() { return repeated(condition(0xff), 0, -1); }

/// Tight satisfaction: the positions before which a match that starts at a given one can end.
class Matcher {
 public:
  explicit Matcher(SvaWord word) : word_(std::move(word)) {}

  const Ends& ends(const Sva& r, std::size_t start) {
    const auto known = known_.find({&r, start});
    return known != known_.end() ? known->second : known_[{&r, start}] = find(r, start);
  }

 private:
  Ends after(const Ends& starts, const Sva& r) {
    Ends all;
    for (std::size_t start = 0; start <= kHorizon; ++start) all |= starts[start] ? ends(r, start) : Ends();
    return all;
  }

  Ends repeat(const Sva& r, std::size_t start) {
    Ends all;
    Ends reached = Ends().set(start);
    for (unsigned count = 0; r.high < 0 || count <= static_cast<unsigned>(r.high); ++count) {
      if (count >= r.low && (reached & ~all).none()) break;
      if (count >= r.low) all |= reached;
      reached = after(reached, r.operands[0]);
    }
    return all;
  }

  Ends fuse(const Sva& r, std::size_t start) {
    Ends all;
    const Ends first = ends(r.operands[0], start);
    for (std::size_t end = start + 1; end <= kHorizon; ++end)
      all |= first[end] ? Ends(ends(r.operands[1], end - 1)).reset(end - 1) : Ends();
    return all;
  }

  static Sva derived(const Sva& r) {
    const Sva& left = r.operands[0];
    const Sva& right = r.operands.back();
    const Sva pause = repeated(condition(~left.table), 0, -1);
    if (r.op == "[->") return repeated(then(pause, left), r.low, r.high);
    if (r.op == "[=") return then({"[->", r.operands, 0, r.low, r.high}, pause);
    if (r.op == "throughout") return {"intersect", {repeated(left, 0, -1), right}};
    if (r.op == "within") return {"intersect", {then(then(anything(), left), anything()), right}};
    if (r.op == "and")
      return {"or", {{"intersect", {then(left, anything()), right}}, {"intersect", {left, then(right, anything())}}}};
    if (r.operands.size() == 1) return then(repeated(condition(0xff), r.low, r.high), left);
    if (r.low == 0) return {"or", {{"##", r.operands, 0, 0, 0}, {"##", r.operands, 0, 1, r.high}}};
    return then(then(left, repeated(condition(0xff), r.low - 1, r.high < 0 ? r.high : r.high - 1)), right);
  }

  Ends find(const Sva& r, std::size_t start) {
    if (r.op.empty()) return start < kHorizon && satisfies(word_[start], r.table) ? Ends().set(start + 1) : Ends();
    const bool is_delay = r.op == "##" && r.operands.size() == 2;
    if (is_delay && r.high == 0) return fuse(r, start);
    if (is_delay && r.low == 1 && r.high == 1) return after(Ends(ends(r.operands[0], start)), r.operands[1]);
    if (r.op == "[*") return repeat(r, start);
    if (r.op == "or") return ends(r.operands[0], start) | ends(r.operands[1], start);
    if (r.op == "intersect") return ends(r.operands[0], start) & ends(r.operands[1], start);
    if (r.op == "first_match") {
      for (std::size_t end = start; end <= kHorizon; ++end) {
        if (ends(r.operands[0], start)[end]) return Ends().set(end);
      }
      return {};
    }
    const auto known = derived_.find(&r);
    return ends(known != derived_.end() ? known->second : derived_[&r] = derived(r), start);
  }

  SvaWord word_;
  std::map<std::pair<const Sva*, std::size_t>, Ends> known_;
  std::map<const Sva*, Sva> derived_;
};

Ends ends_in(const SvaWord& word, const Sva& r) { return Matcher(word).ends(r, 0); }
bool has_match(const SvaWord& word, const Sva& r) { return ends_in(word, r).reset(0).any(); }

bool is_sequence(const Sva& p) {
  if (p.op == "and" || p.op == "or") return is_sequence(p.operands[0]) && is_sequence(p.operands[1]);
  return p.op.empty() || p.op == "##" || p.op[0] == '[' || p.op == "first_match" || p.op == "intersect" ||
         p.op == "within" || p.op == "throughout";
}

Sva negated(Sva p) { return {"not", {std::move(p)}}; }

Sva derived_property(const Sva& p, bool is_cover) {
  const Sva& left = p.operands[0];
  const Sva& right = p.operands.back();
  if (p.op == "|=>") return {"|->", {then(left, condition(0xff)), right}};
  if (p.op == "#-#" || p.op == "#=#") return negated({p.op == "#-#" ? "|->" : "|=>", {left, negated(right)}});
  if (p.op == "implies") return {"or", {negated(left), right}};
  if (p.op == "iff") return {"and", {{"implies", {left, right}}, {"implies", {right, left}}}};
  if (p.op == "if")
    return {"and", {{"|->", {condition(p.table), left}}, {"or", {{"weak", {condition(p.table)}}, right}}}};
  if (p.op == "reject_on") return negated({"accept_on", {negated(left)}, p.table});
  if (p.op == "disable iff") return {is_cover ? "reject_on" : "accept_on", {left}, p.table};
  if (p.op.ends_with("_with")) return {p.op.substr(0, p.op.size() - 5), {left, {"and", {left, right}}}};
  if (p.op == "s_until") return {"and", {{"until", {left, right}}, {"s_eventually", {right}, 0, 0, -1}}};
  if (p.op.ends_with("eventually")) return negated({"always", {negated(left)}, 0, p.low, p.high});
  return {"always", {left}, 0, p.low, p.high};
}

class PropertyMaker {
 public:
  explicit PropertyMaker(Dice& dice) : dice_(dice) {}

  Sva any_condition() {
    return condition(std::array{0xaaU, 0xccU, 0xf0U, 0x55U, 0x33U, 0xeeU, 0x7fU, 0xfcU}[dice_.below(8)]);
  }

  Sva property(unsigned depth) {
    if (depth == 0) return proper_sequence(dice_.below(3));
    const std::string op =
        dice_.any_of({"not",        "and",          "or",           "implies",  "iff",        "|->",    "|->",
                      "|=>",        "#-#",          "#=#",          "if",       "strong",     "weak",   "until",
                      "s_until",    "until_with",   "s_until_with", "nexttime", "s_nexttime", "always", "s_always",
                      "eventually", "s_eventually", "accept_on",    "reject_on"});
    if (op == "strong" || op == "weak") return {op, {proper_sequence(depth)}};
    if (op[0] == '|' || op[0] == '#') return {op, {proper_sequence(dice_.below(3)), property(depth - 1)}};
    Sva own{op, {property(dice_.below(depth))}, any_condition().table};
    if (op.ends_with("always") || op.ends_with("eventually"))
      return with_range(own, op == "always" || op == "s_eventually");
    own.high = static_cast<int>(own.low = dice_.below(3));
    if (op != "not" && !op.ends_with("nexttime") && !op.ends_with("_on")) own.operands.push_back(property(depth - 1));
    return own;
  }

 private:
  Sva with_range(Sva own, bool may_be_endless) {
    own.low = dice_.below(3);
    own.high = may_be_endless && dice_.one_in(2) ? -1 : static_cast<int>(own.low + dice_.below(3));
    return own;
  }

  Sva proper_sequence(unsigned depth) {
    const SvaWord top{{SvaWord::kTop}};
    while (true) {
      Sva r = sequence(depth, true);
      if (!ends_in(top, r)[0] && has_match(top, r)) return r;
    }
  }

  Sva sequence(unsigned depth, bool may_be_first_match) {
    if (depth == 0) return any_condition();
    const std::string op = dice_.any_of(
        {"##", "##", "##", "[*", "[*", "[->", "[=", "and", "or", "intersect", "within", "throughout", "first_match"});
    may_be_first_match &= op != "intersect" && op != "within";
    if (op == "[->" || op == "[=") return with_range({op, {any_condition()}}, true);
    Sva own{op, {op == "throughout" ? any_condition() : sequence(dice_.below(depth), may_be_first_match)}};
    if (op == "first_match") return may_be_first_match ? own : own.operands[0];
    if (op != "[*" && (op != "##" || !dice_.one_in(4))) own.operands.push_back(sequence(depth - 1, may_be_first_match));
    return op == "##" || op == "[*" ? with_range(own, true) : own;
  }

  Dice& dice_;
};

}  // namespace

SvaWord SvaWord::from(std::size_t start) const {
  SvaWord rest{{}, loop > start ? loop - start : 0};
  while (rest.letters.size() < rest.loop + letters.size() - loop)
    rest.letters.push_back((*this)[start + rest.letters.size()]);
  return rest;
}

SvaWord SvaWord::dual() const {
  SvaWord other = *this;
  for (unsigned& letter : other.letters) letter = letter == kTop ? kBottom : letter == kBottom ? kTop : letter;
  return other;
}

SvaWord SvaWord::cut(std::size_t length, unsigned rest) const {
  SvaWord own{{}, length};
  while (own.letters.size() < length) own.letters.push_back((*this)[own.letters.size()]);
  own.letters.push_back(rest);
  return own;
}

std::string Sva::text() const {
  std::string test = fmt::format("((8'd{} >> {{c, b, a}}) & 8'd1)", table);
  if (op.empty()) return test;
  const std::string range = fmt::format("{}:{}]", low, high < 0 ? "$" : std::to_string(high));
  const std::string left = '(' + operands[0].text() + ')';
  const std::string right = operands.size() == 1 ? left : '(' + operands[1].text() + ')';
  if (op == "##") return (operands.size() == 1 ? "" : left) + " ##[" + range + ' ' + right;
  if (op[0] == '[') return left + op + range;
  if (op == "if") return fmt::format("if {} {} else {}", test, left, right);
  if (op.ends_with("_on") || op == "disable iff") return op + ' ' + test + ' ' + left;
  if (op.ends_with("nexttime")) return fmt::format("{} [{}] {}", op, low, left);
  if (op.ends_with("always") || op.ends_with("eventually")) return op + " [" + range + ' ' + left;
  return operands.size() == 1 ? op + left : left + ' ' + op + ' ' + right;
}

bool Sva::holds(const SvaWord& word, bool is_cover) const {
  if (is_sequence(*this)) return Sva{is_cover ? "strong" : "weak", {*this}}.holds(word, is_cover);
  const Sva& left = operands[0];
  const Sva& right = operands.back();
  if (op == "strong") return has_match(word, left);
  // If the longest prefix can be completed, so can each shorter one.
  if (op == "weak") return has_match(word.cut(kLongestPrefix, SvaWord::kTop), left);
  if (op == "not") return !left.holds(word.dual(), is_cover);
  if (op == "and") return left.holds(word, is_cover) && right.holds(word, is_cover);
  if (op == "or") return left.holds(word, is_cover) || right.holds(word, is_cover);
  if (op == "|->") {
    const Ends ends = ends_in(word.dual(), left);
    std::map<std::vector<unsigned>, bool> known;
    for (std::size_t end = 1; end <= kHorizon; ++end) {
      const SvaWord rest = word.from(end - 1);
      if (ends[end] && known.try_emplace(rest.letters).second && !right.holds(rest, is_cover)) return false;
    }
    return true;
  }
  if (op == "accept_on") {
    for (std::size_t at = 0; at < word.letters.size(); ++at) {
      if (satisfies(word[at], table) && left.holds(word.cut(at, SvaWord::kTop), is_cover)) return true;
    }
    return left.holds(word, is_cover);
  }
  if (op == "always" && high < 0) return Sva{"until", {left, {"weak", {condition(0)}}}}.holds(word.from(low), is_cover);
  if (op != "always" && op != "until") return derived_property(*this, is_cover).holds(word, is_cover);
  for (std::size_t at = op == "until" ? 0 : low;
       at < (op == "until" ? word.letters.size() : static_cast<std::size_t>(high) + 1); ++at) {
    if (op == "until" && right.holds(word.from(at), is_cover)) return true;
    if (!left.holds(word.from(at), is_cover)) return false;
  }
  return true;
}

Sva random_property(Dice& dice, unsigned depth) {
  PropertyMaker maker(dice);
  Sva property = maker.property(depth);
  return dice.one_in(5) ? Sva{"disable iff", {std::move(property)}, ~maker.any_condition().table & 0xff} : property;
}

}  // namespace hypersafe::testing
