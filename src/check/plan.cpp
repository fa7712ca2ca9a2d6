#include "check/plan.hpp"

#include <cmath>

#include "base/collections.hpp"

namespace hypersafe::check {
namespace {

/// What the favourite loses, as a part of what it gets.
constexpr double kShareOfRivals = 0.025;

std::vector<double> weights_of(std::span<const Claim> claims) {
  std::vector<double> weights;
  double of_rivals = 0;
  bool has_favourite = false;
  for (const Claim& claim : claims) {
    weights.push_back(claim.prospect == Prospect::Fair ? 2 : 1);
    has_favourite |= claim.prospect == Prospect::Good;
    if (claim.prospect != Prospect::Good && !claim.wants_own_core) of_rivals += weights.back();
  }
  for (std::size_t i = 0; i < claims.size() && has_favourite; ++i) {
    if (claims[i].prospect != Prospect::Good && !claims[i].wants_own_core) weights[i] *= kShareOfRivals / of_rivals;
  }
  double of_others = 0;
  for (std::size_t i = 0; i < claims.size(); ++i) of_others += claims[i].wants_own_core ? 0 : weights[i];
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (claims[i].wants_own_core) weights[i] = std::max(of_others, 1.0);
  }
  return weights;
}

}  // namespace

Lineup line_up(const Task& task, const Facts& facts, const Candidates& candidates, bool waits_for_first,
               const engines::Engine* leader) {
  Lineup lineup;
  for (const engines::Engine* engine : candidates.engines) {
    engines::Fit fit = engine->fit(task, facts);
    if (fit.prospect > Prospect::Remote || (fit.prospect == Prospect::Remote && candidates.are_chosen)) {
      fit.prospect = std::max(fit.prospect, Prospect::Poor);
      const bool goes_first = fit.goes_first || (engine == leader && fit.wants_own_core && !waits_for_first);
      lineup.entrants.insert(goes_first ? lineup.entrants.begin() : lineup.entrants.end(), {engine, std::move(fit)});
    } else if (!fit.why_not.empty() && !contains(lineup.notes, fit.why_not)) {
      lineup.notes.push_back(std::move(fit.why_not));
    }
  }
  if (waits_for_first && lineup.entrants.size() > 1 && lineup.entrants[0].fit.prospect == Prospect::Poor)
    lineup.entrants.erase(lineup.entrants.begin());
  return lineup;
}

double head_start_of(Prospect prospect) { return prospect == Prospect::Poor ? 0.05 : 0.5; }

// Slices grow so fast that all that is thrown away is within a small factor of the last one.
double slice_of(Prospect prospect, unsigned tries) {
  constexpr double kGrowth = 4;
  return (prospect == Prospect::Good ? 0.5 : prospect == Prospect::Fair ? 0.25 : 0.05) * std::pow(kGrowth, tries);
}

// Stride scheduling: each core goes to the claim with the least debt.
std::vector<unsigned> share_cores(std::span<Claim> claims, unsigned cores) {
  std::vector<unsigned> granted;
  unsigned wanted = 0;
  for (const Claim& claim : claims) {
    granted.push_back(claim.is_parallel ? cores : 1);
    wanted += granted.back();
  }
  if (wanted <= cores) {
    // With the spare cores, the first can go parallel without waiting for its next turn.
    if (!claims.empty()) granted[0] += cores - wanted;
    return granted;
  }
  const std::vector<double> weights = weights_of(claims);
  std::fill(granted.begin(), granted.end(), 0);
  for (unsigned core = 0; core < cores;) {
    std::optional<std::size_t> next;
    for (std::size_t i = 0; i < claims.size(); ++i) {
      const bool can_use_it = claims[i].is_parallel || granted[i] == 0;
      if (can_use_it && (!next || claims[i].debt < claims[*next].debt)) next = i;
    }
    Claim& claim = claims[next.value()];
    claim.debt += 1 / weights[*next];
    if (claim.overdraft != 0) {
      --claim.overdraft;
      continue;
    }
    ++granted[*next];
    ++core;
  }
  // A claim that cannot use its share saves no credit for later.
  double least = std::numeric_limits<double>::max();
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (claims[i].is_parallel || granted[i] == 0) least = std::min(least, claims[i].debt);
  }
  for (Claim& claim : claims) claim.debt = std::max(0.0, claim.debt - least);
  return granted;
}

}  // namespace hypersafe::check
