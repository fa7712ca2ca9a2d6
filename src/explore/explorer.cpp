#include "explore/explorer.hpp"

#include <numeric>

#include "base/collections.hpp"

namespace hypersafe::explore {
namespace {

constexpr std::size_t kChunkStates = 256;
constexpr std::size_t kWaveChunks = 64;
constexpr std::size_t kObservedStates = 2048;
constexpr std::size_t kFreeLanes = 16;
/// One state may have millions of edges. Sorting and merging them checks no budget, so room for that is asked for
/// first.
constexpr std::size_t kManyEdges = 1 << 15;
constexpr std::size_t kBytesPerEdge = 80;

Packing packing_of(const Exprs& exprs, std::span<const ExprId> fields) {
  Packing packing;
  for (const ExprId field : fields) packing.add(exprs, field);
  return packing;
}

}  // namespace

/// The edges of some states. Labels and shapes have numbers of the chunk's own.
struct Explorer::Chunk {
  Interner<Word> labels;
  Interner<std::uint32_t> shapes;
  std::vector<Graph::Node> nodes;
  std::vector<StateId> targets;       ///< kAbsent for a state that has no id yet
  std::vector<std::uint32_t> absent;  ///< the positions of those
  std::vector<Word> absent_states;
  std::uint64_t rows = 0;
  /// Once it is merged: where its targets go, and the graph's numbers of its shapes.
  std::uint32_t base = 0;
  std::vector<ShapeId> merged_shapes;
};

class Explorer::ChunkBuilder {
 public:
  explicit ChunkBuilder(const Explorer& explorer)
      : explorer_(explorer),
        steps_(explorer.stepper_, explorer.budget_),
        observations_(explorer.observer_, explorer.budget_),
        state_words_(explorer.stepper_.state().words()),
        label_words_(explorer.label_.words()),
        words_(std::max(state_words_, label_words_)) {
    if (label_words_ == 1 && explorer.label_.layout.bits_in(0) <= kMostDirectLabelBits) {
      direct_labels_.resize(std::size_t{1} << explorer.label_.layout.bits_in(0));
    }
  }

  const Stepper::Worker& steps() const { return steps_; }

  /// Writes what is observed of some states with ids in a row.
  void observe(std::size_t first, std::size_t count, Value* values) {
    const Packing& observed = explorer_.observed_;
    const auto record = [&, columns = observed.size()](const Rows& rows) {
      for (std::size_t i = 0; i < columns; ++i) {
        const Layout::Field field = observed.layout[i];
        const Word* const words = rows.column(field.word);
        const Word mask = low_mask(field.bits);
        const auto low = static_cast<Word>(observed.domains[i].range().low);
        for (std::size_t row = 0; row < rows.count; ++row)
          values[rows.source[row] * columns + i] = static_cast<Value>((words[row] >> field.shift & mask) + low);
      }
      return true;
    };
    std::array<Status, kObservedStates> statuses;
    observations_.run(explorer_.index_[static_cast<StateId>(first)], state_words_, count, statuses.data(), record);
  }

  void build(std::span<const StateId> ids, Chunk& chunk) {
    for (LabelId id = 0; !direct_labels_.empty() && id < labels_in_use_.size(); ++id)
      direct_labels_[labels_in_use_[id]] = 0;
    labels_in_use_.clear();
    chunk.labels.clear();
    chunk.rows = 0;
    wide_targets_.clear();
    distinct_rows_.clear();
    rows_.clear();
    next_reserve_ = kManyEdges;
    states_.clear();
    for (const StateId id : ids) append(states_, std::span(explorer_.index_[id], state_words_));
    const std::span<const Status> statuses =
        steps_.step(states_.data(), state_words_, ids.size(), [&](const Rows& rows) {
          add(rows, chunk);
          return true;
        });
    write_shapes(statuses, chunk);
    look_up_targets(chunk);
  }

 private:
  static constexpr unsigned kMostDirectLabelBits = 16;
  static constexpr std::size_t kRowsKeptUnchecked = 1 << 14;

  struct Row {
    std::uint32_t source;
    LabelId label;
    Word target;
  };

  LabelId label_of(const Rows& rows, std::size_t row, Chunk& chunk) {
    if (direct_labels_.empty()) {
      rows.copy(row, state_words_, label_words_, words_.data());
      return chunk.labels.intern({words_.data(), label_words_});
    }
    const Word label = rows.column(state_words_)[row];
    if (direct_labels_[label] == 0) {
      direct_labels_[label] = chunk.labels.intern({&label, 1}) + 1;
      labels_in_use_.push_back(label);
    }
    return direct_labels_[label] - 1;
  }

  void add(const Rows& rows, Chunk& chunk) {
    chunk.rows += rows.count;
    if (rows_.size() >= next_reserve_) {
      explorer_.budget_.reserve(rows_.size() * kBytesPerEdge * explorer_.workers_.count());
      next_reserve_ += next_reserve_ / 8;
    }
    for (std::size_t i = 0; i < rows.count; ++i) {
      Row row{rows.source[i], label_of(rows, i, chunk), rows.column(0)[i]};
      if (state_words_ > 1) {
        rows.copy(i, 0, state_words_, words_.data());
        row.target = wide_targets_.intern({words_.data(), state_words_});
      }
      // Wide inputs that are not observed repeat the same edge many times.
      if (rows_.size() < kRowsKeptUnchecked ||
          distinct_rows_.insert(std::array{Word{row.source} << 32 | row.label, row.target})) {
        rows_.push_back(row);
      }
    }
  }

  void write_shapes(std::span<const Status> statuses, Chunk& chunk) {
    ends_.assign(statuses.size() + 1, 0);
    for (const Row& row : rows_) ++ends_[row.source + 1];
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    edges_.resize(rows_.size());
    for (const Row& row : rows_) edges_[ends_[row.source]++] = {row.label, row.target};

    chunk.shapes.clear();
    chunk.nodes.clear();
    targets_.clear();
    for (std::size_t i = 0, begin = 0; i < statuses.size(); begin = ends_[i++]) {
      const auto first_target = static_cast<std::uint32_t>(targets_.size());
      const std::span<RawEdge> edges(edges_.data() + begin, statuses[i] == Status::Faults ? 0 : ends_[i] - begin);
      const std::span<const std::uint32_t> code = writer_.write(statuses[i], edges, targets_);
      const bool is_as_before = i != 0 && are_equal(code, chunk.shapes[chunk.nodes.back().shape]);
      chunk.nodes.push_back({first_target, is_as_before ? chunk.nodes.back().shape : chunk.shapes.intern(code)});
    }
  }

  void look_up_targets(Chunk& chunk) {
    constexpr std::size_t kAhead = 16;
    const auto state = [&](std::size_t i) {
      return state_words_ == 1 ? &targets_[i] : wide_targets_[static_cast<std::uint32_t>(targets_[i])].data();
    };
    chunk.targets.resize(targets_.size());
    chunk.absent_states.clear();
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      if (i + kAhead < targets_.size()) explorer_.index_.prefetch(state(i + kAhead));
      if (i + kAhead / 2 < targets_.size()) explorer_.index_.prefetch_rival(state(i + kAhead / 2));
      chunk.targets[i] = explorer_.index_.find(state(i));
    }
    list_absent(chunk);
    for (const std::uint32_t i : chunk.absent) {
      for (std::size_t word = 0; word < state_words_; ++word) chunk.absent_states.push_back(state(i)[word]);
    }
  }

  /// Label by label: states that the same observed inputs lead to tend to pair up in a product, and so get close ids.
  void list_absent(Chunk& chunk) {
    labelled_.clear();
    ends_.assign(chunk.labels.size() + 1, 0);
    for (const Graph::Node node : chunk.nodes) {
      const Shape shape(chunk.shapes[node.shape]);
      // Offsets are given out in the order of their first use.
      for (std::uint32_t group = 0, unseen = 0; group < shape.groups(); ++group) {
        for (const std::uint32_t offset : shape.offsets(group)) {
          if (offset != unseen || chunk.targets[node.first_target + unseen++] != StateIndex::kAbsent) continue;
          labelled_.emplace_back(shape.label(group), node.first_target + offset);
          ++ends_[shape.label(group) + 1];
        }
      }
    }
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    chunk.absent.resize(labelled_.size());
    for (const auto& [label, position] : labelled_) chunk.absent[ends_[label]++] = position;
  }

  const Explorer& explorer_;
  Stepper::Worker steps_;
  CaseGenerator::Runner observations_;
  std::size_t state_words_;
  std::size_t label_words_;
  std::vector<Word> words_;
  std::vector<Word> states_;
  std::vector<LabelId> direct_labels_;  ///< id + 1, or 0
  std::vector<Word> labels_in_use_;
  Interner<Word> wide_targets_;
  Interner<Word> distinct_rows_;
  std::vector<Row> rows_;
  std::size_t next_reserve_ = 0;
  std::vector<std::size_t> ends_;
  std::vector<RawEdge> edges_;
  std::vector<std::pair<LabelId, std::uint32_t>> labelled_;
  std::vector<Word> targets_;
  ShapeWriter writer_;
};

Explorer::Explorer(Exprs& exprs, const Slice& slice, const Observed& observed, bool stutter, Workers& workers,
                   const Budget& budget)
    : workers_(workers),
      budget_(budget),
      label_(packing_of(exprs, observed.on_edges)),
      stepper_(exprs, slice, {label_}, stutter, observed.agreed ? &*observed.agreed : nullptr),
      observed_(packing_of(exprs, observed.on_states)),
      observer_(exprs, stepper_.state(), {}, {}, {observed_}),
      index_(stepper_.state().layout),
      builders_(workers.count()) {
  graph_.state_columns = observed.on_states.size();
  graph_.label_columns = observed.on_edges.size();
}

Explorer::~Explorer() = default;

Explorer::ChunkBuilder& Explorer::builder(unsigned worker) {
  if (!builders_[worker]) builders_[worker] = std::make_unique<ChunkBuilder>(*this);
  return *builders_[worker];
}

bool Explorer::start() {
  if (is_started_) return true;
  std::vector<Word> state(stepper_.state().words());
  const Status status = builder(0).steps().initial([&](const Rows& rows) {
    index_.make_room(rows.count, workers_);
    for (std::size_t row = 0; row < rows.count; ++row) {
      rows.copy(row, 0, state.size(), state.data());
      graph_.initial.push_back(index_.intern(state.data()));
    }
    return true;
  });
  observe_new_states();
  is_started_ = status != Status::Faults;
  return is_started_;
}

StateId Explorer::intern(const Word* state) {
  index_.make_room(1, workers_);
  const StateId id = index_.intern(state);
  observe_new_states();
  return id;
}

void Explorer::observe_new_states() {
  const std::size_t known = graph_.size();
  graph_.nodes.grow_to(index_.size(), {});
  observe_states_from(known);
}

void Explorer::observe_states_from(std::size_t first) {
  const std::size_t columns = graph_.state_columns;
  const std::size_t count = columns == 0 ? 0 : graph_.size() - first;
  Value* const values = graph_.state_values.extend(count * columns);
  workers_.run((count + kObservedStates - 1) / kObservedStates, [&](std::size_t part, unsigned worker) {
    const std::size_t before = part * kObservedStates;
    builder(worker).observe(first + before, std::min(kObservedStates, count - before), values + before * columns);
  });
}

void Explorer::merge(std::span<const StateId> ids, Chunk& chunk) {
  constexpr std::size_t kAhead = 16;
  constexpr std::size_t kInstructionsPerUnit = 256;
  budget_.check();
  if (chunk.targets.size() >= kManyEdges) budget_.reserve(chunk.targets.size() * kBytesPerEdge);
  std::vector<LabelId> labels;
  for (LabelId own = 0; own < chunk.labels.size(); ++own) {
    const LabelId known = labels_.size();
    labels.push_back(labels_.intern(chunk.labels[own]));
    for (std::size_t field = 0; labels.back() == known && field < label_.size(); ++field) {
      graph_.label_values.push_back(label_.value(field, chunk.labels[own].data()));
    }
  }
  chunk.merged_shapes.clear();
  for (ShapeId own = 0; own < chunk.shapes.size(); ++own) {
    std::vector<std::uint32_t> code = to_vector(chunk.shapes[own]);
    const Shape shape(chunk.shapes[own]);
    for (std::size_t group = 0; group < shape.groups(); ++group)
      code[Shape::label_position(group)] = labels[shape.label(group)];
    seen_[static_cast<std::size_t>(shape.status())] = true;
    chunk.merged_shapes.push_back(graph_.shapes.intern(code));
  }
  const std::size_t words = stepper_.state().words();
  index_.make_room(chunk.absent.size(), workers_);
  for (std::size_t i = 0; i < chunk.absent.size(); ++i) {
    if (i + kAhead < chunk.absent.size()) index_.prefetch(&chunk.absent_states[(i + kAhead) * words]);
    if (i + kAhead / 2 < chunk.absent.size()) index_.prefetch_rival(&chunk.absent_states[(i + kAhead / 2) * words]);
    chunk.targets[chunk.absent[i]] = index_.intern(&chunk.absent_states[i * words]);
  }
  if (graph_.targets.size() + chunk.targets.size() > UINT32_MAX) throw Stopped(StopCause::Memory);
  chunk.base = static_cast<std::uint32_t>(graph_.targets.size());
  graph_.targets.extend(chunk.targets.size());
  expanded_ += ids.size();
  work_ += (chunk.rows + ids.size()) * (1 + stepper_.instructions() / kInstructionsPerUnit);
}

void Explorer::copy_in(std::span<const StateId> ids, const Chunk& chunk) {
  std::copy(chunk.targets.begin(), chunk.targets.end(), graph_.targets.data() + chunk.base);
  for (std::size_t i = 0; i < ids.size(); ++i)
    graph_.nodes[ids[i]] = {chunk.base + chunk.nodes[i].first_target, chunk.merged_shapes[chunk.nodes[i].shape]};
}

void Explorer::expand(std::span<const StateId> ids) {
  constexpr std::uint64_t kChunkWork = 1 << 14;
  while (!ids.empty()) {
    // Costly states make small chunks, which keeps all workers busy and the chunks' memory small.
    const std::size_t size =
        std::clamp<std::size_t>(kChunkWork * (expanded_ + 1) / (work_ + 1), kFreeLanes, kChunkStates);
    const std::span<const StateId> wave = ids.first(std::min(ids.size(), size * kWaveChunks));
    const auto part = [&](std::size_t i) { return wave.subspan(i * size, std::min(size, wave.size() - i * size)); };
    const std::size_t count = (wave.size() + size - 1) / size;
    if (chunks_.size() < count) chunks_.resize(count);
    const std::array ahead{index_.claim_ahead(), graph_.nodes.claim_ahead(), graph_.targets.claim_ahead(),
                           graph_.state_values.claim_ahead()};
    workers_.run(count, [&](std::size_t i, unsigned worker) {
      budget_.check();
      if (i < ahead.size()) populate(ahead[i]);
      builder(worker).build(part(i), chunks_[i]);
    });
    for (std::size_t i = 0; i < count; ++i) merge(part(i), chunks_[i]);
    workers_.run(count, [&](std::size_t i, unsigned /*worker*/) { copy_in(part(i), chunks_[i]); });
    observe_new_states();
    ids = ids.subspan(wave.size());
  }
  while (first_unexpanded_ < graph_.size() && graph_.nodes[first_unexpanded_].shape != Graph::kUnexpanded)
    ++first_unexpanded_;
  if (!is_complete()) return;
  chunks_ = std::vector<Chunk>();
  index_.rest();
}

std::vector<StateId> Explorer::next_unexpanded(std::size_t most) const {
  std::vector<StateId> ids;
  for (StateId id = first_unexpanded_; id < graph_.size() && ids.size() < most; ++id) {
    if (graph_.nodes[id].shape == Graph::kUnexpanded) ids.push_back(id);
  }
  return ids;
}

bool Explorer::try_to_expand_all(std::uint64_t most_work) {
  if (expanded_ < kChunkStates || (graph_.size() - expanded_) * (work_ / expanded_) > most_work) return false;
  expand(next_unexpanded(SIZE_MAX));
  return true;
}

void Explorer::ensure_expanded(StateId id) {
  if (graph_.nodes[id].shape != Graph::kUnexpanded) return;
  std::vector<StateId> ids = next_unexpanded(kFreeLanes - 1);
  // Where the inputs fill the lanes already, company is not free.
  if (graph_.targets.size() > kFreeLanes * expanded_) ids.clear();
  if (!contains(ids, id)) ids.push_back(id);
  expand(ids);
}

void Explorer::transfer(Archive& archive) {
  std::vector<Word> state(stepper_.state().words());
  for (std::size_t id = 0, count = archive.size(index_.size()); id < count; ++id) {
    if (!archive.is_loading()) std::copy_n(index_[static_cast<StateId>(id)], state.size(), state.begin());
    archive.bytes(state.data(), state.size() * sizeof(Word));
    if (!archive.is_loading()) continue;
    index_.make_room(count - id, workers_);
    index_.intern(state.data());
  }
  archive.list(labels_);
  archive.list(graph_.nodes);
  archive.list(graph_.targets);
  archive.list(graph_.shapes);
  archive.list(graph_.state_values);
  archive.list(graph_.label_values);
  archive.value(seen_);
  archive.value(expanded_);
  archive.value(first_unexpanded_);
  archive.value(work_);
}

Explorer::Findings Explorer::release() {
  graph_.state_values = {};
  return {std::move(index_), std::move(labels_), std::move(graph_), seen_, work_};
}

void Explorer::adopt(Findings findings) {
  index_ = std::move(findings.index);
  labels_ = std::move(findings.labels);
  findings.graph.state_columns = graph_.state_columns;
  graph_ = std::move(findings.graph);
  seen_ = findings.seen;
  work_ = findings.work;
  is_started_ = true;
  expanded_ = graph_.size();
  first_unexpanded_ = static_cast<StateId>(graph_.size());
  observe_states_from(0);
}

void Explorer::run_ahead(std::uint64_t limit) {
  constexpr std::uint64_t kWorkPerCall = 32;
  while (work_ < limit && expanded_ < graph_.size()) {
    const std::uint64_t affordable = (limit - work_) / (work_ / (expanded_ + 1) + 1) + 1;
    expand(next_unexpanded(std::min<std::uint64_t>({affordable, expanded_ + 1, kChunkStates * kWaveChunks})));
    work_ += kWorkPerCall;
  }
}

}  // namespace hypersafe::explore
