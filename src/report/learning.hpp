#pragma once

#include "learn/learning.hpp"
#include "report/json_values.hpp"
#include "report/report.hpp"

namespace hypersafe::report {

/// Such as "Mealy machine with 9 states over 8 inputs".
std::string shape_of(const learn::Account& account);
/// What the model was tested to, as sentences.
std::vector<std::string> evidence_of(const learn::Account& account);
/// A paragraph that says what a verdict about a black box rests on.
std::string draw_account(const learn::Account& account);
Json json_of(std::optional<Reason> reason);
Json json_of(const learn::Account& account);

/// The outcome of `learn`. With a reason, it was cut short.
std::string learned_text(const learn::Account& account, std::optional<Reason> reason, const TextStyle& style);
std::string learned_json(const learn::Account& account, std::optional<Reason> reason);
std::string draw_observations(const learn::ObservationTable& table);

/// The results of `check` for a black box, and what they rest on. With a reason, it was cut short.
std::string checked_json(const Context& context, std::span<const Checked> results, const learn::Account& account,
                         std::optional<Reason> reason);

}  // namespace hypersafe::report
