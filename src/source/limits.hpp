#pragma once

#include <cstddef>

/// Input past these limits is refused. docs/cli.md lists them for users.
namespace hypersafe::limits {

inline constexpr std::size_t kFileBytes = std::size_t{256} << 20;
inline constexpr std::size_t kBracketNesting = 20'000;
inline constexpr std::size_t kTemporalNesting = 1'000;
/// Of nested windows in LTL, added up.
inline constexpr std::size_t kWindowSteps = 10'000;
inline constexpr std::size_t kModuleNesting = 1'000;
inline constexpr std::size_t kVariablesAndInstances = 1'000'000;
inline constexpr std::size_t kExpressionNodes = 20'000'000;
/// It limits the rounds of SMV's loops and quantifiers and the calls of functions, all added up.
inline constexpr std::size_t kRoundsAndCalls = 10'000'000;
inline constexpr std::size_t kCallNesting = 1'000;
/// It limits the tuples of arguments that are tried to see whether an action is enabled.
inline constexpr std::size_t kArgumentTuples = 1'000'000;
/// It limits the JSON that slang writes for a design.
inline constexpr std::size_t kTreeBytes = std::size_t{3} << 30;
inline constexpr std::size_t kSignalsOfDesign = 2'000'000;
/// Loops in a design are unrolled. These limit all rounds of one block, and those that run only for some data.
inline constexpr std::size_t kRoundsOfOneBlock = 2'000'000;
inline constexpr std::size_t kRoundsThatDependOnData = 20'000;
/// These limit one delay or repetition of a concurrent assertion, its monitor, and the terms that are made on the way.
inline constexpr std::size_t kStepsOfAssertion = 100'000;
inline constexpr std::size_t kStatesOfAssertion = 200'000;
inline constexpr std::size_t kTermsOfAssertion = 2'000'000;
inline constexpr std::size_t kCircuitGates = 10'000'000;
inline constexpr std::size_t kProgramBits = 20'000;
inline constexpr std::size_t kQuantifiers = 64;
inline constexpr std::size_t kExplicitStateNumber = 10'000'000;

}  // namespace hypersafe::limits
