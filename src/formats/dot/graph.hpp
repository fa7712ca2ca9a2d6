#pragma once

#include <map>
#include <optional>
#include <vector>

#include "source/source.hpp"

namespace hypersafe::automata {

/// Those that are not empty. A doubled backslash is read as one.
struct Attributes {
  std::map<std::string, std::string, std::less<>> values;
  bool has_html_label = false;

  bool has(std::string_view name) const { return values.contains(name); }
  std::string operator[](std::string_view name) const { return has(name) ? values.find(name)->second : ""; }
};

/// A directed graph as Graphviz parses it, with its nodes and edges in the order of the file.
struct DotGraph {
  struct Node {
    std::string name;
    Attributes attributes;
  };
  struct Edge {
    std::size_t tail = 0;
    std::size_t head = 0;
    Attributes attributes;
  };

  /// Throws Error.
  explicit DotGraph(const SourceFile& source);

  // The parser keeps no positions, so these search the text. They are meant for messages.
  Span span() const;
  Span span_of(const Node& node) const;
  Span span_of(const Edge& edge) const;

  const SourceFile& file;
  Attributes attributes;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

}  // namespace hypersafe::automata
