#include "compose/alternation/acceptor.hpp"

namespace hypersafe::compose {

std::span<const Acceptor::Arc> Acceptor::step(State state, Labels labels) {
  if (faults.any()) return {};
  key_.assign(labels.begin(), labels.end());
  key_.push_back(state);
  std::optional<std::uint32_t> index = keys_.find(key_);
  if (!index) {
    fresh_.clear();
    compute(state, labels, fresh_);
    if (faults.any()) return {};
    // An accepting arc makes a plain one to the same state useless.
    std::sort(fresh_.begin(), fresh_.end(), std::greater<>());
    fresh_.erase(std::unique(fresh_.begin(), fresh_.end(), [](Arc a, Arc b) { return a.target == b.target; }),
                 fresh_.end());
    arcs_.append(fresh_);
    ends_.push_back(arcs_.size());
    index = keys_.intern(key_);
  }
  const std::size_t begin = *index == 0 ? 0 : ends_[*index - 1];
  work_ += ends_[*index] - begin + 1;
  return arcs_.view(begin, ends_[*index] - begin);
}

}  // namespace hypersafe::compose
