#include "compose/alternation/inner_quantifiers.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {

InnerQuantifiers::InnerQuantifiers(const Copies& copies, const Property& property, spec::Automaton& automaton,
                                   Acceptor::Strength body, const std::vector<bool>& goes_on)
    : copies_(copies), traces_(property.outer_block()) {
  const std::vector<Quantifier>& quantifiers = property.quantifiers;
  levels_.push_back(make_body(copies, automaton, body, faults_));
  for (auto end = static_cast<unsigned>(quantifiers.size()); end > traces_;) {
    unsigned first = end - 1;
    while (quantifiers[first - 1].universal == quantifiers[first].universal) --first;
    levels_.push_back(make_projection(copies, top(), first, end, goes_on));
    hardest_ = std::max(hardest_, top().strength());
    subsets_ = nullptr;
    if (top().strength() == Acceptor::Strength::Safety) {
      std::unique_ptr<Subsets> subsets = make_subset_complement(top());
      subsets_ = subsets.get();
      levels_.push_back(std::move(subsets));
    } else {
      levels_.push_back(top().strength() == Acceptor::Strength::Weak ? make_breakpoint_complement(top())
                                                                     : make_safra_complement(top()));
    }
    end = first;
  }
}

std::size_t InnerQuantifiers::work() const {
  std::size_t work = 0;
  for (const std::unique_ptr<Acceptor>& level : levels_) work += level->work();
  return work;
}

const JointMoves& InnerQuantifiers::joint_moves(std::span<const StateId> ids, State state) {
  static const std::vector<std::uint32_t> kAccepting;
  static const std::vector<std::uint32_t> kNotAccepting{0};
  joint_ = {};
  // A step may grow the graphs, so no view of a shape is kept.
  const auto shape = [&](std::size_t trace) { return copies_.graph(trace).shape_of(ids[trace]); };
  bool has_step = true;
  for (std::size_t trace = 0; trace < traces_; ++trace) {
    joint_.model_faults |= shape(trace).status() == explore::Status::Faults;
    has_step &= shape(trace).groups() != 0;
  }
  std::vector<std::uint32_t> groups(traces_);
  std::vector<LabelId> labels(traces_);
  for (; has_step; has_step = next_tuple(groups, [&](std::size_t trace) { return shape(trace).groups(); })) {
    copies_.search_context().budget.check();
    for (std::size_t trace = 0; trace < traces_; ++trace) labels[trace] = shape(trace).label(groups[trace]);
    for (const Acceptor::Arc arc : top().step(state, labels)) {
      joint_.moves.push_back(
          {arc.target, arc.accepting ? &kAccepting : &kNotAccepting, static_cast<std::uint32_t>(joint_.groups.size())});
      append(joint_.groups, groups);
    }
    if (std::exchange(faults_.in_spec, false)) {
      joint_.faulting_groups = groups;
      break;
    }
  }
  return joint_;
}

}  // namespace hypersafe::compose
