#include "query/leak/option_texts.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "base/collections.hpp"
#include "base/patterns.hpp"
#include "formats/scanner.hpp"
#include "query/leak/secret_parts.hpp"

namespace hypersafe::query {
namespace {

/// Whether the spec language reads the word as a name, and not as an operator or a constant.
bool is_read_as_name(const std::string& word) {
  try {
    const SourceFile probe("", word);
    const auto [tree, root] = smv::parse_expression(probe);
    return tree[root].kind == smv::Kind::Name;
  } catch (const Error&) {
    return false;
  }
}

/// Splits `key[7:4]` into the name and the slice. The slice is empty if there is none.
std::pair<std::string, std::string> split_slice(const std::string& item) {
  const std::size_t open = item.rfind('[');
  const bool has_slice = open != std::string::npos && open != 0 && item.find(':', open) != std::string::npos &&
                         item.ends_with(']') && item.find_first_not_of("0123456789-: ", open + 1) == item.size() - 1;
  if (!has_slice) return {item, ""};
  return {boost::trim_copy(item.substr(0, open)), item.substr(open)};
}

/// The place of the word `if` that starts a condition, or the end of the text.
std::size_t start_of_condition(const std::string& text) {
  const auto is_blank = [&](std::size_t at) { return std::isspace(static_cast<unsigned char>(text[at])) != 0; };
  for (std::size_t at = text.find("if", 1); at != std::string::npos; at = text.find("if", at + 1)) {
    if (is_blank(at - 1) && (is_blank(at + 2) || text[at + 2] == '(' || text[at + 2] == '!')) return at;
  }
  return text.size();
}

/// `a*b` is a product if both factors are names or numbers.
bool is_meant_as_pattern(const Model& model, const std::string& name) {
  const auto is_of_name = [](char c) {
    return is_word_character(c) || std::string_view("*.[]").find(c) != std::string::npos;
  };
  if (!is_pattern(name) || !std::all_of(name.begin(), name.end(), is_of_name)) return false;
  std::vector<std::string> factors;
  boost::split(factors, name, boost::is_any_of("*"));
  return !std::all_of(factors.begin(), factors.end(), [&](const std::string& factor) {
    return model.names.contains(factor) ||
           (!factor.empty() && std::isdigit(static_cast<unsigned char>(factor[0])) != 0);
  });
}

}  // namespace

ItemList::ItemList(const char* option, const std::string& text) : items(1) {
  const std::size_t end = start_of_condition(text);
  if (end != text.size()) condition = boost::trim_copy(text.substr(end + 2));
  int depth = 0;
  for (const char c : text.substr(0, end)) {
    depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
    c == ',' && depth == 0 ? items.push_back("") : items.back().push_back(c);
  }
  for (std::string& item : items) boost::trim(item);
  std::erase(items, "");
  if (items.empty()) throw Error(fmt::format("{} needs a name", option));
}

std::vector<ResetInput> resets_in(const std::string& text, std::size_t cycles) {
  if (cycles < 1 || cycles > kMostResetCycles)
    throw Error(fmt::format("a reset takes from 1 to {} cycles", kMostResetCycles));
  if (text.empty()) return {};
  const ItemList list("--reset", text);
  if (list.condition) throw Error("--reset takes no condition");
  std::vector<ResetInput> resets;
  resets.reserve(list.items.size());
  for (const std::string& item : list.items)
    resets.push_back({boost::trim_copy(item.substr(item[0] == '!' ? 1 : 0)), item[0] != '!'});
  return resets;
}

std::string protected_name(const std::string& name) {
  const bool is_quoted = name.size() > 2 && name.starts_with('"') && name.find_first_of("\"\n", 1) == name.size() - 1;
  const bool is_plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos &&
                        name.find_first_of("0123456789_") != 0;
  if (is_quoted || (is_plain && is_read_as_name(name))) return name;
  if (name.find_first_of("\"\n\r") != std::string::npos)
    throw Error(fmt::format("a spec cannot name '{}', which holds a quote or a line end", name));
  return '"' + name + '"';
}

std::string protected_signal(const std::string& item) {
  const auto [name, slice] = split_slice(item);
  return protected_name(name) + slice;
}

std::vector<std::string> values_named(const Exprs& exprs, const Model& model, const std::string& item) {
  const auto [pattern, slice] = split_slice(item);
  if (!is_meant_as_pattern(model, pattern)) return {item};
  std::vector<std::string> names = names_matching(exprs, model, pattern);
  std::erase_if(names, [&](const std::string& name) {
    return !model.names.contains(name) || model.names.at(name).kind == Named::Kind::Module;
  });
  if (names.empty()) throw Error(fmt::format("no signal of {} fits '{}'", model.name, pattern));
  for (std::string& name : names) name += slice;
  return names;
}

std::string text_in_spec(const Model& model, const std::string& value) {
  const std::string name = split_slice(value).first;
  return model.names.contains(name) || model.names.contains('"' + name + '"') ? protected_signal(value) : value;
}

std::vector<ItemList> observed_lists(const Exprs& exprs, const Model& model, const LeakQuestion& question) {
  std::vector<ItemList> lists;
  for (const std::string& text : question.observed) {
    ItemList& list = lists.emplace_back("--observe", text);
    for (const std::string& item : std::exchange(list.items, {})) append(list.items, values_named(exprs, model, item));
  }
  if (!lists.empty()) return lists;
  if (model.outputs.empty())
    throw Error(fmt::format("{} has no outputs, so --observe must say what an attacker sees", model.name));
  lists.emplace_back().items = model.outputs;
  return lists;
}

// The quotes tell a star that stands for a whole name from a product.
std::string names_read_by(const LeakQuestion& question) {
  std::string text = question.reset;
  for (const std::vector<std::string>* texts :
       {&question.secrets, &question.observed, &question.assumptions, &question.declassified, &question.assumed_same})
    text += fmt::format(" \"{}\"", fmt::join(*texts, "\" \""));
  return text;
}

}  // namespace hypersafe::query
