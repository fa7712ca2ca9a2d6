#include "formats/verilog/relevance.hpp"

#include <boost/regex.hpp>

#include "base/collections.hpp"
#include "formats/scanner.hpp"

namespace hypersafe {
namespace {

/// Among the wanted names, it says that the spec has something like `mem[5][3]`.
constexpr const char* kBitsOfWords = "][";

/// The runs of letters, digits and `_`, each with the dot that follows it, if any.
std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool follows_word = at != 0 && is_word_character(text[at - 1]);
    if (is_word_character(text[at]) && !follows_word) words.emplace_back();
    if (is_word_character(text[at]) || (follows_word && text[at] == '.')) words.back() += text[at];
  }
  return words;
}

std::set<std::string> names_in(std::string_view spec) {
  std::set<std::string> names;
  for (std::string& word : words_in(spec)) names.insert(std::move(word));
  static const boost::regex kSecondIndex(R"(\]\s*\[\s*[^A-Za-z\s])");
  if (boost::regex_search(spec.begin(), spec.end(), kSecondIndex)) names.insert(kBitsOfWords);
  return names;
}

}  // namespace

namespace verilog {
namespace {

/// So many take about a tenth of a second.
constexpr std::size_t kMostGatesOnlyToShow = 100'000;

bool is_check(const Cell& cell) {
  return contains(std::array{"$check", "$assert", "$assume", "$live", "$fair"}, cell.type);
}

std::size_t gates_in(const Cell& cell) {
  std::size_t widest = 0;
  for (const auto& [pin, signal] : cell.pins) widest = std::max(widest, signal.size());
  return contains(std::array{"$mul", "$div", "$mod", "$pow"}, cell.type) ? 4 * widest * widest : widest;
}

}  // namespace

Relevance::Relevance(const Netlist& netlist, const VerilogDesign& design)
    : netlist_(netlist), nets_(netlist.nets.size()) {
  if (design.wanted) wanted_names_ = names_in(*design.wanted);
  if (wanted_names_) add_cone();
  is_whole_ = !wanted_names_ || gates_left_out() <= kMostGatesOnlyToShow;
}

bool Relevance::is_wanted(const std::string& name) const {
  if (!wanted_names_) return true;
  for (const std::string& word : words_in(name)) {
    if (wanted_names_->contains(word.substr(0, word.find('.')))) return true;
    if (!wanted_names_->contains(word)) return false;
  }
  return true;
}

bool Relevance::wants_bits_of(const Memory& memory) const {
  return !wanted_names_ || (is_wanted(memory.name) && wanted_names_->contains(kBitsOfWords));
}

bool Relevance::has(const Wire& wire) const {
  return is_whole_ ||
         std::all_of(wire.bits.begin(), wire.bits.end(), [&](Bit bit) { return bit <= kFloating || nets_[bit]; });
}

void Relevance::add(const Cell& cell) {
  if (!cells_.insert(&cell).second) return;
  for (const auto& [pin, signal] : cell.pins) append(pending_, signal);
  if (const auto port = memory_of_.find(&cell); port != memory_of_.end()) add(*port->second);
}

void Relevance::add(const Memory& memory) {
  if (!memories_.insert(&memory).second) return;
  for (const Cell* port : memory.writes) add(*port);
}

void Relevance::add_cone() {
  for (const Memory& memory : netlist_.memories) {
    for (const Cell* port : memory.reads) memory_of_[port] = &memory;
    if (is_wanted(memory.name)) add(memory);
  }
  for (const Wire& wire : netlist_.wires) {
    if (wire.is_input || (wire.is_named && is_wanted(wire.name))) append(pending_, wire.bits);
  }
  for (const Cell& cell : netlist_.cells) {
    if (is_check(cell) || (cell.type == "$black_box" && is_wanted(cell.name))) add(cell);
  }
  for (std::unordered_set<const Wire*> wires; !pending_.empty();) {
    const Bit bit = pending_.back();
    pending_.pop_back();
    if (nets_[bit]) continue;
    nets_[bit] = true;
    const Net& net = netlist_.nets[bit];
    if (net.wire != nullptr && wires.insert(net.wire).second) append(pending_, net.wire->bits);
    for (const auto [cell, index] : net.drivers) cell != nullptr ? add(*cell) : pending_.push_back(index);
  }
}

std::size_t Relevance::gates_left_out() const {
  std::size_t gates = 0;
  for (const Cell& cell : netlist_.cells) gates += has(cell) ? 0 : gates_in(cell);
  for (const Memory& memory : netlist_.memories) {
    const auto is_left_out = [&](const Cell* port) { return !has(*port); };
    const auto reads = static_cast<std::size_t>(std::count_if(memory.reads.begin(), memory.reads.end(), is_left_out));
    gates += memory.size * memory.width * (reads + (has(memory) ? 0 : 4 + memory.writes.size()));
  }
  return gates;
}

}  // namespace verilog
}  // namespace hypersafe
