#include "formats/verilog/bits/memories.hpp"

#include <fmt/core.h>

#include "formats/verilog/bits/nets.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

constexpr Width kFewestWords = 256;
/// Past this many bits, each word is one variable.
constexpr Width kMostSeparateBits = 32'768;
/// A memory with more ports than this is written or read as a whole, so its ports would save nothing.
constexpr std::size_t kMostPorts = 128;

}  // namespace

void refuse_if_too_large(const Signal& signal) {
  if (signal.width <= limits::kVariablesAndInstances) return;
  throw Error(signal.place.span(),
              fmt::format("'{}' has more than the limit of {} bits; a black box can stand for its module", signal.name,
                          limits::kVariablesAndInstances));
}

Memories::Memories(const Netlist& netlist, Exprs& exprs, Model& model, Nets& nets)
    : netlist_(netlist), exprs_(exprs), model_(model), nets_(nets), words_(exprs) {
  for (SignalId id = 0; id < netlist.signals.size(); ++id) stores_.push_back(store_for(id));
}

std::unique_ptr<Memories::Store> Memories::store_for(SignalId id) const {
  const Signal& signal = netlist_.signals[id];
  if (signal.writes.empty() || signal.writes.size() > kMostPorts || netlist_.has_sampled_clocks ||
      signal.failure != kNoNode || signal.width > limits::kVariablesAndInstances)
    return nullptr;
  const DataType& word = signal.type->word();
  const auto is_plain = [](const Driver& driver) { return driver.kind == Driver::Kind::Register; };
  const auto has_reset = [](const Update& update) { return !update.controls.empty(); };
  if (signal.width / word.width < kFewestWords ||
      !std::all_of(signal.drivers.begin(), signal.drivers.end(), is_plain) ||
      std::any_of(signal.updates.begin(), signal.updates.end(), has_reset))
    return nullptr;

  bool has_whole_words = signal.width > kMostSeparateBits && word.width > 1 && word.width <= 64 && word.is_packed &&
                         (signal.secret_bits.empty() ||
                          (signal.secret_bits == std::vector<BitRange>{{0, signal.width}} && !signal.is_tapped));
  for (Width bit = 0; has_whole_words && signal.initial != kNoNode && bit < signal.width; ++bit) {
    const char digit = netlist_.initial_digit(id, bit);
    has_whole_words = digit != '-' && (digit == 'x') == (netlist_.initial_digit(id, bit - bit % word.width) == 'x');
  }
  const bool is_secret = !signal.secret_bits.empty() || signal.is_in_secret_instance;
  return has_whole_words || !is_secret ? std::make_unique<Store>(Store{id, word.width, has_whole_words}) : nullptr;
}

const std::vector<Word>& Memories::words_of(Store& store) {
  if (!store.words.empty()) return store.words;
  const Width width = netlist_.signals[store.id].width;
  store.words.resize(width / store.word_width);
  if (store.has_whole_words) {
    declare_words(store);
    return store.words;
  }
  nets_.declare_registers(store.id);
  for (Width bit = 0; bit < width; ++bit) store.words[bit / store.word_width].push_back(nets_.value(store.id, bit));
  return store.words;
}

void Memories::declare_words(Store& store) {
  const Signal& signal = netlist_.signals[store.id];
  Variables& variables = nets_.variables();
  const std::function<void(const Part&)> declare = [&](const Part& part) {
    if (part.type->is_unpacked_array()) return part.for_each_child(declare);
    const Width position = part.offset / store.word_width;
    const VarId id = variables.word_state(part.name, store.word_width, signal.place, [this, &store, position] {
      ExprId value = store.words[position][0];
      for (const Port& port : ports_of(store)) {
        const ExprId kept = exprs_.make(Op::BitAnd, value, port.kept_bits);
        value = exprs_.ite(port.selects[position], exprs_.make(Op::BitOr, kept, port.set_bits), value);
      }
      return value;
    });
    store.words[position] = {variables.now(id)};
    std::uint64_t start = 0;
    for (Width bit = 0; bit < store.word_width; ++bit)
      start |= std::uint64_t{netlist_.initial_digit(store.id, part.offset + bit) == '1'} << bit;
    if (netlist_.initial_digit(store.id, part.offset) != 'x' || variables.has_zero_init())
      variables.start_at(id, static_cast<Value>(start));
  };
  declare(Part::of(signal));
}

const std::vector<Memories::Port>& Memories::ports_of(Store& store) {
  if (store.ports) return *store.ports;
  std::vector<Port> ports;
  Gates& gates = nets_.gates();
  for (const WordWrite& write : netlist_.signals[store.id].writes) {
    Port port{{gates.word(write.position), gates.word(write.mask), {}}};
    for (Width bit = 0; bit < store.word_width; ++bit)
      port.data.push_back(port.enables[bit] == kFalse ? kFalse : gates.bit(write.data, bit));
    for (Width word = 0; word < words_of(store).size(); ++word)
      port.selects.push_back(words_.equal(port.address, word_for(word, port.address.size())));
    if (store.has_whole_words) {
      port.kept_bits = exprs_.number_of(words_.inverted(port.enables));
      port.set_bits = exprs_.make(Op::BitAnd, exprs_.number_of(port.data), exprs_.number_of(port.enables));
    }
    ports.push_back(std::move(port));
  }
  return store.ports.emplace(std::move(ports));
}

Word Memories::bits_of(const Store& store, const Word& word) {
  return store.has_whole_words ? words_.bits_of(word[0], store.word_width) : word;
}

std::optional<Word> Memories::read(const Operation& pick, const Word& position) {
  const Graph& graph = netlist_.graph;
  const Operation& array = graph[pick.operands[0]];
  const Operation& whole = array.op == WordOp::Slice ? graph[array.operands[0]] : array;
  Store* const store = whole.op == WordOp::Read ? stores_[whole.number].get() : nullptr;
  if (store == nullptr || pick.number != store->word_width || pick.width != pick.number ||
      array.offset % pick.width != 0)
    return {};
  const std::vector<Word>& words = words_of(*store);
  const std::size_t address_bits = std::bit_width(words.size() - 1);
  const Word address =
      words_.add(resized(position, address_bits, false), word_for(array.offset / pick.width, address_bits));
  store->reads.push_back({address, bits_of(*store, words_.pick(words, address))});
  return store->reads.back().data;
}

void Memories::note_read(SignalId id, Width bit) {
  if (Store* const store = stores_[id].get()) store->words_read.insert(bit / store->word_width);
}

std::optional<ExprId> Memories::bit_of_word(SignalId id, Width bit) {
  if (!has_whole_words(id)) return {};
  Store& store = *stores_[id];
  return words_.bit_of(words_of(store)[bit / store.word_width][0], bit % store.word_width);
}

std::optional<ExprId> Memories::next_bit(SignalId id, Width bit) {
  Store* const store = stores_[id].get();
  if (store == nullptr) return {};
  const Width word = bit / store->word_width;
  bit %= store->word_width;
  ExprId value = words_of(*store)[word][bit];
  for (const Port& port : ports_of(*store))
    value = exprs_.ite(exprs_.both(port.selects[word], port.enables[bit]), port.data[bit], value);
  return value;
}

void Memories::describe() {
  for (const std::unique_ptr<Store>& store : stores_) {
    if (store == nullptr || store->words.empty() || store->words_read.size() > kMostPorts) continue;
    MemoryArray array{.ports = {.reads = store->reads}};
    for (const Word& word : store->words) {
      std::vector<VarId>& variables = array.words.emplace_back();
      for (const ExprId leaf : word) variables.push_back(exprs_[leaf].variable());
    }
    for (const Width word : store->words_read)
      array.ports.reads.push_back(
          {word_for(word, std::bit_width(store->words.size() - 1)), bits_of(*store, store->words[word])});
    for (const Port& port : ports_of(*store)) array.ports.writes.push_back({port.address, port.enables, port.data});
    model_.memories.push_back(std::move(array));
  }
}

}  // namespace hypersafe::verilog
