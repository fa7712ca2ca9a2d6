#include "model/value_set.hpp"

#include "base/collections.hpp"

namespace hypersafe {
namespace {

constexpr std::size_t kMostRuns = 64;
constexpr std::uint64_t kMostPairs = 256;

std::uint64_t gap_between(Interval left, Interval right) { return Interval{left.high, right.low}.width(); }

/// Joins the sorted runs whose ends are at most `gap` apart.
void close_gaps(ValueSet::Runs& runs, std::uint64_t gap) {
  std::size_t kept = 0;
  for (const Interval run : runs) {
    if (kept != 0 && (run.low <= runs[kept - 1].high || gap_between(runs[kept - 1], run) <= gap)) {
      runs[kept - 1] = runs[kept - 1].hull(run);
    } else {
      runs[kept++] = run;
    }
  }
  runs.resize(kept);
}

/// `bounds` is called on pairs of runs, or on the hulls where there are too many pairs.
template <class Bounds>
ValueSet over_runs(const ValueSet& a, const ValueSet& b, Bounds bounds) {
  if (a.runs().size() * b.runs().size() > kMostPairs) return over_runs(a.hull(), b.hull(), bounds);
  ValueSet::Runs runs;
  for (const Interval left : a.runs()) {
    for (const Interval right : b.runs()) bounds(left, right, runs);
  }
  return ValueSet(std::move(runs));
}

bool is_low_mask(Interval run) {
  const auto bits = static_cast<std::uint64_t>(run.low);
  return run.is_point() && run.low > 0 && (bits & (bits + 1)) == 0;
}

// Word arithmetic ends in such a mask, and a run that is shorter than the word wraps at most once.
void add_masked(Interval run, Value mask, ValueSet::Runs& runs) {
  const Interval ends{run.low & mask, run.high & mask};
  if (run.width() >= static_cast<std::uint64_t>(mask)) {
    runs.push_back({0, mask});
  } else if (ends.low <= ends.high) {
    runs.push_back(ends);
  } else {
    runs.insert(runs.end(), {Interval{0, ends.high}, Interval{ends.low, mask}});
  }
}

Value saturated(Op op, Value a, Value b) {
  const Op test = op == Op::Add ? Op::AddOverflows : op == Op::Subtract ? Op::SubtractOverflows : Op::MultiplyOverflows;
  if (apply(test, a, b) == 0) return apply(op, a, b);
  const bool is_negative = op == Op::Multiply ? (a < 0) != (b < 0) : a < 0;
  return is_negative ? kLeastValue : kGreatestValue;
}

}  // namespace

ValueSet::ValueSet(Runs runs) {
  std::sort(runs.begin(), runs.end(), [](Interval a, Interval b) { return a.low < b.low; });
  close_gaps(runs, 1);
  if (runs.size() > kMostRuns) {
    std::vector<std::uint64_t> gaps;
    for (std::size_t i = 1; i < runs.size(); ++i) gaps.push_back(gap_between(runs[i - 1], runs[i]));
    std::sort(gaps.begin(), gaps.end());
    close_gaps(runs, gaps[gaps.size() - kMostRuns]);
  }
  hold(std::move(runs));
}

void ValueSet::hold(Runs runs) {
  if (!runs.empty()) hull_ = {runs.front().low, runs.back().high};
  if (runs.size() > 1) several_ = std::move(runs);
}

ValueSet ValueSet::of(const Domain& domain) {
  if (!domain.has_gaps()) return domain.range();
  Runs runs;
  for (std::uint64_t code = 0; code <= domain.last_code(); ++code)
    runs.push_back({domain.value(code), domain.value(code)});
  return ValueSet(std::move(runs));
}

std::uint64_t ValueSet::size() const {
  constexpr std::uint64_t kMany = std::uint64_t{1} << 31;
  std::uint64_t count = 0;
  for (const Interval run : runs()) count += std::min(run.width(), kMany) + 1;
  return std::min(count, kMany);
}

std::vector<Value> ValueSet::members() const {
  std::vector<Value> all;
  for (const Interval run : runs()) {
    for (std::uint64_t i = 0; i <= run.width(); ++i) all.push_back(run.low + static_cast<Value>(i));
  }
  return all;
}

bool ValueSet::contains(Value value) const { return of(value).within(*this); }

bool ValueSet::within(const ValueSet& outer) const {
  const std::span<const Interval> outer_runs = outer.runs();
  auto around = outer_runs.begin();
  for (const Interval run : runs()) {
    while (around != outer_runs.end() && around->high < run.low) ++around;
    if (around == outer_runs.end() || !run.within(*around)) return false;
  }
  return true;
}

ValueSet ValueSet::operator&(const ValueSet& other) const {
  const auto common = [](Interval a, Interval b) { return Interval{std::max(a.low, b.low), std::min(a.high, b.high)}; };
  if (empty() || other.empty() || !hull_.meets(other.hull_)) return {};
  if (several_.empty() && other.several_.empty()) return common(hull_, other.hull_);
  const std::span<const Interval> left = runs();
  const std::span<const Interval> right = other.runs();
  Runs shared;
  for (auto a = left.begin(), b = right.begin(); a != left.end() && b != right.end(); ++(a->high < b->high ? a : b)) {
    if (a->meets(*b)) shared.push_back(common(*a, *b));
  }
  if (shared.size() > 2 * kMostRuns) return *this;
  ValueSet both;
  both.hold(std::move(shared));
  return both;
}

ValueSet ValueSet::operator|(const ValueSet& other) const {
  if (other.within(*this)) return *this;
  if (within(other)) return other;
  Runs all = to_vector(runs());
  append(all, other.runs());
  return ValueSet(std::move(all));
}

ValueSet ValueSet::without(Value value) const {
  if (!contains(value)) return *this;
  const ValueSet below = value == kLeastValue ? ValueSet() : Interval{kLeastValue, value - 1};
  return *this & (value == kGreatestValue ? below : below | Interval{value + 1, kGreatestValue});
}

ValueSet results_of(Op op, const ValueSet& a, const ValueSet& b) {
  if (a.empty() || b.empty()) return {};
  if (op == Op::Less) return bound(op, a.hull(), b.hull(), {});
  if (op == Op::Equal) return (a & b).empty() ? Interval{0, 0} : bound(op, a.hull(), b.hull(), {});
  const bool keeps_runs_whole = op == Op::Add || op == Op::Subtract || is_overflow_test(op);
  if (!keeps_runs_whole && a.size() * b.size() <= kMostPairs) {
    ValueSet::Runs runs;
    const std::vector<Value> rights = b.members();
    for (const Value left : a.members()) {
      for (const Value right : rights) runs.push_back({apply(op, left, right), apply(op, left, right)});
    }
    return ValueSet(std::move(runs));
  }
  return over_runs(a, b, [&](Interval left, Interval right, ValueSet::Runs& runs) {
    if (op == Op::BitAnd && is_low_mask(left)) std::swap(left, right);
    if (op == Op::BitAnd && is_low_mask(right)) return add_masked(left, right.low, runs);
    runs.push_back(bound(op, left, right, {}));
  });
}

ValueSet results_without_overflow(Op op, const ValueSet& a, const ValueSet& b) {
  return results_of(op, a, b) & over_runs(a, b, [&](Interval left, Interval right, ValueSet::Runs& runs) {
           const auto [low, high] =
               std::minmax({saturated(op, left.low, right.low), saturated(op, left.low, right.high),
                            saturated(op, left.high, right.low), saturated(op, left.high, right.high)});
           runs.push_back({low, high});
         });
}

}  // namespace hypersafe
