// Nearly every change to the bytes of a tree breaks its JSON, and tests only the parser. These changes keep it JSON.
#include <cstdlib>
#include <cstring>
#include <nlohmann/json.hpp>
#include <random>

extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t most);

namespace hypersafe::testing {
namespace {

using TreeJson = nlohmann::ordered_json;

struct Slot {
  TreeJson* parent;
  std::string key;
  TreeJson* value;
};

/// The many keys of places would take most of the changes, so only some of them count.
void collect_slots(TreeJson& parent, std::vector<Slot>& slots, std::mt19937& random) {
  for (const auto& item : parent.items()) {
    if (!item.key().starts_with("source_") || random() % 16 == 0) slots.push_back({&parent, item.key(), &item.value()});
    if (item.value().is_structured()) collect_slots(item.value(), slots, random);
  }
}

void change_a_value(TreeJson& tree, std::mt19937& random) {
  std::vector<Slot> slots;
  collect_slots(tree, slots, random);
  if (slots.empty()) return;
  std::shuffle(slots.begin(), slots.end(), random);
  const Slot& slot = slots[0];
  const auto is_alike = [&](const Slot& other) { return other.key == slot.key && *other.value != *slot.value; };
  const auto alike = std::find_if(slots.begin(), slots.end(), is_alike);
  const unsigned way = random() % 8;
  if (way == 0 && slot.parent->is_array()) {
    slot.parent->erase(std::stoul(slot.key));
  } else if (way == 0) {
    slot.parent->erase(slot.key);
  } else if (way < 3 && slot.value->is_string()) {
    std::string text = *slot.value;
    const std::size_t size = text.size();
    text.resize(size + 8);
    text.resize(LLVMFuzzerMutate(text.data(), size, text.size()));
    *slot.value = text;
  } else if (way < 3 && slot.value->is_number()) {
    *slot.value = static_cast<std::int32_t>(random()) >> random() % 32;
  } else {
    *slot.value = TreeJson(*(way == 3 || alike == slots.end() ? slots.back() : *alike).value);
  }
}

}  // namespace
}  // namespace hypersafe::testing

extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t most, unsigned seed) {
  using hypersafe::testing::TreeJson;
  static const char* const kKind = std::getenv("HYPERSAFE_FUZZ");
  std::mt19937 random(seed);
  const bool keeps_json = kKind != nullptr && std::string_view(kKind) == "tree" && random() % 16 != 0;
  TreeJson tree = keeps_json ? TreeJson::parse(bytes, bytes + size, nullptr, false) : TreeJson();
  if (!tree.is_structured()) return LLVMFuzzerMutate(bytes, size, most);
  hypersafe::testing::change_a_value(tree, random);
  const std::string text = tree.dump(-1, ' ', false, TreeJson::error_handler_t::replace);
  std::memcpy(bytes, text.data(), std::min(text.size(), most));
  return std::min(text.size(), most);
}
