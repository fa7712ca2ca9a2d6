#pragma once

#include "check/decision.hpp"

namespace hypersafe::report {

/// One of the lists of names that say how a leak question was read, or why it holds.
struct NameList {
  /// The list has this key in JSON.
  const char* key;
  const char* heading;
  const std::vector<std::string>* names;
};

std::vector<NameList> lists_of(const LeakProof& proof);
std::vector<NameList> lists_of(const LeakRoles& roles);
std::vector<NameList> lists_of(const RegistersSoFar& registers);

/// A line for each list that is not empty, with the first few names.
std::vector<std::string> summary_of(const LeakProof& proof);
std::vector<std::string> summary_of(const LeakRoles& roles);
std::vector<std::string> summary_of(RegistersSoFar registers);

}  // namespace hypersafe::report
