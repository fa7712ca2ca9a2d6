#include "report/whole_value.hpp"

#include <fmt/format.h>

namespace hypersafe::report {
namespace {

constexpr std::size_t kMostNodes = 1000;
constexpr std::size_t kShortestRepeat = 4;

}  // namespace

std::optional<WholeValue> WholeValue::of(const Model& model, const std::string& name) {
  WholeValue whole;
  return whole.add(model, name) && whole.nodes_[0]->is_compound() ? std::optional(std::move(whole)) : std::nullopt;
}

bool WholeValue::add(const Model& model, const std::string& name) {
  const auto found = model.names.find(name);
  if (found == model.names.end() || nodes_.size() == kMostNodes) return false;
  const Named& named = *nodes_.emplace_back(&found->second);
  if (!named.is_compound()) return !named.term.is_set();
  if (named.indices.width() >= kMostNodes && named.parts == nullptr) return false;
  const std::vector<std::string> suffixes = named.suffixes();
  return std::all_of(suffixes.begin(), suffixes.end(),
                     [&](const std::string& suffix) { return add(model, name + suffix); });
}

std::vector<std::string> WholeValue::scalars(Evaluator& evaluator) const {
  std::vector<std::string> texts;
  for (const Named* named : nodes_) {
    if (named->is_compound()) continue;
    const Outcome outcome = evaluator(named->term.value);
    texts.push_back(outcome.faulted() ? "?" : named->term.type.format(outcome.value, evaluator.context()));
  }
  return texts;
}

std::string WholeValue::text(std::span<const std::string> scalars) const {
  std::size_t node = 0;
  const std::string* scalar = scalars.data();
  return text(node, scalar);
}

std::string WholeValue::text(std::size_t& node, const std::string*& scalar) const {
  const Named& named = *nodes_[node++];
  if (!named.is_compound()) return *scalar++;
  std::vector<std::string> items;
  if (named.parts != nullptr) {
    const bool is_record = named.kind == Named::Kind::Record;
    for (const std::string& suffix : named.parts->suffixes)
      items.push_back(suffix.substr(1, suffix.size() - (is_record ? 1 : 2)) + ": " + text(node, scalar));
    return fmt::format(fmt::runtime(is_record ? "{{{}}}" : "[{}]"), fmt::join(items, ", "));
  }
  std::vector<std::string> elements;
  for (Value i = named.indices.low; i <= named.indices.high; ++i) elements.push_back(text(node, scalar));
  for (auto first = elements.begin(); first != elements.end();) {
    const auto end = std::find_if(first, elements.end(), [&](const std::string& own) { return own != *first; });
    const bool repeats = static_cast<std::size_t>(end - first) >= kShortestRepeat;
    items.push_back(repeats ? fmt::format("{} x {}", *first, end - first) : *first);
    first = repeats ? end : first + 1;
  }
  return fmt::format("[{}{}]", named.indices.low == 0 ? "" : fmt::format("{}: ", named.indices.low),
                     fmt::join(items, ", "));
}

std::vector<std::string> wholes_around(const Model& model, const std::string& name) {
  std::vector<std::string> wholes;
  for (std::size_t end = name.find_first_of(".["); !model.outline.instances.empty() && end != std::string::npos;
       end = name.find_first_of(".[", end + 1)) {
    const auto found = model.names.find(name.substr(0, end));
    if (found != model.names.end() && found->second.is_compound()) wholes.push_back(found->first);
  }
  return wholes;
}

}  // namespace hypersafe::report
