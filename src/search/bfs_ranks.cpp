#include "search/bfs.hpp"

// The part of Bfs that spreads it over the ranks of a cluster. Each key has one owner, which alone stores and expands
// it.
namespace hypersafe::search {

// A level is expanded in rounds, each followed by an exchange, so that the keys under way take little memory.
void Bfs::expand_in_rounds(const Level& level) {
  constexpr std::size_t kGrain = 256;
  constexpr std::size_t kWordsPerRound = std::size_t{1} << 18;
  const std::size_t batches = level.batches(kGrain);
  visited_->set_alone(workers_.count() == 1);
  std::vector<Word> outgoing;
  std::vector<std::size_t> counts(cluster_->size());
  Cluster::Words incoming;
  for (std::size_t first = 0, more = 1; more != 0;) {
    const std::size_t round = std::min(batches_per_round_, batches - first);
    batches_.run_part(level, kGrain, first, round, [&](std::span<const Word> keys, unsigned worker) {
      system_.expand(keys, sinks_[worker], worker);
    });
    first += round;
    flush_sinks();
    outgoing.clear();
    for (unsigned owner = 0; owner < counts.size(); ++owner) {
      const std::size_t before = outgoing.size();
      for (Sink& sink : sinks_) sink.outbox->hand_over(owner, outgoing);
      counts[owner] = outgoing.size() - before;
    }
    if (round == batches_per_round_)
      batches_per_round_ =
          std::clamp<std::size_t>(round * kWordsPerRound * workers_.count() / (outgoing.size() + 1), workers_.count(),
                                  2 * std::max<std::size_t>(round, workers_.count()));
    more = cluster_->exchange(outgoing, counts, first < batches, incoming) ? 1 : 0;
    const std::size_t stride = Store::kLargestBatch * layout_.words();
    workers_.run((incoming.size() + stride - 1) / stride, [&](std::size_t index, unsigned worker) {
      sinks_[worker].keep(&incoming[index * stride],
                          std::min(stride, incoming.size() - index * stride) / layout_.words());
    });
  }
}

void Bfs::add_up_ranks() {
  std::array<std::size_t, 3 + kFlags> counts{states_, upcoming_, transitions_};
  for (std::size_t flag = 0; flag < kFlags; ++flag) counts[3 + flag] = output_.flagged[flag].size();
  add_up(*cluster_, counts);
  std::tie(states_, upcoming_, transitions_) = std::tuple(counts[0], counts[1], counts[2]);
  for (std::size_t flag = 0; flag < kFlags; ++flag) {
    if (counts[3 + flag] == 0) continue;
    Level& flagged = output_.flagged[flag];
    std::vector<Word> buffer;
    const Cluster::Words all =
        cluster_->gather(flagged.empty() ? std::span<const Word>() : flagged.batch(0, flagged.size(), buffer));
    flagged.reset(layout_.words());
    flagged.append(all);
  }
}

bool Bfs::on_any_rank(bool condition) const {
  std::array<std::size_t, 1> count{condition ? 1U : 0U};
  if (cluster_ != nullptr) add_up(*cluster_, count);
  return count[0] != 0;
}

}  // namespace hypersafe::search
