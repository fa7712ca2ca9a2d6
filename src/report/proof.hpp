#pragma once

#include "hypersafe/check/result.hpp"

namespace hypersafe::report {

/// One of the lists of registers that say why a leak question holds.
struct RegisterList {
  /// In JSON.
  const char* key;
  const char* heading;
  const std::vector<std::string>* names;
};

std::vector<RegisterList> lists_of(const LeakProof& proof);

/// A line for each list that has a register, with the first few names.
std::vector<std::string> summary_of(const LeakProof& proof);

}  // namespace hypersafe::report
