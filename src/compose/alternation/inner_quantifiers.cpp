#include "compose/alternation/inner_quantifiers.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {

using Strength = Acceptor::Strength;

InnerQuantifiers::InnerQuantifiers(const Copies& copies, const Property& property, const Options& options)
    : copies_(copies),
      traces_(property.outer_block()),
      faults_(copies.search_context().workers.count()),
      body_(make_body(copies, options.inner, faults_)) {
  const std::vector<Quantifier>& quantifiers = property.quantifiers;
  for (auto end = static_cast<unsigned>(quantifiers.size()); end > traces_;) {
    unsigned first = end - 1;
    while (quantifiers[first - 1].universal == quantifiers[first].universal) --first;
    const bool wants_prefix = options.wants_prefix && first == traces_;
    Acceptor& inner = complements_.empty() ? *body_ : top();
    projections_.push_back(std::make_unique<Projection>(copies, inner, first, end, options.goes_on, !wants_prefix));
    const Strength strength = wants_prefix ? Strength::Safety : candidates().strength();
    hardest_ = std::max(hardest_, strength);
    subsets_ = nullptr;
    if (strength == Strength::General) {
      complements_.push_back(make_safra_complement(candidates()));
    } else {
      auto subsets = std::make_unique<Subsets>(candidates(), strength == Strength::Weak);
      if (strength == Strength::Safety) subsets_ = subsets.get();
      complements_.push_back(std::move(subsets));
    }
    end = first;
  }
  if (options.outer) {
    outer_part_ = make_body(copies, *options.outer, faults_);
    complements_.push_back(make_intersection(*outer_part_, top()));
    subsets_ = nullptr;
  }
  initial_ = top().initial();
}

std::size_t InnerQuantifiers::work() const {
  std::size_t work = 0;
  for (const std::unique_ptr<Projection>& projection : projections_) work += projection->work();
  return work;
}

bool InnerQuantifiers::has_met_fault() const {
  return std::any_of(faults_.begin(), faults_.end(), [](const Acceptor::Faults& own) { return own.in_model; });
}

void InnerQuantifiers::prepare() {
  for (const std::unique_ptr<Projection>& projection : projections_) projection->prepare();
}

void InnerQuantifiers::tidy() {
  body_->tidy();
  if (outer_part_) outer_part_->tidy();
  for (const std::unique_ptr<Projection>& projection : projections_) projection->tidy();
  for (const std::unique_ptr<NumberedAcceptor>& complement : complements_) complement->tidy();
}

const JointMoves& InnerQuantifiers::Stepper::joint_moves(std::span<const StateId> ids, State state) {
  static const std::vector<std::uint32_t> kAccepting;
  static const std::vector<std::uint32_t> kNotAccepting{0};
  if (is_alone_) inner_.prepare();
  const auto shape = [&](std::size_t trace) { return inner_.copies_.graph(trace).shape_of(ids[trace]); };
  joint_.moves.clear();
  joint_.groups.clear();
  joint_.faulting_groups.clear();
  joint_.model_faults = false;
  bool has_step = true;
  for (std::size_t trace = 0; trace < ids.size(); ++trace) {
    joint_.model_faults |= shape(trace).status() == explore::Status::Faults;
    has_step &= shape(trace).groups() != 0;
  }
  groups_.assign(ids.size(), 0);
  labels_.resize(ids.size());
  for (; has_step; has_step = next_tuple(groups_, [&](std::size_t trace) { return shape(trace).groups(); })) {
    if (++ticks_ % 256 == 0) inner_.copies_.search_context().budget.check();
    for (std::size_t trace = 0; trace < ids.size(); ++trace) labels_[trace] = shape(trace).label(groups_[trace]);
    arcs_.clear();
    inner_.top().step(state & ~spec::Automaton::kComplete, labels_, worker_, arcs_);
    for (const Acceptor::Arc arc : arcs_) {
      const bool completes = arc.accepting && inner_.top().outlook(arc.target).accepts_all;
      joint_.moves.push_back({arc.target | (completes ? spec::Automaton::kComplete : 0),
                              arc.accepting ? &kAccepting : &kNotAccepting,
                              static_cast<std::uint32_t>(joint_.groups.size())});
      for (const std::uint32_t group : groups_) joint_.groups.push_back(group);
    }
    if (std::exchange(inner_.faults_[worker_].in_spec, false)) {
      joint_.faulting_groups = groups_;
      break;
    }
  }
  return joint_;
}

}  // namespace hypersafe::compose
