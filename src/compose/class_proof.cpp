#include "compose/class_proof.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {
namespace {

constexpr std::size_t kMostLayers = 8;
/// A smaller search ends in no time, and counts exactly the reachable tuples.
constexpr std::size_t kFewStates = 1 << 15;
/// A state of the search costs as much as a dozen tuples that are only looked at.
constexpr double kTuplesPerState = 32;

/// The columns on which some equalities tie all traces together.
std::vector<unsigned> common_columns(std::span<const Equality> equalities, std::size_t traces) {
  std::map<unsigned, std::vector<Equality>> by_column;
  for (const Equality& equality : equalities) {
    if (equality.earlier.column == equality.later.column) by_column[equality.later.column].push_back(equality);
  }
  std::vector<unsigned> columns;
  for (const auto& [column, own] : by_column) {
    std::vector<unsigned> tied;
    for (const Equality& equality : own) tied.push_back(equality.later.trace);
    sort_unique(tied);
    // Each trace but the first is then tied to an earlier one.
    if (tied.size() + 1 == traces) columns.push_back(column);
  }
  return columns;
}

}  // namespace

ClassProof::ClassProof(Copies& copies, const spec::NormalForm& form, const spec::Goal& goal)
    : copies_(copies), form_(form), goal_(goal), has_failed_(copies.size() < 2) {
  for (std::size_t trace = 1; trace < copies.size(); ++trace) has_failed_ |= &copies.source(trace) != &copies.source(0);
}

// Closing a large graph is slow, for want of caches and of a second thread.
bool ClassProof::is_worth_starting(std::size_t states) const {
  constexpr std::size_t kEdgesPerState = 6;
  constexpr std::size_t kCachedEdges = 1 << 19;
  const std::size_t most_edges = std::max(std::min(kEdgesPerState * states, kCachedEdges), states / 2);
  // Without a first look it does not wait for the search.
  return !copies_.search_context().reductions.first_look ||
         (states >= kFewStates && copies_.graph(0).targets.size() <= most_edges);
}

void ClassProof::start() {
  const SearchContext& context = copies_.search_context();
  automaton_.emplace(context.context.exprs, form_, goal_, context.budget);
  monitor_.emplace(copies_, *automaton_);
  has_failed_ = copies_.has_seen(explore::Status::Faults) || !ClassScanner::fits(*monitor_);
  if (has_failed_) return;
  symmetry_.emplace(copies_, copies_.size(), false);
  classes_.emplace(copies_.graph(0));
  scanners_.resize(context.workers.count());
  moves_learnt_.resize(scanners_.size());
  layer_of(spec::Automaton::kInitial);
}

ClassScanner& ClassProof::scanner(unsigned worker) {
  if (!scanners_[worker]) scanners_[worker] = std::make_unique<ClassScanner>(monitor_.value(), symmetry_.value());
  return *scanners_[worker];
}

StateClasses::Layer ClassProof::layer_of(State state) {
  constexpr std::size_t kBytesPerState = 32;
  const auto known = std::find(states_.begin(), states_.end(), state);
  if (known != states_.end()) return static_cast<StateClasses::Layer>(known - states_.begin());
  has_failed_ |=
      states_.size() == kMostLayers ||
      (!states_.empty() && !copies_.search_context().budget.affords(kBytesPerState * copies_.graph(0).size()));
  if (has_failed_) return 0;
  states_.push_back(state);
  return classes_.value().add_layer(common_columns(scanner(0).stepper().state_equalities(state), copies_.size()));
}

double ClassProof::tuples_from(std::size_t members, std::size_t first) const {
  double tuples = 1;
  auto values = static_cast<double>(members - first);
  for (unsigned trace = 1, run = 0; trace < copies_.size(); ++trace, ++run) {
    if (!symmetry_.value().are_alike(trace - 1, trace)) {
      values = static_cast<double>(members);
      run = 0;
    }
    tuples = tuples * (values + run) / (run + 1);
  }
  return tuples;
}

// The moves are taken in an order that does not depend on which worker met them.
bool ClassProof::learn_moves() {
  std::vector<std::vector<std::uint32_t>> moves;
  for (std::size_t worker = 0; worker < scanners_.size(); ++worker) {
    if (!scanners_[worker]) continue;
    has_failed_ |= scanners_[worker]->has_met_goal();
    for (std::uint32_t& next = moves_learnt_[worker]; next < scanners_[worker]->moves().size(); ++next)
      moves.push_back(to_vector(scanners_[worker]->moves()[next]));
  }
  if (has_failed_) return true;
  std::sort(moves.begin(), moves.end(), [&](auto& a, auto& b) { return automaton_.value().precedes(a[1], b[1]); });
  bool is_news = false;
  for (const std::vector<std::uint32_t>& move : moves) {
    const StateClasses::Layer to = layer_of(move[1]);
    is_news |= has_failed_ || classes_.value().allow(layer_of(move[0]), std::span(move).subspan(2), to);
  }
  return is_news;
}

// The waves are short at first, since most moves show at once.
bool ClassProof::scan(const StateClasses::Listing& listing, std::size_t stride) {
  constexpr double kTuplesPerTask = 1 << 14;
  constexpr std::size_t kLargestWave = 256;
  struct Place {
    std::size_t of_class;
    std::size_t member;
  };
  const auto members_of = [&](std::size_t of_class) {
    const std::size_t begin = of_class == 0 ? 0 : listing.classes[of_class - 1].end;
    return std::span(listing.members).subspan(begin, listing.classes[of_class].end - begin);
  };
  const auto advance = [&](Place& at) {
    for (at.member += stride; at.of_class < listing.classes.size() && at.member >= members_of(at.of_class).size();)
      at.member -= members_of(at.of_class++).size();
  };
  Place next{0, 0};
  for (std::size_t wave = 1; next.of_class < listing.classes.size(); wave = std::min(4 * wave, kLargestWave)) {
    std::vector<std::pair<Place, std::size_t>> tasks;
    while (tasks.size() < wave && next.of_class < listing.classes.size()) {
      std::size_t& firsts = tasks.emplace_back(next, 0).second;
      for (const double end = spent_ + kTuplesPerTask; spent_ < end && next.of_class < listing.classes.size();
           ++firsts) {
        spent_ += tuples_from(members_of(next.of_class).size(), next.member);
        advance(next);
      }
    }
    copies_.search_context().workers.run(tasks.size(), [&](std::size_t task, unsigned worker) {
      ClassScanner& own = scanner(worker);
      for (auto [at, firsts] = tasks[task]; firsts != 0; --firsts, advance(at))
        own.scan(states_[listing.classes[at.of_class].layer], members_of(at.of_class), at.member);
      own.flush();
    });
    if (learn_moves()) return false;
  }
  return true;
}

std::optional<std::uint64_t> ClassProof::go_on(std::size_t states) {
  if (!has_failed_ && !classes_ && copies_.are_complete() && is_worth_starting(states)) start();
  const double allowed = kTuplesPerState * static_cast<double>(std::max(states, kFewStates));
  while (!has_failed_ && classes_ && spent_ + needed_ <= allowed) {
    has_failed_ = !classes_->close(copies_.search_context().budget);
    if (has_failed_) break;
    const StateClasses::Listing listing = classes_->list();
    spent_ += static_cast<double>(listing.members.size());
    needed_ = 0;
    for (std::size_t i = 0, begin = 0; i < listing.classes.size(); begin = listing.classes[i++].end) {
      for (std::size_t first = 0, size = listing.classes[i].end - begin; first < size; ++first)
        needed_ += tuples_from(size, first);
    }
    // A sample shows most failures, and early.
    constexpr std::size_t kSampleStride = 61;
    if (spent_ + needed_ <= allowed && scan(listing, kSampleStride) && scan(listing, 1))
      return static_cast<std::uint64_t>(needed_);
  }
  if (has_failed_) classes_.reset();
  return {};
}

}  // namespace hypersafe::compose
