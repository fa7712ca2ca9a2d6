#include "compose/alphabet.hpp"

#include <unordered_set>

#include "base/collections.hpp"

namespace hypersafe::compose {
namespace {

using explore::Machine;

std::vector<ExprId> atom_exprs(std::span<const Total> atoms) {
  std::vector<ExprId> all;
  for (const Total& atom : atoms) all.insert(all.end(), {atom.value, atom.fault});
  return all;
}

std::vector<ExprId> cut_exprs(const Copies& copies, bool on_edge, std::vector<ExprId> all = {}) {
  for (const Cut& cut : copies.cuts()) {
    if (cut.on_edge == on_edge) all.push_back(cut.expr);
  }
  return all;
}

explore::Packing summary_of(const Copies& copies, std::span<const Total> atoms) {
  const Exprs& exprs = copies.search_context().context.exprs;
  std::unordered_map<ExprId, bool> reads_edge;
  for (const Cut& cut : copies.cuts()) reads_edge[cut.expr] = cut.on_edge;
  const auto is_cut = [&](ExprId id) { return reads_edge.contains(id); };
  const std::vector<ExprId> roots = atom_exprs(atoms);
  std::vector<ExprId> fields = roots;
  for (const ExprId id : exprs.below(roots, is_cut)) {
    if (is_cut(id)) continue;
    const Expr node = exprs[id];
    const bool reads =
        std::any_of(node.operands().begin(), node.operands().end(), [&](ExprId o) { return reads_edge[o]; });
    reads_edge[id] = reads;
    if (reads) append(fields, node.operands());
  }
  sort_unique(fields);
  explore::Packing summary;
  for (const ExprId field : fields) {
    if (!reads_edge[field] && exprs[field].op != Op::Constant) summary.add(exprs, field);
  }
  return summary;
}

}  // namespace

Alphabet::Alphabet(const Copies& copies, std::span<const Total> atoms, std::size_t traces)
    : copies_(copies),
      traces_(traces),
      summary_(summary_of(copies, atoms)),
      on_states_(copies.search_context().context.exprs, {{cut_exprs(copies, false), summary_.exprs}}),
      on_edges_(copies.search_context().context.exprs, {{cut_exprs(copies, true, summary_.exprs), atom_exprs(atoms)}}),
      summary_outputs_(slots_of(on_states_, summary_.exprs)),
      summary_inputs_(slots_of(on_edges_, summary_.exprs)),
      atom_outputs_(slots_of(on_edges_, atom_exprs(atoms))) {
  for (const Cut& cut : copies.cuts()) {
    if (cut.trace >= traces) continue;
    (cut.on_edge ? edge_inputs_ : state_inputs_)
        .push_back({(cut.on_edge ? on_edges_ : on_states_).slot(cut.expr), cut});
  }
}

Alphabet::Reader::Reader(const Alphabet& alphabet)
    : alphabet_(alphabet), on_states_(alphabet.on_states_), on_edges_(alphabet.on_edges_) {}

void Alphabet::Reader::summarize(const StateId* ids, std::size_t rows, Word* summaries) {
  for (const auto& [slot, cut] : alphabet_.state_inputs_) {
    const Graph& graph = alphabet_.copies_.graph(cut.trace);
    on_states_.gather(slot, rows, graph.state_values.data() + cut.column, graph.state_columns,
                      ids + cut.trace * Machine::kMostRows);
  }
  on_states_.run(0, rows);
  on_states_.pack(alphabet_.summary_, alphabet_.summary_outputs_, rows, summaries);
}

void Alphabet::Reader::spell(const Word* summary, std::span<const LabelId> labels, std::vector<spec::Truth>& letters) {
  const std::size_t traces = alphabet_.traces_;
  const std::size_t atoms = alphabet_.atom_outputs_.size() / 2;
  std::array<Value, Machine::kMostRows> values;
  std::array<Value, Machine::kMostRows> faults;
  while (!labels.empty()) {
    const std::size_t rows = std::min(on_edges_.capacity(), labels.size() / traces);
    on_edges_.unpack(alphabet_.summary_, alphabet_.summary_inputs_, rows, summary, 0);
    for (const auto& [slot, cut] : alphabet_.edge_inputs_) {
      const Graph& graph = alphabet_.copies_.graph(cut.trace);
      for (std::size_t row = 0; row < rows; ++row)
        values[row] = graph.values_of_label(labels[row * traces + cut.trace])[cut.column];
      on_edges_.write(slot, rows, values.data());
    }
    on_edges_.run(0, rows);
    const std::size_t first = letters.size();
    letters.resize(first + rows * atoms);
    for (std::size_t atom = 0; atom < atoms; ++atom) {
      on_edges_.read(alphabet_.atom_outputs_[2 * atom], rows, values.data());
      on_edges_.read(alphabet_.atom_outputs_[2 * atom + 1], rows, faults.data());
      for (std::size_t row = 0; row < rows; ++row) {
        letters[first + row * atoms + atom] =
            faults[row] != 0 ? spec::Truth::Unknown : static_cast<spec::Truth>(values[row]);
      }
    }
    labels = labels.subspan(rows * traces);
  }
}

const spec::Automaton::Step& StepCache::step(spec::Automaton::State state, spec::Letter letter) {
  key_.assign(letter.size() / 16 + 2, 0);
  key_.back() = state;
  for (std::size_t i = 0; i < letter.size(); ++i) key_[i / 16] |= static_cast<std::uint32_t>(letter[i]) << (i % 16 * 2);
  if (const std::optional<std::uint32_t> known = keys_.find(key_)) return steps_[*known];
  steps_.push_back(automaton_.step(state, letter));
  keys_.intern(key_);
  return steps_.back();
}

}  // namespace hypersafe::compose
