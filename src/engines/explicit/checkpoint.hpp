#pragma once

#include <chrono>
#include <functional>

#include "engines/explicit/search.hpp"
#include "system/archive.hpp"

namespace hypersafe::engines {

/// The file in which one breadth-first search is saved between levels. It is bound to what the search means: the
/// models, the formula and the options that shape it, but not to comments, file names or the number of threads.
class Checkpoint {
 public:
  using Transfer = std::function<void(Archive&)>;

  /// Throws Error if the folder cannot be made.
  Checkpoint(const ExplicitSearch& search, const compose::Copies& copies, const std::filesystem::path& file);

  /// Loads the saved search, if there is one. Throws Error if it is damaged or of another search.
  void resume(const Transfer& transfer) const;
  /// Saves if enough has happened since the last time to be worth it. A failure is told once, and ends nothing.
  void offer(const Transfer& transfer, bool is_last = false);

 private:
  using Clock = std::chrono::steady_clock;

  struct Identity {
    std::uint64_t format;
    std::uint64_t models;
    std::uint64_t formula;
    std::uint64_t options;
    std::uint64_t observations;
  };

  const ExplicitSearch& search_;
  std::filesystem::path file_;
  Identity identity_;
  Clock::time_point due_;
  bool has_failed_ = false;
};

}  // namespace hypersafe::engines
