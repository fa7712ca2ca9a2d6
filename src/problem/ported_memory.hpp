#pragma once

#include <string>

#include "model/memory.hpp"

namespace hypersafe {

/// A large memory whose words were taken out of a model. A solver must give its reads their meaning.
struct PortedMemory {
  MemoryPorts ports;
  /// For each trace, the first trace whose memory starts with the same contents.
  std::vector<std::size_t> starts_like;
  /// For each word, a digit per bit: '0', '1', or 'x' for any value. The list is empty if all digits are 'x'.
  std::vector<std::string> initial;
};

}  // namespace hypersafe
