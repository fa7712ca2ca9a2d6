#include "formats/verilog/bits/wanted.hpp"

#include <boost/regex.hpp>

#include "base/collections.hpp"
#include "base/patterns.hpp"
#include "formats/scanner.hpp"

namespace hypersafe::verilog {
namespace {

/// So many take about a hundredth of a second.
constexpr double kMostGatesOnlyToShow = 100'000;

/// Takes the next run of letters, digits and `_`, with the dot that follows it, if any.
std::string_view take_word(std::string_view& text) {
  const auto* const begin = std::find_if(text.begin(), text.end(), is_word_character);
  const auto* end = std::find_if_not(begin, text.end(), is_word_character);
  if (end != text.end() && *end == '.') ++end;
  text = {end, text.end()};
  return {begin, end};
}

double gates_in(const Graph& graph, const Operation& operation) {
  const auto width = static_cast<double>(operation.width);
  if (operation.op == WordOp::Stored) return 4 * width;
  if (operation.op <= WordOp::Invert) return 0;
  if (operation.op >= WordOp::Multiply && operation.op <= WordOp::Power) return 4 * width * width;
  return std::max(width, static_cast<double>(graph.width(operation.operands[0])));
}

}  // namespace

Wanted::Wanted(const std::optional<std::string>& question) {
  if (!question) return;
  static const boost::regex kSecondIndex(R"(\]\s*\[\s*[^A-Za-z\s])");
  has_two_indices_ = boost::regex_search(*question, kSecondIndex);
  std::set<std::string, std::less<>>& words = words_.emplace();
  for (std::string_view rest = *question; !rest.empty();) words.emplace(take_word(rest));
  // A star that stands alone is an index or a product, unless it is a whole name in quotes or in a path.
  static const boost::regex kPattern(R"([\w*]*(?:\w\*|\*\w)[\w*]*\.?|(?<=[".])\*\.?|\*\.)");
  patterns_.assign(boost::sregex_token_iterator(question->begin(), question->end(), kPattern), {});
}

bool Wanted::has_word(std::string_view word) const {
  const auto fits = [&](const std::string& pattern) { return matches(pattern, word); };
  return words_.value().contains(word) || std::any_of(patterns_.begin(), patterns_.end(), fits);
}

Wanted::Standing Wanted::standing_of(std::string_view name) const {
  if (!words_) return Standing::Whole;
  for (std::string_view word = take_word(name); !word.empty(); word = take_word(name)) {
    const std::string_view bare = word.substr(0, word.find('.'));
    if (has_word(bare)) return Standing::Whole;
    if (!has_word(std::string(bare) + '.')) return Standing::None;
  }
  return Standing::Members;
}

bool has_much_outside_cone(const Netlist& netlist, const Wanted& wanted) {
  const Graph& graph = netlist.graph;
  std::vector<bool> is_node_seen(graph.size());
  std::vector<bool> is_signal_seen(netlist.signals.size());
  std::vector<Node> pending;
  const std::function<void(SignalId)> add = [&](SignalId id) {
    if (is_signal_seen[id]) return;
    is_signal_seen[id] = true;
    const Signal& signal = netlist.signals[id];
    for (const Driver& driver : signal.drivers) pending.insert(pending.end(), {driver.value, driver.next});
    for (const SignalId input : signal.box ? netlist.black_boxes[*signal.box].inputs : std::vector<SignalId>())
      add(input);
  };
  const auto count_new_gates = [&] {
    double gates = 0;
    while (!pending.empty()) {
      const Node node = pending.back();
      pending.pop_back();
      if (node == kNoNode || is_node_seen[node]) continue;
      is_node_seen[node] = true;
      gates += gates_in(graph, graph[node]);
      if (graph[node].op == WordOp::Read) add(static_cast<SignalId>(graph[node].number));
      append(pending, graph[node].operands);
    }
    return gates;
  };
  for (const Check& check : netlist.checks) append(pending, check.nodes());
  for (SignalId id = 0; id < netlist.signals.size(); ++id) {
    if (netlist.signals[id].symbol != nullptr && wanted.has_part_of(netlist.signals[id].name)) add(id);
  }
  count_new_gates();
  double bits = 0;
  for (SignalId id = 0; id < netlist.signals.size(); ++id) {
    bits += is_signal_seen[id] ? 0 : static_cast<double>(netlist.signals[id].width);
    add(id);
  }
  return bits + count_new_gates() > kMostGatesOnlyToShow;
}

}  // namespace hypersafe::verilog
