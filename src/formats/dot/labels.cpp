#include "formats/dot/labels.hpp"

#include <boost/algorithm/string.hpp>

namespace hypersafe::automata {
namespace {

std::string trimmed(std::string_view text) {
  return boost::trim_copy_if(std::string(text), boost::is_any_of(" \t\r\n"));
}

std::string html_text(std::string_view html) {
  std::string text;
  bool is_in_tag = false;
  for (const char letter : html) {
    if (letter == '<' || letter == '>') {
      is_in_tag = letter == '<';
    } else if (!is_in_tag) {
      text += letter;
    }
  }
  constexpr std::array<std::pair<const char*, const char*>, 7> kEntities{{{"&lt;", "<"},
                                                                          {"&gt;", ">"},
                                                                          {"&quot;", "\""},
                                                                          {"&apos;", "'"},
                                                                          {"&#39;", "'"},
                                                                          {"&#124;", "|"},
                                                                          {"&amp;", "&"}}};
  for (const auto& [entity, letter] : kEntities) boost::replace_all(text, entity, letter);
  return trimmed(text);
}

std::string label_text(const Attributes& attributes) {
  return attributes.has_html_label ? html_text(attributes["label"]) : trimmed(attributes["label"]);
}

}  // namespace

EdgeLabel edge_label(const Attributes& edge) {
  if (edge.has("input")) {
    // An empty attribute is the same as none, so only the slash tells of an empty output.
    const bool has_output = edge.has("output") || edge["label"].ends_with(" / ");
    return {{edge["input"]}, has_output ? std::optional(edge["output"]) : std::nullopt, edge["input"]};
  }
  EdgeLabel label{{}, {}, label_text(edge)};
  const std::string raw = edge["label"];
  // An input such as `GET /login` has slashes of its own.
  const std::size_t spaced = (label.whole + ' ').find(" / ");
  if (const auto line_break = boost::ifind_first(raw, "<br"); edge.has_html_label && line_break) {
    boost::split(label.inputs, std::string(raw.begin(), line_break.begin()), boost::is_any_of("|"));
    for (std::string& input : label.inputs) input = html_text(input);
    label.output = html_text(std::string(line_break.begin(), raw.end()));
  } else if (const std::size_t slash = spaced != std::string::npos ? spaced + 1 : label.whole.find('/', 1);
             slash != std::string::npos) {
    label.inputs = {trimmed(label.whole.substr(0, slash))};
    label.output = trimmed(label.whole.substr(slash + 1));
  } else {
    label.inputs = {label.whole};
  }
  std::erase(label.inputs, "");
  return label;
}

std::optional<std::string> state_output(const Attributes& node) {
  if (node.has("output")) return node["output"];
  std::string label = label_text(node);
  if (label.starts_with('{') && label.ends_with('}')) label = label.substr(1, label.size() - 2);
  const std::size_t bar = label.find('|');
  if (bar == std::string::npos) return {};
  std::string output = trimmed(label.substr(bar + 1));
  for (const std::string special : {"|", "{", "}", "<", ">"}) boost::replace_all(output, '\\' + special, special);
  return output;
}

}  // namespace hypersafe::automata
