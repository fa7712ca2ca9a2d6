#include "formats/dot/graph.hpp"

#include <fmt/core.h>
#include <graphviz/cgraph.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <memory>
#include <unordered_map>

#include "formats/dot/dot.hpp"
#include "formats/scanner.hpp"

#undef TRUE
#undef FALSE

namespace hypersafe::automata {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kMostSlowBytes = 4096;

Span span_in(const SourceFile& file, std::size_t begin, std::size_t length) {
  return {&file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(begin + length)};
}

std::size_t wide_blank_length(std::string_view text) {
  for (const std::string_view blank : {"\u00A0", "\u3000", "\uFEFF"}) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

/// Hands the parser a line at a time, so that an error is in the last line that it took.
struct LineFeed {
  std::string_view text;
  /// This line is handed over by single characters, which is slow but pins an error down.
  std::size_t slow_line = kNowhere;
  std::size_t line_begin = 0;
  std::size_t offset = 0;
  bool is_quoted = false;

  bool is_slow() const { return line_begin == slow_line && offset - line_begin < kMostSlowBytes; }

  static int read(void* channel, char* buffer, int size) {
    LineFeed& feed = *static_cast<LineFeed*>(channel);
    int length = 0;
    while (length < size && feed.offset < feed.text.size()) {
      buffer[length++] = feed.take();
      if (buffer[length - 1] == '\n' || feed.is_slow()) break;
    }
    return length;
  }

  /// The parser would take a pasted or Japanese space as part of a name.
  char take() {
    const char last = offset == 0 ? '\n' : text[offset - 1];
    if (last == '\n') {
      line_begin = offset;
      is_quoted = false;
    }
    const std::string_view rest = text.substr(offset);
    if (rest[0] == '"' && last != '\\') is_quoted = !is_quoted;
    const std::size_t blank = is_quoted ? 0 : wide_blank_length(rest);
    offset += std::max<std::size_t>(blank, 1);
    return blank != 0 ? ' ' : rest[0];
  }
};

/// The parser reports through a plain function, so what it says is kept here.
struct Complaint {
  const LineFeed* feed = nullptr;
  LineFeed place;
  std::string text;
};
Complaint complaint;

int note_complaint(char* text) {
  if (complaint.text.empty()) complaint.place = *complaint.feed;
  complaint.text += text;
  return 0;
}

Error syntax_error(const SourceFile& file) {
  const std::string_view text = complaint.text;
  const LineFeed& place = complaint.place;
  const std::string_view line = file.text().substr(place.line_begin, place.offset - place.line_begin);
  const Span line_end = span_in(file, place.line_begin + line.find_last_not_of('\n') + 1, 0);
  if (text.find("scanning a quoted") != kNowhere) return {line_end, "a quoted string is not closed, or is too long"};
  if (text.find("scanning a HTML") != kNowhere) return {line_end, "an HTML string is not closed, or is too long"};
  if (text.find("scanning a /*") != kNowhere) return {line_end, "a comment is not closed"};
  const std::size_t quote = text.find('\'');
  if (quote == kNowhere) return {line_end, "this is not valid DOT: the file ends too early"};
  const std::string_view token = text.substr(quote + 1, text.find('\'', quote + 2) - quote - 1);
  const std::size_t column = line.rfind(token);
  const Span span = column == kNowhere ? line_end : span_in(file, place.line_begin + column, token.size());
  if (text.find("badly delimited") != kNowhere) return {span, "a name that starts with a digit needs quotes"};
  if (text.find("memory exhausted") != kNowhere) return {span, "the nesting is too deep"};
  return {span, fmt::format("this is not valid DOT: '{}' is not expected here", token)};
}

using ParsedGraph = std::unique_ptr<Agraph_t, int (*)(Agraph_t*)>;

ParsedGraph parse_only_graph(const SourceFile& file, std::size_t slow_line = kNowhere) {
  static Agiodisc_t lines{LineFeed::read, AgIoDisc.putstr, AgIoDisc.flush};
  static Agdisc_t discipline{&AgMemDisc, &AgIdDisc, &lines};
  LineFeed feed{file.text(), slow_line};
  complaint = {&feed, {}, ""};
  agseterrf(note_complaint);
  ParsedGraph graph(agread(&feed, &discipline), agclose);
  // The parser keeps what it has not read for its next caller, so it always runs to the end.
  const std::size_t end = feed.line_begin;
  bool has_more = false;
  while (graph && ParsedGraph(agread(&feed, &discipline), agclose)) has_more = true;
  complaint.feed = nullptr;
  if (!complaint.text.empty() && slow_line == kNowhere) return parse_only_graph(file, complaint.place.line_begin);
  if (!complaint.text.empty()) throw syntax_error(file);
  if (!graph) throw Error(span_in(file, 0, 0), "this file holds no graph");
  if (has_more) throw Error(span_in(file, end, 0), "a second graph follows this one; a file holds one automaton");
  return graph;
}

Attributes attributes_of(Agraph_t* graph, int kind, void* object) {
  Attributes attributes;
  for (Agsym_t* key = agnxtattr(graph, kind, nullptr); key != nullptr; key = agnxtattr(graph, kind, key)) {
    char* const value = agxget(object, key);
    if (*value == '\0') continue;
    const bool is_html = aghtmlstr(value) != 0;
    attributes.values[key->name] = is_html ? value : boost::replace_all_copy(std::string(value), "\\\\", "\\");
    if (std::string_view(key->name) == "label") attributes.has_html_label = is_html;
  }
  return attributes;
}

bool is_name_at(std::string_view text, std::size_t at, std::string_view name) {
  const std::size_t end = at + name.size();
  return at <= text.size() && text.substr(at).starts_with(name) && (at == 0 || !is_word_character(text[at - 1])) &&
         (end == text.size() || !is_word_character(text[end]));
}

}  // namespace

DotGraph::DotGraph(const SourceFile& source) : file(source) {
  const ParsedGraph parsed = parse_only_graph(file);
  Agraph_t* const graph = parsed.get();
  if (agisdirected(graph) == 0) throw Error(span(), "an automaton is a 'digraph', and this graph is undirected");
  attributes = attributes_of(graph, AGRAPH, graph);
  std::unordered_map<const Agnode_t*, std::size_t> number_of;
  std::map<std::size_t, Agedge_t*> edges_in_order;
  for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node)) {
    number_of[node] = nodes.size();
    nodes.push_back({agnameof(node), attributes_of(graph, AGNODE, node)});
    for (Agedge_t* edge = agfstout(graph, node); edge != nullptr; edge = agnxtout(graph, edge))
      edges_in_order[std::size_t{AGSEQ(edge)}] = edge;
  }
  for (const auto& [sequence, edge] : edges_in_order)
    edges.push_back({number_of[agtail(edge)], number_of[aghead(edge)], attributes_of(graph, AGEDGE, edge)});
}

Span DotGraph::span() const {
  const std::size_t begin = after_comments(file.text());
  return span_in(file, begin, plain_name_length(file.text().substr(begin)));
}

Span DotGraph::span_of(const Node& node) const {
  const std::string_view text = file.text();
  for (std::size_t at = text.find(node.name, span().end); at != kNowhere; at = text.find(node.name, at + 1)) {
    if (is_name_at(text, at, node.name)) return span_in(file, at, node.name.size());
  }
  return span();
}

Span DotGraph::span_of(const Edge& edge) const {
  const std::string_view text = file.text();
  const std::string& tail = nodes[edge.tail].name;
  const std::string& head = nodes[edge.head].name;
  auto earlier = std::count_if(edges.data(), &edge,
                               [&](const Edge& other) { return other.tail == edge.tail && other.head == edge.head; });
  for (std::size_t arrow = text.find("->", span().end); arrow != kNowhere; arrow = text.find("->", arrow + 1)) {
    const std::size_t begin = text.find_last_not_of(" \t\n\"", arrow - 1) + 1 - tail.size();
    const std::size_t after = text.find_first_not_of(" \t\n\"", arrow + 2);
    if (is_name_at(text, begin, tail) && is_name_at(text, after, head) && earlier-- == 0)
      return span_in(file, begin, after + head.size() - begin);
  }
  return span_of(nodes[edge.tail]);
}

}  // namespace hypersafe::automata
