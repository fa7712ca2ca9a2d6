#include <mpi.h>

#include <algorithm>
#include <climits>

#include "base/cluster.hpp"

// This is a module of its own, so that only a distributed run loads MPI. MPI's default on any error is to abort all
// ranks.
namespace hypersafe {
namespace {

class MpiCluster final : public Cluster {
 public:
  MpiCluster() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  MpiCluster(const MpiCluster&) = delete;
  ~MpiCluster() override {
    stop(StopCause::Interrupted);
    MPI_Finalize();
  }

  unsigned rank() const override { return static_cast<unsigned>(rank_); }
  unsigned size() const override { return static_cast<unsigned>(size_); }

  bool exchange(std::span<const std::uint64_t> outgoing, std::span<const std::size_t> counts, bool more,
                Words& incoming) override {
    const Parts sent(counts);
    const Parts received(announce(counts, more));
    // The others are already waiting for these words, so there is no orderly way out.
    if (!received.fit(incoming)) MPI_Abort(MPI_COMM_WORLD, kUnknownStatus);
    MPI_Alltoallv(outgoing.data(), sent.counts.data(), sent.offsets.data(), MPI_UINT64_T, incoming.data(),
                  received.counts.data(), received.offsets.data(), MPI_UINT64_T, MPI_COMM_WORLD);
    return more;
  }

  Words gather(std::span<const std::uint64_t> own) override {
    bool more = false;
    const Parts received(announce(std::vector(size(), own.size()), more));
    Words all;
    if (!received.fit(all)) MPI_Abort(MPI_COMM_WORLD, kUnknownStatus);
    MPI_Allgatherv(own.data(), static_cast<int>(own.size()), MPI_UINT64_T, all.data(), received.counts.data(),
                   received.offsets.data(), MPI_UINT64_T, MPI_COMM_WORLD);
    return all;
  }

  void stop(StopCause cause) override {
    if (stopped_) return;
    stopped_ = cause;
    swap_headers(std::vector<Header>(size(), {0, 0, 1 + static_cast<std::uint64_t>(cause)}));
  }

 private:
  static constexpr int kUnknownStatus = 3;

  /// Every call starts by swapping these, so a rank that stops meets the others wherever they are.
  struct Header {
    std::uint64_t count;
    std::uint64_t more;
    std::uint64_t stop;  ///< 0, or one more than the cause
  };

  struct Parts {
    explicit Parts(std::span<const std::size_t> sizes) {
      for (const std::size_t size : sizes) {
        offsets.push_back(static_cast<int>(total));
        counts.push_back(static_cast<int>(size));
        total += size;
      }
    }
    bool fit(Words& words) const try {
      if (total <= INT_MAX) words.resize(total);
      return total <= INT_MAX;
    } catch (const std::bad_alloc&) {
      return false;
    }

    std::vector<int> counts;
    std::vector<int> offsets;
    std::size_t total = 0;
  };

  static std::vector<Header> swap_headers(std::vector<Header> headers) {
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_BYTE, headers.data(), sizeof(Header), MPI_BYTE, MPI_COMM_WORLD);
    return headers;
  }

  /// Gives what each rank will send here, and makes `more` true if any rank's is.
  std::vector<std::size_t> announce(std::span<const std::size_t> counts, bool& more) {
    if (stopped_) throw Stopped(*stopped_);
    std::vector<Header> headers;
    for (const std::size_t count : counts) headers.push_back({count, more ? 1U : 0U, 0});
    std::vector<std::size_t> incoming;
    for (const Header& header : swap_headers(std::move(headers))) {
      if (header.stop != 0) throw Stopped(stopped_.emplace(static_cast<StopCause>(header.stop - 1)));
      more |= header.more != 0;
      incoming.push_back(header.count);
    }
    return incoming;
  }

  int rank_ = 0;
  int size_ = 1;
  std::optional<StopCause> stopped_;
};

}  // namespace
}  // namespace hypersafe

extern "C" hypersafe::Cluster* hypersafe_join_mpi() { return new hypersafe::MpiCluster(); }
