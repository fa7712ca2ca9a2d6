#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/budget.hpp"

namespace hypersafe {

/// Processes that run one search together. All of them make the same calls in the same order, on one thread each.
/// Once any of them has stopped or left, every call throws Stopped.
class Cluster {
 public:
  using Words = std::vector<std::uint64_t>;

  virtual ~Cluster() = default;
  virtual unsigned rank() const = 0;
  virtual unsigned size() const = 0;

  /// Sends `counts[r]` words to each rank r, from `outgoing` in order, and fills `incoming` with what all sent here.
  /// True if any rank said that it has `more`.
  virtual bool exchange(std::span<const std::uint64_t> outgoing, std::span<const std::size_t> counts, bool more,
                        Words& incoming) = 0;
  /// The words of all ranks, in the order of the ranks.
  virtual Words gather(std::span<const std::uint64_t> own) = 0;
  /// Tells the others that this rank cannot go on.
  virtual void stop(StopCause cause) = 0;
};

/// Joins the processes that mpirun started. MPI is loaded only now. Throws Error.
std::unique_ptr<Cluster> join_mpi();

}  // namespace hypersafe
