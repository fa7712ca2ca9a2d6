#include "engines/bdd/manager.hpp"

#include <algorithm>
#include <climits>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "platform/threads.hpp"

extern "C" int* bddrefstack;
extern "C" int __real_bdd_makenode(unsigned level, int low, int high);
extern "C" int __real_imatrixDepends(void* matrix, int upper, int lower);

namespace hypersafe::engines {
namespace {

constexpr int kFirstNodes = 1 << 15;
constexpr int kNodesPerCacheEntry = 4;
constexpr int kLeastFreePercent = 60;
/// In seconds.
constexpr double kShortestReordering = 0.1;
/// A node, and its share of the six caches.
constexpr std::size_t kBytesPerNode = 20 + 6 * 24 / kNodesPerCacheEntry;
/// An unfinished run keeps no more than this, since other engines may need the memory.
constexpr int kMostNodesLeftBehind = 1 << 21;

struct Buddy {
  std::timed_mutex mutex;
  const Budget* budget = nullptr;
  const BddManager::Ticket* owner = nullptr;
  std::unique_ptr<BddManager::Kept> kept;
  bool is_reordering = false;
  /// A stop waits here until the reordering is over, since that cannot be left halfway. The diagrams are then spoilt.
  std::optional<StopCause> stop;
  int hurried_size = 0;
  /// Each second of work earns this much time for reordering. It falls for as long as that does not pay.
  double share = 1;
  double credit = 0;
  double counted_until = 0;
  std::uint16_t steps = 0;
};

Buddy buddy;

void count_time() {
  const double since = std::exchange(buddy.counted_until, platform::thread_seconds());
  buddy.credit += (buddy.counted_until - since) * (buddy.is_reordering ? -1 : buddy.share);
}

void shut_down() {
  buddy.kept.reset();
  buddy.owner = nullptr;
  if (bdd_isrunning() != 0) bdd_done();
}

void on_error(int code) {
  if (code == BDD_MEMORY || code == BDD_NODENUM) throw Stopped(StopCause::Memory);
  throw std::logic_error(bdd_errstring(code));
}

/// BuDDy first works out which variables meet, and that cannot be hurried.
bool can_afford_reordering(double nodes) {
  constexpr double kLongestSetUp = 0.5;
  constexpr double kUsualRoots = 500;
  const double variables = bdd_varnum();
  const double set_up = 1e-9 * variables * (variables * (variables + kUsualRoots) + nodes);
  return set_up < kLongestSetUp && buddy.credit > std::max(kShortestReordering, 2 * set_up);
}

void on_collection(int is_before, bddGbcStat* table) {
  if (is_before == 0 || buddy.is_reordering) return;
  buddy.budget->check();
  count_time();
  bdd_autoreorder(can_afford_reordering(table->nodes) ? BDD_REORDER_SIFT : BDD_REORDER_NONE);
  // The table may double next, and BuDDy cannot be stopped once it has begun that.
  if (table->nodes > INT_MAX / 4) throw Stopped(StopCause::Memory);
  if (table->nodes > 4 * kFirstNodes) buddy.budget->reserve(static_cast<std::size_t>(table->nodes) * kBytesPerNode);
}

void on_reordering(int is_before) {
  count_time();
  buddy.is_reordering = is_before != 0;
  buddy.hurried_size = 1;
  if (is_before != 0) return;
  constexpr int kWorthwhilePercent = 30;
  buddy.share = bdd_reorder_gain() >= kWorthwhilePercent ? 1 : buddy.share / 4;
  if (buddy.stop) throw Stopped(*buddy.stop);
}

int size_while_reordering() {
  count_time();
  if (!buddy.stop && buddy.credit > 0) return bdd_getnodenum();
  // Sifting gives up on a block as soon as the size grows.
  buddy.hurried_size = buddy.hurried_size > INT_MAX / 8 ? 1 : 2 * buddy.hurried_size;
  return buddy.hurried_size;
}

}  // namespace

// An operation that outgrows BuDDy's caches can run for hours without a new node, and so without calling any hook. But
// each of its steps ends in `bdd_makenode`, and the linker sends those calls here.
extern "C" int __wrap_bdd_makenode(unsigned level, int low, int high) {
  if (++buddy.steps == 0 && !buddy.is_reordering) buddy.budget->check();
  return __real_bdd_makenode(level, low, high);
}

// Reordering asks this before it swaps two variables, and touches no node if they never meet. So after a stop the rest
// of a reordering takes no time.
extern "C" int __wrap_imatrixDepends(void* matrix, int upper, int lower) {
  if (buddy.stop || __real_imatrixDepends(matrix, upper, lower) == 0) return 0;
  buddy.stop = stop_of([] { buddy.budget->check(); });
  return buddy.stop ? 0 : 1;
}

BddManager::Ticket::~Ticket() {
  // Another thread's run drops what is kept under this ticket by itself.
  const std::unique_lock lock(buddy.mutex, std::try_to_lock);
  if (lock && buddy.owner == this) shut_down();
}

BddManager::BddManager(const Ticket& ticket, const Budget& budget)
    : ticket_(ticket), lock_(buddy.mutex, std::defer_lock) {
  while (!lock_.try_lock_for(std::chrono::milliseconds(1))) budget.check();
  buddy.budget = &budget;
  buddy.stop.reset();
  buddy.counted_until = platform::thread_seconds();
  if (buddy.owner != &ticket) shut_down();
}

BddManager::~BddManager() {
  const bool is_unfinished = std::uncaught_exceptions() != 0;
  if (!buddy.kept || buddy.stop || (is_unfinished && bdd_getallocnum() > kMostNodesLeftBehind)) shut_down();
  // An operation that is tried again after a reordering has turned that off.
  if (buddy.kept) bdd_enable_reorder();
}

BddManager::Kept* BddManager::kept() const { return buddy.owner == &ticket_ ? buddy.kept.get() : nullptr; }

void BddManager::keep(std::unique_ptr<Kept> diagrams) const {
  buddy.kept = std::move(diagrams);
  buddy.owner = &ticket_;
}

void BddManager::check_budget() { buddy.budget->check(); }

void BddManager::restart(std::span<const int> blocks) {
  shut_down();
  const int variables = std::accumulate(blocks.begin(), blocks.end(), 1);
  if (bdd_init(kFirstNodes + 4 * variables, kFirstNodes / kNodesPerCacheEntry) != 0) throw Stopped(StopCause::Memory);
  bdd_error_hook(on_error);
  bdd_gbc_hook(on_collection);
  bdd_reorder_hook(on_reordering);
  bdd_reorder_probe(size_while_reordering);
  bdd_setcacheratio(kNodesPerCacheEntry);
  bdd_setmaxincrease(INT_MAX / 4);
  bdd_setminfreenodes(kLeastFreePercent);
  bdd_setvarnum(variables);
  // BuDDy claims a slot of this stack before it has the value, and a collection in between reads the slot.
  std::fill_n(bddrefstack, 2 * variables + 4, 0);

  // Reordering can miss that two variables share a diagram, and then breaks it. So one diagram holds them all. The last
  // variable is in no other, which makes sure that this one is looked at whole.
  std::vector<int> all(static_cast<std::size_t>(variables));
  std::iota(all.begin(), all.end(), 0);
  bdd_addref(bdd_makeset(all.data(), variables).id());
  // From the bottom, since BuDDy searches its list of blocks from the top.
  int end = variables - 1;
  for (auto size = blocks.rbegin(); size != blocks.rend(); end -= *size++)
    bdd_intaddvarblock(end - *size, end - 1, BDD_REORDER_FIXED);
  buddy.share = 1;
  buddy.credit = 0;
}

}  // namespace hypersafe::engines
