#pragma once

#include "report/report.hpp"

/// The sentences about a result that every view shares.
namespace hypersafe::report {

const char* name_of(Verdict verdict);
const char* name_of(Reason reason);
/// A number, "infinity" or "undefined".
std::string text_of(const Distance& distance);
/// The verdict, or the value of a COMPUTE.
std::string headline_of(const Decision& result);

/// "1 step", "1,200 steps".
std::string counted(std::uint64_t count, std::string_view noun);
std::string place_of(const Span& span);
/// Such as "INVARSPEC 2" or "property fair_wait".
std::string title_of(const Checked& checked);
/// Such as "3 properties: 1 violated, 2 hold".
std::string counts_of(std::span<const Checked> results);
std::string why_stopped(Reason reason);
/// Says how deep an unfinished search got.
std::string covered_by(const Stats& stats);

/// What the verdict rests on or why there is none, and the warnings that go with it.
std::vector<std::string> findings_of(const Checked& checked);
std::vector<std::string> stats_of(const Stats& stats);
/// What the witness is, to stand above its traces.
std::string caption_of(const Checked& checked);

}  // namespace hypersafe::report
