#include "formats/verilog/memories.hpp"

#include <fmt/core.h>

#include <bit>

#include "formats/circuit/signals.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

/// A bounded search is told of a memory from this many words on.
constexpr std::size_t kFewestWordsOfArray = 256;
/// Past this many bits, each word is one variable.
constexpr std::size_t kMostSeparateBits = 32'768;

std::string word_name(const Memory& memory, std::size_t word) {
  return fmt::format("{}[{}]", memory.name, memory.first + word);
}

std::string bit_name(const Memory& memory, std::size_t word, std::size_t bit) {
  return memory.width == 1 ? word_name(memory, word) : fmt::format("{}[{}]", word_name(memory, word), bit);
}

/// Wide enough for any address of a memory.
Word widened(const Word& address) { return resized(address, std::max<std::size_t>(address.size(), 33), false); }

}  // namespace

Memories::Memories(const Netlist& netlist, const Relevance& relevance, Builder& builder, Logic& logic, Clocks& clocks)
    : relevance_(relevance), builder_(builder), exprs_(builder.exprs), logic_(logic), clocks_(clocks) {
  for (const Memory& memory : netlist.memories) {
    if (!relevance.has(memory)) continue;
    const auto refuse = [&](const Json& origin, const std::string& message) {
      throw Error(builder.places.span_of(place_of(origin)), message);
    };
    if (memory.size * memory.width > limits::kVariablesAndInstances)
      refuse(*memory.json, fmt::format("'{}' has more than the limit of {} bits; a black box can stand for its module",
                                       memory.name, limits::kVariablesAndInstances));
    for (const Cell* port : memory.writes) {
      if (!port->flag("CLK_ENABLE")) refuse(*port->json, "a memory that is written without a clock cannot be checked");
    }
    Store& store = stores_.emplace_back(Store{&memory});
    for (const Cell* port : memory.reads) {
      if (port->flag("CLK_ENABLE")) refuse(*port->json, "a read port with a clock of its own cannot be checked");
      store_of_[port] = &store;
    }
    declare(store);
  }
}

std::vector<Signal> Memories::initial_words(const Memory& memory) const {
  std::vector<Signal> words(memory.size, Signal(memory.width, kUndefined));
  for (const Cell* cell : memory.initials) {
    const auto constant = [&](Bit bit) {
      if (bit > kFloating)
        throw Error(builder_.places.span_of(cell->place()), "a memory's initial contents must be constants");
      return std::min(bit, kUndefined);
    };
    std::size_t address = 0;
    for (auto bit = (*cell)["ADDR"].rbegin(); bit != (*cell)["ADDR"].rend(); ++bit)
      address = std::min<std::size_t>(2 * address + (constant(*bit) == kOne ? 1 : 0), UINT32_MAX);
    const Signal& data = (*cell)["DATA"];
    for (std::size_t i = 0; i < data.size(); ++i) {
      const std::size_t word = address + i / memory.width - memory.first;
      const bool is_enabled = !cell->has("EN") || constant((*cell)["EN"][i % memory.width]) == kOne;
      if (word < memory.size && is_enabled) words[word][i % memory.width] = constant(data[i]);
    }
  }
  return words;
}

bool Memories::has_secret_part(const Memory& memory) const {
  const std::vector<SecretName>& secrets = builder_.design.secrets;
  return std::any_of(secrets.begin(), secrets.end(), [&](const SecretName& secret) {
    return (secret.name == memory.name && secret.indices) || secret.name.starts_with(memory.name + '[');
  });
}

void Memories::declare(Store& store) {
  const Memory& memory = *store.memory;
  std::vector<Signal> initial = initial_words(memory);
  for (Signal& word : initial) {
    if (builder_.design.options.zero_init) std::replace(word.begin(), word.end(), kUndefined, kZero);
  }
  const auto is_partly_defined = [](const Signal& word) {
    const std::ptrdiff_t undefined = std::count(word.begin(), word.end(), kUndefined);
    return undefined != 0 && undefined != std::ssize(word);
  };
  store.has_whole_words = memory.size * memory.width > kMostSeparateBits && memory.size >= kFewestWordsOfArray &&
                          memory.width > 1 && memory.width <= 64 && !memory.writes.empty() &&
                          !has_secret_part(memory) && !clocks_.are_sampled() &&
                          std::none_of(initial.begin(), initial.end(), is_partly_defined);
  store.has_whole_words ? declare_words(store, initial) : declare_bits(store, initial);
}

void Memories::declare_words(Store& store, const std::vector<Signal>& initial) {
  const Memory& memory = *store.memory;
  for (std::size_t word = 0; word < memory.size; ++word) {
    std::uint64_t start = 0;
    for (std::size_t bit = 0; bit < memory.width; ++bit) start |= std::uint64_t{initial[word][bit] == kOne} << bit;
    const auto next = [this, &store, word] {
      ExprId value = store.stored[word][0];
      for (const Write& write : writes_of(store)) {
        const ExprId kept = exprs_.make(Op::BitAnd, value, write.kept_bits);
        value = exprs_.ite(write.selects[word], exprs_.make(Op::BitOr, kept, write.set_bits), value);
      }
      return value;
    };
    const std::optional<Value> known =
        initial[word][0] != kUndefined ? std::optional(static_cast<Value>(start)) : std::nullopt;
    store.stored.push_back({builder_.word_state(word_name(memory, word), static_cast<unsigned>(memory.width), known,
                                                place_of(*memory.json), next)});
  }
  store.shown = store.stored;
}

void Memories::declare_bits(Store& store, const std::vector<Signal>& initial) {
  const Memory& memory = *store.memory;
  store.stored.assign(memory.size, Word(memory.width));
  store.cut.assign(memory.size, Word(memory.width, kNoExpr));
  for (std::size_t word = 0; word < memory.size; ++word) {
    for (std::size_t bit = 0; bit < memory.width; ++bit) {
      const std::string name = bit_name(memory, word, bit);
      const Bit start = initial[word][bit];
      const bool is_secret = builder_.cuts(name, true);
      if (start != kUndefined && memory.writes.empty() && !is_secret) {
        store.stored[word][bit] = logic_.value(start, "");
        continue;
      }
      const ExprId leaf = builder_.state(name, start, place_of(*memory.json), [this, &store, word, bit] {
        const ExprId now = shown(store)[word][bit];
        return clocks_.are_sampled() ? now : written(store, word, bit, now);
      });
      store.stored[word][bit] = leaf;
      if (!is_secret) continue;
      store.has_cut = true;
      store.cut[word][bit] = builder_.cut(
          name, [this, &store, word, bit] { return driven(store, word, bit); }, [leaf] { return leaf; });
    }
  }
}

const std::vector<Memories::Write>& Memories::writes_of(Store& store) {
  if (store.writes) return *store.writes;
  const Memory& memory = *store.memory;
  std::vector<Write> writes;
  for (const Cell* port : memory.writes) {
    const std::string_view place = port->place();
    const auto any_enable = [this, port] { return builder_.words.any(logic_.word(*port, "EN")); };
    const ExprId tick = clocks_.tick((*port)["CLK"][0], port->flag("CLK_POLARITY"), place);
    Word address;
    for (const Bit bit : (*port)["ADDR"])
      address.push_back(clocks_.sample(
          place, [this, any_enable, bit, place] { return logic_.value_where(any_enable(), bit, place); }));
    address = widened(address);
    Write write{.address = address};
    for (std::size_t i = 0; i < memory.width; ++i) {
      const auto enable = [this, port, i, place] { return logic_.value((*port)["EN"][i], place); };
      write.enables.push_back(exprs_.both(tick, clocks_.sample(place, enable)));
      write.data.push_back(clocks_.sample(
          place, [this, enable, port, i, place] { return logic_.value_where(enable(), (*port)["DATA"][i], place); }));
    }
    for (std::size_t word = 0; word < memory.size; ++word)
      write.selects.push_back(builder_.words.equal(address, word_for(memory.first + word, address.size())));
    // Two blocks that write one bit at once are a race.
    for (std::size_t earlier = 0; earlier < writes.size(); ++earlier) {
      if (port->digit("PRIORITY_MASK", memory.writes[earlier]->number("PORTID")) == kOne) continue;
      const Word& other = writes[earlier].address;
      const std::size_t width = std::max(address.size(), other.size());
      const ExprId meet = builder_.words.equal(resized(address, width, false), resized(other, width, false));
      for (std::size_t i = 0; i < memory.width; ++i) {
        const ExprId both_write = exprs_.both(meet, exprs_.both(write.enables[i], writes[earlier].enables[i]));
        const ExprId race = exprs_.both(both_write, builder_.words.differ(write.data[i], writes[earlier].data[i]));
        write.data[i] = builder_.undefined_if(race, {write.data[i]}, place)[0];
      }
    }
    if (store.has_whole_words) {
      write.kept_bits = exprs_.number_of(builder_.words.inverted(write.enables));
      write.set_bits = exprs_.make(Op::BitAnd, exprs_.number_of(write.data), exprs_.number_of(write.enables));
    }
    writes.push_back(std::move(write));
  }
  return store.writes.emplace(std::move(writes));
}

ExprId Memories::written(Store& store, std::size_t word, std::size_t bit, ExprId before) {
  for (const Write& write : writes_of(store))
    before = exprs_.ite(exprs_.both(write.selects[word], write.enables[bit]), write.data[bit], before);
  return before;
}

ExprId Memories::driven(Store& store, std::size_t word, std::size_t bit) {
  return clocks_.are_sampled() ? written(store, word, bit, store.stored[word][bit]) : store.stored[word][bit];
}

const std::vector<Word>& Memories::shown(Store& store) {
  if (!store.shown.empty()) return store.shown;
  std::vector<Word> words = store.cut;
  for (std::size_t word = 0; word < words.size(); ++word) {
    for (std::size_t bit = 0; bit < words[word].size(); ++bit) {
      if (words[word][bit] == kNoExpr) words[word][bit] = driven(store, word, bit);
    }
  }
  return store.shown = std::move(words);
}

Word Memories::bits_of(const Store& store, const Word& word) {
  return store.has_whole_words ? builder_.words.bits_of(word[0], store.memory->width) : word;
}

std::pair<Word, ExprId> Memories::offset_of(const Memory& memory, const Word& address) {
  Words& words = builder_.words;
  const Word offset = words.subtract(address, word_for(memory.first, address.size()));
  const ExprId is_outside = exprs_.negate(words.less(offset, word_for(memory.size, offset.size()), false));
  return {resized(offset, std::bit_width(memory.size - 1), false), is_outside};
}

ExprId Memories::read(const Cell& port, std::size_t index) {
  if (const auto known = read_.find(&port); known != read_.end()) return known->second[index];
  Store& store = *store_of_.at(&port);
  const Memory& memory = *store.memory;
  const auto [offset, is_outside] = offset_of(memory, widened(logic_.word(port, "ADDR")));
  const Word picked = bits_of(store, builder_.words.pick(shown(store), offset));
  store.reads.push_back({offset, picked});
  Word data = builder_.undefined_if(is_outside, picked, port.place());
  return (read_[&port] = std::move(data)).at(index);
}

void Memories::name_words() {
  for (Store& store : stores_) {
    const Memory& memory = *store.memory;
    if (store.has_whole_words && !relevance_.wants_bits_of(memory)) continue;
    for (std::size_t word = 0; word < memory.size; ++word) {
      const Word bits = bits_of(store, shown(store)[word]);
      for (std::size_t bit = 0; bit < bits.size(); ++bit)
        circuit::name_bit(builder_.model, bit_name(memory, word, bit), bits[bit]);
    }
  }
}

void Memories::describe_large_ones() {
  for (Store& store : stores_) {
    const Memory& memory = *store.memory;
    if (memory.size < kFewestWordsOfArray || memory.writes.empty() || store.has_cut || clocks_.are_sampled()) continue;
    MemoryArray array{.ports = {.reads = store.reads}};
    for (const Word& word : store.stored) {
      std::vector<VarId>& variables = array.words.emplace_back();
      for (const ExprId leaf : word) variables.push_back(exprs_[leaf].variable());
    }
    for (const Write& write : writes_of(store)) {
      const auto [offset, is_outside] = offset_of(memory, write.address);
      const Word enables = builder_.words.select(is_outside, word_for(0, memory.width), write.enables);
      array.ports.writes.push_back({offset, enables, write.data});
    }
    builder_.model.memories.push_back(std::move(array));
  }
}

}  // namespace hypersafe::verilog
