#include "formats/verilog/declarations.hpp"

#include <boost/regex.hpp>
#include <nlohmann/json.hpp>

#include "base/deep_stack.hpp"
#include "source/error.hpp"

namespace hypersafe::verilog {
namespace {

using Node = nlohmann::ordered_json;

/// The tree has neither the indices of generate loops nor the names that unnamed blocks get.
std::string without_generated_parts(const std::string& path) {
  static const boost::regex kGenerated(R"((?<![^.])genblk\d+(?:\[-?\d+\])?\.|\[-?\d+\])");
  return boost::regex_replace(path, kGenerated, "");
}

/// A reference is an address, a blank and a name.
std::string address_in(const std::string& reference) { return reference.substr(0, reference.find(' ')); }

std::vector<Declarations::Range> ranges_in(const std::string& text) {
  static const boost::regex kRange(R"(\[(-?\d+):(-?\d+)\])");
  std::vector<Declarations::Range> ranges;
  for (boost::sregex_iterator match(text.begin(), text.end(), kRange); match != boost::sregex_iterator(); ++match)
    ranges.push_back({std::stol((*match)[1]), std::stol((*match)[2])});
  return ranges;
}

}  // namespace

class TreeWalker {
 public:
  explicit TreeWalker(Declarations& declarations) : declarations_(declarations) {}

  void read(const Node& root) {
    for (const Node& member : root.at("members")) {
      const bool is_top = member.at("kind") == "Instance";
      read_scope(is_top ? member.at("body") : member, "");
      for (const Node& own : is_top ? member["body"].value("members", Node::array()) : Node::array()) {
        if (own.at("kind") == "Parameter" && !own.value("isLocal", false))
          declarations_.top_parameters.insert(own.at("name"));
      }
    }
    for (const auto& [path, node] : variables_) add(path, *node);
  }

 private:
  void read_scope(const Node& scope, const std::string& path) {
    if (!scope.is_object() || !scope.contains("members") || scope.value("isUninstantiated", false)) return;
    for (const Node& member : scope["members"]) {
      const std::string kind = member.at("kind");
      const std::string name = member.value("name", "");
      if (kind == "Variable" || kind == "Net") {
        variables_.emplace_back(path + name, &member);
        assigned_.clear();
        read_code(member, "");
      } else if (kind == "TypeAlias") {
        aliases_[member.at("addr").dump()] = member.at("target").is_string() ? member["target"] : "";
      } else if (kind == "ProceduralBlock" || kind == "ContinuousAssign" || kind == "Subroutine") {
        assigned_.clear();
        has_several_edges_ = member.value(Node::json_pointer("/body/timing/events/0/edge"), "None") != "None";
        read_code(member, "");
        if (kind == "ContinuousAssign") driven_.insert(assigned_.begin(), assigned_.end());
      } else {
        assigned_.clear();
        if (member.contains("connections")) read_code(member["connections"], "");
        driven_.insert(assigned_.begin(), assigned_.end());
        const bool is_instance = kind == "Instance" && member.contains("body");
        read_scope(is_instance ? member["body"] : member, name.empty() ? path : path + name + '.');
      }
    }
  }

  void note_index(const Node& selection) {
    static const boost::regex kSigned(R"(\w+ signed(?:\[(\d+):(\d+)\])?|byte|shortint)");
    const Node& index = selection.at("selector");
    const std::string type = resolved(index.at("type"));
    boost::smatch parts;
    if (index.contains("constant") || !boost::regex_match(type, parts, kSigned)) return;
    const std::size_t width = parts[1].matched ? Declarations::Range{std::stol(parts[1]), std::stol(parts[2])}.size()
                              : type == "byte" ? 8
                              : type == "shortint" ? 16
                                                   : 1;
    const auto [known, is_new] =
        signed_index_bits_.try_emplace(address_in(selection.at("value").value("symbol", "")), width);
    known->second = std::min(known->second, width);
  }

  std::string resolved(const Node& type) const {
    const std::string text = type.is_string() ? type : "";
    const auto alias = aliases_.find(address_in(text));
    return alias == aliases_.end() || text.ends_with(']') ? text : resolved(alias->second);
  }

  /// What the assignment to `target` reads of it only computes it anew.
  bool read_code(const Node& node, const std::string& target) {
    const std::string kind = node.is_object() && node.contains("kind") && node["kind"].is_string() ? node["kind"] : "";
    if (kind == "ElementSelect") note_index(node);
    if (kind == "NamedValue") {
      const std::string address = address_in(node.at("symbol"));
      if (address != target && assigned_.contains(address)) read_after_assignment_.insert(address);
    } else if (kind == "Assignment") {
      const Node* base = &node.at("left");
      while (base->contains("value") && (*base)["value"].is_object()) base = &(*base)["value"];
      const std::string address = address_in(base->value("symbol", ""));
      const bool is_blocking = !node.value("isNonBlocking", false);
      read_code(node.at("right"), is_blocking ? address : "");
      read_code(node["left"], address);
      if (!is_blocking && has_several_edges_) in_reset_block_.insert(address);
      if (!is_blocking) return true;
      assigned_.insert(address);
      for (const Node& part : base->value("operands", Node::array()))
        assigned_.insert(address_in(part.value("symbol", "")));
    } else if (node.is_structured()) {
      for (const Node& child : node) with_enough_stack([&] { return read_code(child, target); });
    }
    return true;
  }

  /// A type reads as `logic[3:0]$[0:1]`, where the element's type may refer to an alias.
  void add(const std::string& path, const Node& node) {
    Declarations::Variable variable{.is_read_after_assignment =
                                        read_after_assignment_.contains(node.at("addr").dump())};
    variable.is_procedural = node.at("kind") == "Variable" && !driven_.contains(node.at("addr").dump());
    variable.has_reset_block = in_reset_block_.contains(node.at("addr").dump());
    std::string type = node.at("type").is_string() ? node["type"] : "";
    for (;;) {
      if (const std::size_t mark = type.rfind("$[");
          mark != std::string::npos && type.find('}', mark) == std::string::npos) {
        for (const Declarations::Range& range : ranges_in(type.substr(mark))) variable.dimensions.push_back(range);
        type.resize(mark);
      }
      const auto alias = aliases_.find(address_in(type));
      if (alias == aliases_.end() || type.ends_with(']')) break;
      type = alias->second;
    }
    if (const std::vector<Declarations::Range> packed = ranges_in(type); packed.size() == 1) variable.bits = packed[0];
    Declarations::Variable& known = declarations_.variables_.try_emplace(path, variable).first->second;
    known.has_reset_block &= variable.has_reset_block;
    if (const auto index = signed_index_bits_.find(node["addr"].dump()); index != signed_index_bits_.end())
      known.signed_index_bits = std::min(known.signed_index_bits, index->second);
    known.is_ambiguous |= known.dimensions != variable.dimensions;
    known.is_read_after_assignment |= variable.is_read_after_assignment;
  }

  Declarations& declarations_;
  std::vector<std::pair<std::string, const Node*>> variables_;
  std::map<std::string, std::string> aliases_;
  std::map<std::string, std::size_t> signed_index_bits_;
  bool has_several_edges_ = false;
  std::set<std::string> in_reset_block_;
  std::set<std::string> assigned_;
  std::set<std::string> driven_;
  std::set<std::string> read_after_assignment_;
};

Declarations::Declarations(const std::string& syntax_tree) {
  try {
    TreeWalker(*this).read(Node::parse(syntax_tree));
  } catch (const Node::exception&) {
    throw Error(
        "the syntax tree that Yosys wrote is not in the form that hypersafe knows; try another version of Yosys");
  }
}

const Declarations::Variable* Declarations::find(const std::string& wire) const {
  if (variables_.empty()) return nullptr;
  const auto found = variables_.find(without_generated_parts(wire));
  return found == variables_.end() ? nullptr : &found->second;
}

}  // namespace hypersafe::verilog
