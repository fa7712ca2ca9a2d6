#include "formats/verilog/netlist/storage.hpp"

#include "formats/block_state.hpp"
#include "formats/verilog/graph/substitution.hpp"
#include "formats/verilog/netlist/clocks.hpp"

namespace hypersafe::verilog {
namespace {

/// A register that only keeps its own bits does not count as reading them.
void mark_signals_read(Netlist& netlist) {
  Graph& graph = netlist.graph;
  std::vector<Node> pending;
  for (SignalId id = 0; id < netlist.signals.size(); ++id) {
    const Signal& signal = netlist.signals[id];
    for (const Driver& driver : signal.drivers) pending.push_back(driver.value);
    for (const Update& update : signal.updates) {
      const bool is_in_doubt = signal.is_loop_counter || !update.reset_edges.empty();
      const Node unused = graph.leaf(WordOp::Unused, 0, signal.width);
      pending.push_back(is_in_doubt
                            ? with_kept_bits_from(graph, update.data, update.bits.offset, netlist.read(id), unused)
                            : update.data);
      append(pending, update.edges);
    }
  }
  for (const Check& check : netlist.checks) append(pending, check.nodes());
  for (std::vector<bool> is_seen(graph.size()); !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    if (node == kGlobalClock || is_seen[node]) continue;
    is_seen[node] = true;
    if (graph[node].op == WordOp::Read) netlist.signals[graph[node].number].is_read = true;
    append(pending, graph[node].operands);
  }
}

/// A block with a reset often has temporaries outside its `if`. They must not give the design a second clock.
void settle_reset_edges(Netlist& netlist, Signal& signal) {
  for (Update& update : signal.updates) {
    if (update.reset_edges.empty()) continue;
    signal.has_only_word_writes = false;
    if (signal.is_read || signal.is_top_output) {
      append(update.edges, update.reset_edges);
    } else {
      signal.failure = netlist.graph.unsupported(
          1,
          {update.place, "'" + signal.name + "' is assigned outside the 'if' of this block's reset, and never read"});
    }
  }
}

class Storage {
 public:
  explicit Storage(Netlist& netlist) : netlist_(netlist), graph_(netlist.graph), clocks_(netlist) {}

  void add_registers(SignalId id) {
    Signal& signal = netlist_.signals[id];
    const auto varies = [&](const WordWrite& write) { return !graph_.constant_value(write.position); };
    if (!signal.has_only_word_writes ||
        (std::none_of(signal.writes.begin(), signal.writes.end(), varies) && !signal.has_overlapping_updates()))
      signal.writes.clear();
    if (!signal.writes.empty()) return add_memory(id);
    for (const Update& update : signal.updates) {
      const std::optional<bool> ticks = clocks_.end_each_step(update.edges);
      if (ticks && signal.only_catches_pulses) return netlist_.drive(id, 0, update.controls[0].is_active, update.place);
      if (ticks) add_stepped(id, update.bits, *ticks ? update.data : kNoNode, update.controls, update.place);
      if (!ticks) add_sampled(id, update.bits, values_by_wave(id, update), update.controls, update.place);
    }
  }

  void tie_to_clock(Check& check) {
    const std::optional<bool> ticks = clocks_.end_each_step(check.edges);
    const auto at_edge = [&](Node condition) {
      if (ticks) return graph_.both(condition, graph_.truth(*ticks));
      Node any = graph_.truth(false);
      for (const Node edge : check.edges) {
        const std::vector<Node>& waves = clocks_.ticks_of(edge);
        // A property samples before all waves.
        for (std::size_t wave = 0; wave < waves.size(); ++wave)
          any = graph_.either(
              any, graph_.both(waves[wave],
                               clocks_.taken_in(check.claim->property != nullptr ? 0 : wave, condition, check.place)));
      }
      return any;
    };
    for (Node* const node : check.sampled()) *node = at_edge(*node);
  }

 private:
  using Controls = std::vector<Update::Control>;

  Node overridden(Node usual, const Controls& controls) {
    for (auto control = controls.rbegin(); control != controls.rend(); ++control)
      usual = graph_.select(control->is_active, control->value, usual);
    return usual;
  }

  /// The data already heed the controls. Without data, the clock never ticks.
  void add_stepped(SignalId id, const BitRange& bits, Node data, const Controls& controls, const Place& place) {
    const Node shown = overridden(netlist_.part(netlist_.stored(id), bits), controls);
    const Node next = data != kNoNode ? data : netlist_.part(netlist_.read(id), bits);
    netlist_.signals[id].drivers.push_back({Driver::Kind::Register, bits, shown, next, Strength::Strong, place});
  }

  void add_sampled(SignalId id, const BitRange& bits, const std::vector<Node>& by_wave, const Controls& controls,
                   const Place& place) {
    const Node value = graph_.make({WordOp::ByWave, false, bits.width, 0, 0, {by_wave.begin(), by_wave.end()}});
    netlist_.signals[id].drivers.push_back({Driver::Kind::Register, bits, overridden(value, controls),
                                            netlist_.part(netlist_.read(id), bits), Strength::Strong, place});
  }

  std::size_t waves_of(const Edges& edges) {
    std::size_t waves = 0;
    for (const Node edge : edges) waves = std::max(waves, clocks_.ticks_of(edge).size());
    return waves;
  }

  /// Code that reads its own clock sees the level after the edge. With a single edge, that has been put in already.
  Node seen_at(Node edge, const Edges& edges, Node value) {
    return edges.size() == 1 || edge == kGlobalClock ? value : Substitution::assuming(graph_, edge, true)(value);
  }

  std::vector<Node> values_by_wave(SignalId id, const Update& update) {
    std::vector<Node> values{netlist_.part(netlist_.stored(id), update.bits)};
    for (std::size_t wave = 0; wave < waves_of(update.edges); ++wave) {
      values.push_back(values.back());
      for (const Node edge : update.edges) {
        const std::vector<Node>& ticks = clocks_.ticks_of(edge);
        if (wave >= ticks.size()) continue;
        const Node data =
            clocks_.taken_in(update.is_preponed ? 0 : wave, seen_at(edge, update.edges, update.data), update.place);
        values.back() = graph_.select(ticks[wave], data, values.back());
      }
    }
    return values;
  }

  /// Where two blocks write different values to one bit at once, the bit becomes x.
  void mark_races(std::vector<WordWrite>& writes) {
    std::map<std::size_t, std::vector<const WordWrite*>> by_block;
    for (WordWrite& write : writes) {
      const Width width = graph_.width(write.data);
      Node races = graph_.zeros(width);
      for (const auto& [block, earlier] : by_block) {
        for (const WordWrite* other : block != write.block ? std::span(earlier) : std::span<const WordWrite* const>()) {
          const Node meet = graph_.repeat(graph_.equal(write.position, other->position), width);
          if (graph_.is_all(meet, false)) continue;
          const Node differ = graph_.bitwise(WordOp::Xor, write.data, other->data);
          races = graph_.either(races, graph_.both(graph_.both(meet, differ), graph_.both(write.mask, other->mask)));
        }
      }
      if (!graph_.is_all(races, false))
        write.data = graph_.select(races, graph_.undefined(width, write.place), write.data);
      by_block[write.block].push_back(&write);
    }
  }

  Node after_writes(Node array, std::vector<WordWrite>& writes) {
    mark_races(writes);
    BlockState<Graph> state(graph_);
    const auto cell = state.add(array, false);
    const Width whole = graph_.width(array);
    for (const auto& [position, mask, data, edges, block, place] : writes) {
      const Width word = graph_.width(data);
      const std::optional<std::uint64_t> known = graph_.constant_value(position);
      if (known && *known < whole / word)
        state.write(cell, *known * word, graph_.select(mask, data, state.read(cell, *known * word, word)));
      if (known) continue;
      const Node selected = graph_.spread(mask, position, whole);
      const Node words = graph_.repeat(data, whole / word);
      state.write(cell, 0, graph_.select(selected, words, state.read(cell, 0, whole)));
    }
    return state.read(cell, 0, whole);
  }

  /// Only the ports are sampled, and not each word.
  std::vector<Node> memory_by_wave(SignalId id) {
    std::vector<Node> values{netlist_.stored(id)};
    for (std::size_t wave = 0;; ++wave) {
      std::vector<WordWrite> writes;
      for (const WordWrite& write : netlist_.signals[id].writes) {
        for (const Node edge : write.edges) {
          const std::vector<Node>& ticks = clocks_.ticks_of(edge);
          if (wave >= ticks.size()) continue;
          const auto taken = [&](Node value) {
            return clocks_.taken_in(wave, seen_at(edge, write.edges, value), write.place);
          };
          const bool is_uniform =
              graph_[write.mask].op == WordOp::Repeat && graph_.width(graph_[write.mask].operands[0]) == 1;
          const Width width = graph_.width(write.mask);
          const Node mask =
              is_uniform ? graph_.repeat(taken(graph_[write.mask].operands[0]), width) : taken(write.mask);
          writes.push_back({taken(write.position),
                            graph_.both(mask, graph_.repeat(ticks[wave], width)),
                            taken(write.data),
                            {},
                            write.block,
                            write.place});
        }
      }
      if (writes.empty()) return values;
      values.push_back(after_writes(values.back(), writes));
    }
  }

  void add_memory(SignalId id) {
    Signal& signal = netlist_.signals[id];
    const Width address_bits = std::max<Width>(std::bit_width(signal.width / signal.type->word().width - 1), 1);
    for (WordWrite& write : signal.writes) write.position = graph_.resize(write.position, address_bits, false);
    std::vector<Node> by_wave;
    Node data = kNoNode;
    if (netlist_.has_sampled_clocks) {
      by_wave = memory_by_wave(id);
    } else {
      std::erase_if(signal.writes, [&](const WordWrite& write) { return clocks_.end_each_step(write.edges) != true; });
      data = after_writes(netlist_.read(id), signal.writes);
    }
    // The updates of several blocks may overlap, so they are cut into runs that each lie wholly in or outside each one.
    std::map<Width, std::vector<const Update*>> runs;
    for (const Update& update : signal.updates) runs.insert({{update.bits.offset, {}}, {update.bits.end(), {}}});
    for (const Update& update : signal.updates) {
      for (auto run = runs.find(update.bits.offset); run->first < update.bits.end(); ++run)
        run->second.push_back(&update);
    }
    for (auto run = runs.begin(); run != runs.end(); ++run) {
      if (run->second.empty()) continue;
      const BitRange bits{run->first, std::next(run)->first - run->first};
      Controls controls;
      for (const Update* update : run->second) {
        for (const auto& [is_active, value] : update->controls)
          controls.push_back({is_active, graph_.slice(value, bits.offset - update->bits.offset, bits.width)});
      }
      std::vector<Node> own = by_wave;
      for (Node& value : own) value = netlist_.part(value, bits);
      if (data != kNoNode) add_stepped(id, bits, netlist_.part(data, bits), controls, run->second[0]->place);
      if (data == kNoNode) add_sampled(id, bits, own, controls, run->second[0]->place);
    }
  }

  Netlist& netlist_;
  Graph& graph_;
  Clocks clocks_;
};

void keep_unwritten_bits(Netlist& netlist, SignalId id) {
  Signal& signal = netlist.signals[id];
  if (signal.symbol == nullptr || signal.symbol->kind != Symbol::Kind::Variable || signal.is_input) return;
  std::vector<BitRange> driven{{signal.width, 0}};
  for (const Driver& driver : signal.drivers) driven.push_back(driver.bits);
  std::sort(driven.begin(), driven.end());
  Width done = 0;
  for (const BitRange& bits : driven) {
    if (const BitRange gap{done, bits.offset - done}; done < bits.offset)
      signal.drivers.push_back({Driver::Kind::Unwritten, gap, netlist.part(netlist.stored(id), gap),
                                netlist.part(netlist.read(id), gap), Strength::Strong, signal.place});
    done = std::max(done, bits.end());
  }
}

}  // namespace

void add_storage(Netlist& netlist, InitialReset& reset) {
  mark_signals_read(netlist);
  for (Signal& signal : netlist.signals) settle_reset_edges(netlist, signal);
  Storage storage(netlist);
  reset.wait_for_clocks();
  for (SignalId id = 0; id < netlist.signals.size(); ++id) {
    storage.add_registers(id);
    keep_unwritten_bits(netlist, id);
  }
  for (Check& check : netlist.checks) storage.tie_to_clock(check);
}

}  // namespace hypersafe::verilog
