#include "formats/smv/scope.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"
#include "base/deep_stack.hpp"
#include "source/limits.hpp"

namespace hypersafe::smv {
namespace {

constexpr std::size_t kMostValuesShown = 8;
constexpr std::size_t kMostCallsShown = 4;

class CallCounter {
 public:
  CallCounter(const Tree& tree, std::span<const Function> functions) : tree_(tree) {
    for (const Function& function : functions) entries_[function.name(tree).text].function = &function;
  }

  std::uint64_t count(const Node& use) {
    Entry& entry = entries_.at(use.text);
    if (entry.calls != 0) return entry.calls;
    if (entry.is_open) {
      const auto first = std::find(open_.begin(), open_.end(), use.text);
      throw Error(use.span,
                  fmt::format("'{0}' is recursive: {1} -> {0}", use.text, fmt::join(first, open_.end(), " -> ")))
          .with_note("a call stands for the body of its function; 'forall', 'exists', 'count' and 'sum' repeat things");
    }
    entry.is_open = true;
    open_.push_back(use.text);
    std::uint64_t calls = 1;
    for (std::vector<NodeId> pending{entry.function->body}; !pending.empty();) {
      const Node& node = tree_[pending.back()];
      pending.pop_back();
      append(pending, node.children);
      const Node& callee = node.kind == Kind::Call ? tree_[node.children[0]] : node;
      if (calls_function(node, callee, *entry.function)) calls += with_enough_stack([&] { return count(callee); });
      if (calls > limits::kRoundsAndCalls)
        throw Error(node.span, fmt::format("this expands to more than the limit of {} calls", limits::kRoundsAndCalls));
    }
    open_.pop_back();
    return entry.calls = calls;
  }

 private:
  struct Entry {
    const Function* function = nullptr;
    bool is_open = false;
    std::uint64_t calls = 0;
  };

  bool calls_function(const Node& node, const Node& callee, const Function& caller) const {
    const auto found = callee.kind == Kind::Name ? entries_.find(callee.text) : entries_.end();
    if (found == entries_.end() || tree_[found->second.function->head].kind != node.kind) return false;
    const std::vector<NodeId>& head = tree_[caller.head].children;
    return node.kind == Kind::Call ||
           std::none_of(head.begin(), head.end(), [&](NodeId id) { return tree_[id].text == node.text; });
  }

  const Tree& tree_;
  std::unordered_map<std::string_view, Entry> entries_;
  std::vector<std::string_view> open_;
};

}  // namespace

Scope Scope::with(std::string_view name, Term value) const {
  Local local{.name = name, .outer = locals, .value = std::move(value), .depth = locals != nullptr ? locals->depth : 0};
  return {instance, trace, std::make_shared<const Local>(std::move(local)), is_in_function};
}

const Local* Scope::find(std::string_view name) const {
  const Local* local = locals.get();
  while (local != nullptr && !local->name.empty() && local->name != name) local = local->outer.get();
  return local != nullptr && !local->name.empty() ? local : nullptr;
}

std::string where_of(const Locals& locals, const Context& context) {
  std::vector<std::string> values;
  std::size_t seen = 0;
  for (const Local* local = locals.get(); local != nullptr && seen++ < 4 * kMostValuesShown;
       local = local->outer.get()) {
    if (!local->value || local->value->is_set() || values.size() == kMostValuesShown) continue;
    const Expr value = context.exprs[local->value->value];
    if (value.op != Op::Constant) continue;
    std::string text = fmt::format("{} = {}", local->name, local->value->type.format(value.range.low, context));
    if (!contains(values, text)) values.push_back(std::move(text));
  }
  return values.empty() ? "" : fmt::format(", where {}", fmt::join(values.rbegin(), values.rend(), ", "));
}

Error located_in(Error error, const Locals& locals, const Context& context) {
  if (const std::string where = where_of(locals, context); !where.empty())
    error = std::move(error).with_note("this is" + where.substr(1));
  std::size_t calls = 0;
  for (const Local* local = locals.get(); local != nullptr && calls < kMostCallsShown; local = local->outer.get()) {
    if (!local->name.empty()) continue;
    error = std::move(error).with_note(local->call, "it is reached through this call");
    ++calls;
  }
  return error;
}

void check_functions(const Tree& tree, std::span<const Function> functions) {
  CallCounter counter(tree, functions);
  for (const Function& function : functions) {
    const std::vector<NodeId>& head = tree[function.head].children;
    std::set<std::string_view> parameters;
    for (const NodeId id : std::span(head).subspan(head.empty() ? 0 : 1)) {
      if (tree[id].kind != Kind::Name) throw Error(tree[id].span, "a parameter is a name");
      if (!parameters.insert(tree[id].text).second)
        throw Error(tree[id].span, fmt::format("two parameters are named '{}'", tree[id].text));
    }
    counter.count(function.name(tree));
  }
}

}  // namespace hypersafe::smv
