#include "engines/bdd/relation.hpp"

#include <unordered_set>

#include "base/collections.hpp"

namespace hypersafe::engines {
namespace {

using Role = BddEncoding::Role;

constexpr int kClusterNodes = 2500;

/// BuDDy's own function for this breaks once BuDDy has been restarted.
std::vector<int> support_of(const Bdd& diagram) {
  std::vector<int> bits;
  std::unordered_set<BDD> seen{0, 1};
  for (std::vector<BDD> pending{diagram.id()}; !pending.empty();) {
    const BDD node = pending.back();
    pending.pop_back();
    if (!seen.insert(node).second) continue;
    bits.push_back(bdd_var(node));
    append(pending, std::array{bdd_low(node), bdd_high(node)});
  }
  sort_unique(bits);
  return bits;
}

std::vector<Bdd> clusters_of(const std::vector<Bdd>& parts) {
  std::vector<Bdd> clusters{bddtrue};
  for (const Bdd& part : parts) {
    const bool may_fit = bdd_nodecount(clusters.back()) <= kClusterNodes && bdd_nodecount(part) <= kClusterNodes;
    const Bdd joined = may_fit ? clusters.back() & part : part;
    if (!may_fit || bdd_nodecount(joined) > kClusterNodes) {
      clusters.push_back(part);
    } else {
      clusters.back() = joined;
    }
  }
  return clusters;
}

std::vector<bool> all_but(const BddEncoding& encoding, Role kept) {
  std::vector<bool> is_quantified;
  for (const Role role : encoding.roles()) is_quantified.push_back(role != kept && role != Role::Unused);
  return is_quantified;
}

}  // namespace

BddRelation::BddRelation(const BddEncoding& encoding, std::vector<Bdd> parts, std::span<const VarId> hidden)
    : encoding_(encoding) {
  const std::vector<Bdd> clusters =
      clusters_of(in_best_order(without(std::move(parts), hidden), all_but(encoding, Role::Next)));
  forward_ = schedule(clusters, all_but(encoding, Role::Next));
  backward_ = schedule(clusters, all_but(encoding, Role::Now));
}

// An input that picks one of many actions is read by most parts, so an image would carry it to its last stage, with a
// copy of the set for each action. The parts that read it are small when joined, since each action changes little.
std::vector<Bdd> BddRelation::without(std::vector<Bdd> parts, std::span<const VarId> hidden) const {
  constexpr int kMostNodes = 200'000;
  std::vector<bool> is_hidden(encoding_.roles().size());
  for (int bit = 0; bit < bdd_varnum(); ++bit)
    is_hidden[bit] = encoding_.roles()[bit] == Role::Input && contains(hidden, encoding_.variable_of(bit));
  const auto is_clear = [&](const Bdd& part) {
    const std::vector<int> support = support_of(part);
    return std::none_of(support.begin(), support.end(), [&](int bit) -> bool { return is_hidden[bit]; });
  };
  const auto readers = hidden.empty() ? parts.end() : std::stable_partition(parts.begin(), parts.end(), is_clear);
  if (readers == parts.end()) return parts;
  Bdd joined = bddtrue;
  for (const auto& [part, quantified] : schedule({readers, parts.end()}, is_hidden).stages) {
    joined = bdd_appex(joined, part, bddop_and, quantified);
    if (bdd_nodecount(joined) > kMostNodes) return parts;
  }
  parts.erase(readers, parts.end());
  parts.push_back(joined);
  return parts;
}

BddRelation::Schedule BddRelation::quantifying(const std::vector<bool>& is_quantified) const {
  std::vector<Bdd> clusters;
  for (const auto& [cluster, quantified] : forward_.stages) clusters.push_back(cluster);
  return schedule(std::move(clusters), is_quantified);
}

// Greedy, after Geist and Beer: a part scores for each variable that it brings nearer to being quantified, and loses
// for each that it brings in.
std::vector<Bdd> BddRelation::in_best_order(std::vector<Bdd> parts, const std::vector<bool>& is_quantified) const {
  const std::vector<Role>& roles = encoding_.roles();
  std::vector<std::vector<int>> supports;
  std::vector<int> readers(roles.size());
  for (const Bdd& part : parts) {
    for (const int bit : supports.emplace_back(support_of(part))) ++readers[bit];
  }
  std::vector<bool> is_in(roles.size());
  const auto score_of = [&](const std::vector<int>& support) {
    double score = 0;
    for (const int bit : support) {
      if (is_quantified[bit]) score += 1.0 / readers[bit];
      if (!is_in[bit] && (!is_quantified[bit] || roles[bit] == Role::Input)) score -= 1;
    }
    return score;
  };
  for (std::size_t placed = 0; placed < parts.size(); ++placed) {
    BddManager::check_budget();
    std::vector<double> scores(parts.size() - placed);
    std::transform(supports.begin() + static_cast<std::ptrdiff_t>(placed), supports.end(), scores.begin(), score_of);
    const std::size_t best =
        placed + static_cast<std::size_t>(std::max_element(scores.begin(), scores.end()) - scores.begin());
    std::swap(parts[placed], parts[best]);
    std::swap(supports[placed], supports[best]);
    for (const int bit : supports[placed]) {
      --readers[bit];
      is_in[bit] = true;
    }
  }
  return parts;
}

BddRelation::Schedule BddRelation::schedule(std::vector<Bdd> clusters, const std::vector<bool>& is_quantified) const {
  clusters = in_best_order(std::move(clusters), is_quantified);
  std::vector<std::size_t> last_stage(is_quantified.size());
  for (std::size_t stage = 0; stage < clusters.size(); ++stage) {
    for (const int bit : support_of(clusters[stage])) last_stage[bit] = stage;
  }
  Schedule schedule;
  for (const Bdd& cluster : clusters) schedule.stages.emplace_back(cluster, bddtrue);
  for (int bit = bdd_varnum(); bit-- > 0;) {
    if (is_quantified[bit]) schedule.stages[last_stage[bit]].second &= bdd_ithvar(bit);
  }
  return schedule;
}

Bdd BddRelation::Schedule::apply(Bdd set) const {
  BddManager::check_budget();
  for (const auto& [cluster, quantified] : stages) {
    if (is_false(set)) break;
    set = bdd_appex(set, cluster, bddop_and, quantified);
  }
  return set;
}

void BddRelation::simplify_preimages(const Bdd& states) {
  for (auto& [cluster, quantified] : backward_.stages) cluster = smaller_of(cluster, bdd_simplify(cluster, states));
}

Bdd BddRelation::among(Bdd steps) const {
  for (const auto& [cluster, quantified] : forward_.stages) steps &= cluster;
  return steps;
}

}  // namespace hypersafe::engines
