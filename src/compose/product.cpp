#include "compose/product.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"
#include "compose/expander.hpp"

namespace hypersafe::compose {

Product::Product(Copies& copies, const Monitor& monitor, Aim aim, bool counts_orbits)
    : TupleSystem(copies, copies.size(), monitor.automaton.untils(), aim),
      monitor_(monitor),
      counts_orbits_(counts_orbits && aim == Aim::Prefixes && !symmetry().classes().empty()),
      expanders_(copies.search_context().workers.count()) {}

Product::~Product() = default;

Expander& Product::expander(unsigned worker) {
  if (!expanders_[worker]) expanders_[worker] = std::make_unique<Expander>(*this);
  return *expanders_[worker];
}

void Product::grow(const search::Level& level) {
  if (monitor_.automaton.agree_on_states()) expanders_ = decltype(expanders_)(expanders_.size());
  expand_graphs(level);
  pack_observations();
  has_new_layout_ = fit_layout(bits_for(monitor_.automaton.incomplete_states()));
  if (has_new_layout_) offered_ = {};
}

void Product::pack_observations() {
  constexpr unsigned kMostObservationBits = 10;
  const Exprs& exprs = copies().search_context().context.exprs;
  Layout fields;
  for (const Cut& cut : copies().cuts()) fields.add(cut.on_edge ? 0 : Domain(exprs[cut.expr].range).bits());
  if (fields.words() > 1 || fields.bits_in(0) > kMostObservationBits) return;
  observation_bits_ = fields.bits_in(0);
  observations_.resize(copies().size());
  for (std::size_t trace = 0; trace < copies().size(); ++trace) {
    const Graph& graph = copies().graph(trace);
    const auto known = static_cast<StateId>(observations_[trace].size());
    observations_[trace].grow_to(graph.size(), 0);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const Cut& cut = copies().cuts()[i];
      if (cut.trace != trace || cut.on_edge) continue;
      const Value least = exprs[cut.expr].range.low;
      for (StateId id = known; id < graph.size(); ++id)
        observations_[trace][id] |=
            static_cast<std::uint16_t>((graph.values_of_state(id)[cut.column] - least) << fields[i].shift);
    }
  }
}

Product::ShortcutKeys Product::shortcut_keys() const {
  constexpr unsigned kStateBits = ShortcutKeys::kStateBits;
  const Layout& summary = monitor_.alphabet.summary_layout();
  const unsigned summary_bits = !observations_.empty() ? observation_bits_
                                : summary.words() == 1 ? summary.bits_in(0)
                                                       : 64;
  ShortcutKeys keys{summary_bits + kStateBits < 64 && state_field().bits() <= kStateBits, kStateBits + summary_bits,
                    (63 - kStateBits - std::min(summary_bits, 63 - kStateBits)) / static_cast<unsigned>(traces())};
  for (std::size_t trace = 0; trace < traces(); ++trace)
    keys.fits &= bits_for(copies().graph(trace).shapes.size()) <= keys.shape_bits;
  return keys;
}

// Nothing is fetched ahead for them, so the graphs must be in the cache.
void Product::outline_states() {
  constexpr std::size_t kMostCachedEdges = 1 << 17;
  const ShortcutKeys packing = shortcut_keys();
  bool pays = !observations_.empty() && !counts_orbits_ && packing.fits && copies().are_complete();
  for (std::size_t trace = 0; trace < traces(); ++trace)
    pays &= copies().graph(trace).targets.size() <= kMostCachedEdges;
  if (!pays) return outlines_.clear();
  while (outlines_.size() < traces()) {
    const std::size_t trace = outlines_.size();
    const Graph& graph = copies().graph(trace);
    std::vector<Outline>& own = outlines_.emplace_back();
    for (StateId id = 0; id < graph.size(); ++id) {
      const Word observed = Word{observations_[trace][id]} << ShortcutKeys::kStateBits;
      own.push_back({graph.nodes[id].shape * packing.shape_unit(trace) | observed, graph.nodes[id].first_target});
    }
  }
}

void Product::forget_offers() {
  offered_ = {};
  steps_rows_ = false;
  for (const std::unique_ptr<Expander>& expander : expanders_) {
    if (expander) expander->writer().forget_offers();
  }
}

void Product::restart() { forget_offers(); }

void Product::prepare(const search::Level& level) {
  // A dense level in the old layout is no set of rows in the new one.
  const bool has_rows = !std::exchange(has_new_layout_, false) && level.is_dense() && traces() > 1;
  outline_states();
  steps_rows_ = copies().search_context().reductions.rows && has_rows;
  if (!steps_rows_ || !offered_.empty()) return;
  Word words = layout().extent(0).last / 64 + 1;
  for (std::size_t field = 1; field < layout().size(); ++field) words *= layout().extent(field).last + 1;
  steps_rows_ = copies().search_context().budget.affords(clamped_size(2 * words * sizeof(Word)));
  if (steps_rows_) offered_ = PageVector<Word>(clamped_size(words));
}

void Product::initial(std::size_t part, search::Sink& sink, unsigned worker) {
  expander(worker).offer_initial(part, sink);
}

void Product::expand_along(std::span<const Word> keys, const search::EdgeFilter& filter, Offers offers,
                           search::Sink& sink, unsigned worker) {
  expander(worker).expand(keys, filter, offers, sink);
}

const JointMoves& Product::joint_moves(const Tuple& tuple, unsigned worker) {
  return expander(worker).joint_moves(tuple);
}

search::CycleSource::Scope Product::scope() {
  MonitorArcs arcs(conditions());
  for (const std::unique_ptr<Expander>& expander : expanders_) {
    if (expander) arcs.add(expander->arcs());
  }
  const std::vector<bool> is_recurrent =
      arcs.recurrent_states(monitor_.automaton.incomplete_states(), copies().search_context().budget);
  if (!contains(is_recurrent, true)) return {};
  return {[is_recurrent, field = state_field()](const Word* key) { return is_recurrent[field.get(key)]; },
          arcs.conditions_among(is_recurrent)};
}

double Product::spared_stepwise() const {
  double spared = 0;
  for (const std::unique_ptr<Expander>& expander : expanders_)
    spared += expander ? expander->tally().spared_stepwise : 0;
  return spared;
}

std::vector<Saving> Product::savings(const search::Bfs& search) const {
  Expander::Tally sum;
  for (const std::unique_ptr<Expander>& expander : expanders_) {
    if (expander) sum += expander->tally();
  }
  std::vector<Saving> all;
  if (sum.skipped_labels != 0) {
    all.push_back({"join on inputs", fmt::format("left out {:.0f}% of the tuples of observed inputs",
                                                 100 * sum.skipped_labels / (sum.skipped_labels + sum.kept_labels))});
  }
  if (counts_orbits_) {
    all.push_back({"symmetry", fmt::format("{} sorted tuples stand for {:.0f}", sum.expanded, sum.represented)});
  }
  const auto add_spared = [&](const char* reduction, double spared) {
    if (spared >= 1) all.push_back({reduction, fmt::format("spared {:.0f} transitions", spared)});
  };
  add_spared("join on states", sum.spared_by_join);
  add_spared("one copy at a time", sum.spared_stepwise);
  add_spared("whole rows", sum.spared_by_rows);
  all.push_back({"store", search.store_name()});
  return all;
}

}  // namespace hypersafe::compose
