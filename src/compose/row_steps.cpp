#include <atomic>

#include "compose/expander.hpp"
#include "platform/atomic_ref.hpp"

// The part of Expander that steps a dense level by rows. A row is the keys that differ only in the last trace. Its last
// trace is stepped once, into an image, and the image is then ORed into the row of each successor of the other traces.
// Only bits that were not set before are offered, so the search still sees sorted tuples, one by one.
namespace hypersafe::compose {

void Expander::gather_rows(const Word* keys, std::size_t rows, search::Sink& sink) {
  constexpr std::size_t kMostRoutesInRow = 8;
  constexpr double kCostOfOffer = 3;
  const StateId* const last_ids = &ids_[(traces_ - 1) * kRows];
  const auto last_states = static_cast<double>(copies_.graph(traces_ - 1).size());
  const double cost_of_new_bits = 2 * kCostOfOffer * product_.symmetry().largest_orbit();
  // The keys are in order, so their spread says how full the rows are.
  const double density = static_cast<double>(rows) / static_cast<double>(keys[rows - 1] - keys[0] + 1);
  const double words_per_key = std::min(1 / density, last_states) / 64;
  const Route* judged = nullptr;
  std::vector<StateId>* members = nullptr;
  for (std::size_t row = 0; row < rows; ++row) {
    const Route* const route = row_routes_[row];
    const Word row_key = keys[row] - last_ids[row];
    if (row_key != row_key_ || route != judged) {
      if (row_key != row_key_) step_row(sink);
      row_key_ = row_key;
      judged = route;
      members = nullptr;
      const bool has_flags = route->completes || route->joint->model_faults || !route->joint->faulting_groups.empty() ||
                             route->highest_target > product_.state_field().last();
      // A row step cannot join on states, and must offer exactly what the other ways do.
      const double cost = route->last_targets + route->target_rows * words_per_key + cost_of_new_bits;
      if (has_flags || route->joins_states || cost >= route->successors * kCostOfOffer) continue;
      std::size_t index = 0;
      while (index < row_routes_in_use_ && row_members_[index].first != route) ++index;
      if (index == kMostRoutesInRow) continue;
      row_members_.resize(kMostRoutesInRow);
      row_routes_in_use_ = std::max(row_routes_in_use_, index + 1);
      row_members_[index].first = route;
      members = &row_members_[index].second;
    }
    if (members == nullptr) continue;
    members->push_back(last_ids[row]);
    row_routes_[row] = nullptr;
  }
}

void Expander::step_row(search::Sink& sink) {
  for (auto& [route, lasts] : std::span(row_members_).first(std::exchange(row_routes_in_use_, 0))) {
    step_row_by(*route, lasts, sink);
    lasts.clear();
  }
}

void Expander::step_row_by(const Route& route, std::span<const StateId> lasts, search::Sink& sink) {
  const std::size_t last = traces_ - 1;
  const Graph& graph = copies_.graph(last);
  const search::KeyLayout& layout = product_.layout();
  for (std::size_t trace = 0; trace < last; ++trace)
    selected_[trace] = static_cast<StateId>(product_.id_field(trace).get(&row_key_));
  selected_[last] = lasts[0];
  fresh_lasts_.resize(graph.size());
  double offered = 0;
  for (const JointMoves::Move& move : route.joint->moves) {
    image_.assign((graph.size() + 63) / 64, 0);
    Word* const image = image_.data();
    const std::span<const std::uint32_t> offsets = graph.shape_of(lasts[0]).offsets(route.joint->groups_of(move)[last]);
    for (const StateId id : lasts) {
      const StateId* const targets = graph.targets_of(id);
      for (const std::uint32_t offset : offsets) image[targets[offset] / 64] |= Word{1} << (targets[offset] % 64);
    }
    load_targets(copies_, selected_, route.joint->groups_of(move), join_);
    join_.items[last].resize(1);
    join_.run(copies_, {}, [&] {
      Word rows_before = move.target;
      for (std::size_t trace = 0; trace < last; ++trace)
        rows_before = rows_before * (layout.extent(last - trace).last + 1) + join_.chosen[trace];
      Word* const row = &product_.offered_[rows_before * (layout.extent(0).last / 64 + 1)];
      StateId* end = fresh_lasts_.data();
      for (std::size_t word = 0; word < image_.size(); ++word) {
        const platform::atomic_ref cell(row[word]);
        if ((image[word] & ~cell.load(std::memory_order_relaxed)) == 0) continue;
        const Word fresh = image[word] & ~cell.fetch_or(image[word], std::memory_order_relaxed);
        for (Word rest = fresh; rest != 0; rest &= rest - 1)
          *end++ = static_cast<StateId>(word * 64 + static_cast<unsigned>(std::countr_zero(rest)));
      }
      const std::span<const StateId> fresh_lasts(fresh_lasts_.data(), end);
      offered += static_cast<double>(fresh_lasts.size());
      if (!fresh_lasts.empty()) writer_.offer_each_last(join_.chosen.data(), move.target, fresh_lasts, sink);
    });
  }
  tally_.spared_by_rows += route.successors * static_cast<double>(lasts.size()) - offered;
}

}  // namespace hypersafe::compose
