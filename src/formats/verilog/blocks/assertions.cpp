// The part of Interpreter that notes assertions, assumptions and covers.
#include <fmt/core.h>

#include "formats/verilog/blocks/interpreter.hpp"
#include "formats/verilog/monitors/attempts.hpp"
#include "formats/verilog/monitors/monitor.hpp"
#include "formats/verilog/monitors/translation.hpp"
#include "source/limits.hpp"

namespace hypersafe::verilog {
namespace {

/// The first thing that cannot be read in the expressions themselves, without the signals behind them.
std::optional<Origin> obstacle_in(const Graph& graph, std::vector<Node> pending) {
  for (std::unordered_set<Node> seen; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    if (!seen.insert(node).second) continue;
    if (graph[node].op == WordOp::Unsupported) return graph.origin(node);
    append(pending, graph[node].operands);
  }
  return {};
}

/// The nodes from the property down to what stands inside its clocks and `disable iff`.
std::vector<const Temporal*> layers_of(const Temporal& property) {
  std::vector<const Temporal*> layers{&property};
  while (layers.back()->kind == Temporal::Kind::Clocked || layers.back()->kind == Temporal::Kind::Disable)
    layers.push_back(layers.back()->operands[0]);
  return layers;
}

/// An automaton that guesses cannot show that an attempt fails. So this monitor guesses the attempt that does, and
/// follows the negated property.
void follow_failure(Check& check, MonitorBuilder& builder, Graph& graph, Translation& translation, Terms::Id property,
                    Node starts) {
  const Terms::Id failure = translation.terms.negate(property);
  starts = graph.both(starts, builder.guess());
  const auto [fails, is_done, settling] =
      builder.add(Automaton::of(translation.terms, failure), translation.conditions, starts);
  const Node has_started = builder.has_held(starts);
  const Node is_sound = graph.invert(builder.has_held(fails));
  check.fails =
      graph.both(graph.both(graph.either(has_started, starts), is_done), graph.both(is_sound, graph.invert(fails)));
  if (!translation.terms[failure].has_weak_loop) return;
  check.follows_failure = true;
  check.settling = settling.value_or(Settling{graph.truth(false), graph.truth(true)});
  check.settling->counts = graph.both(has_started, is_sound);
}

}  // namespace

void Interpreter::check(const Statement& statement) {
  const Claim& claim = statement.claim.value();
  const std::size_t first_register = pasts.size();
  // The actions of an immediate check are ordinary branches.
  const Node passes =
      claim.property == nullptr
          ? truth_of(*statement.expression)
          : graph_.unsupported(1, {statement.place, "hypersafe cannot read an action of a property that assigns"});
  if (claim.is_assumption() || surroundings_.reads_assertions) {
    Check own{&claim, frames_.back().instance->path, statement.place};
    const bool is_initial = process_ != nullptr && process_->kind == Process::Kind::Initial;
    const Node counts = claim.is_assumption() ? graph_.truth(true) : graph_.invert(netlist_.is_resetting);
    if (claim.property != nullptr) {
      add_monitors(own, counts);
    } else {
      own.fails = graph_.both(is_initial ? graph_.both(path_, netlist_.first_step()) : graph_.both(path_, counts),
                              claim.role == Claim::Role::Cover ? passes : graph_.invert(passes));
    }
    std::vector<Node> read = own.nodes();
    for (const auto& [id, update] : std::span(pasts).subspan(first_register)) read.push_back(update.data);
    if (!own.obstacle && !claim.is_assumption()) own.obstacle = obstacle_in(graph_, std::move(read));
    if (own.obstacle && claim.is_assumption()) throw Error(own.obstacle->place.span(), own.obstacle->message);
    if (own.obstacle) own = {.claim = &claim, .path = own.path, .place = own.place, .obstacle = own.obstacle};
    if (own.obstacle && claim.property != nullptr) pasts.resize(first_register);
    checks.push_back(std::move(own));
  }
  branch(
      passes, [&] { run(*statement.parts[0]); }, [&] { run(*statement.parts[1]); });
}

std::pair<Edges, Node> Interpreter::clock_of(const Temporal& property, const Place& place) {
  std::set<std::pair<Edges, Node>> clocks;
  bool needs_outer_clock = false;
  for (std::vector<std::pair<const Temporal*, bool>> pending{{&property, false}}; !pending.empty();) {
    const auto [own, has_clock] = pending.back();
    pending.pop_back();
    const bool is_clock = own->kind == Temporal::Kind::Clocked;
    if (is_clock) clocks.insert(edges_of(own->clock, place));
    needs_outer_clock |= !has_clock && !is_clock && own->kind != Temporal::Kind::Disable;
    for (const Temporal* operand : own->operands) pending.emplace_back(operand, has_clock || is_clock);
  }
  const std::pair outer =
      !edges_.empty() ? std::pair(edges_, graph_.truth(true)) : edges_of(process_->default_clock, place);
  if (clocks.empty() || (needs_outer_clock && !outer.first.empty())) clocks.insert(outer);
  if (clocks.size() > 1) throw Origin{place, "hypersafe cannot read a property with several clocks"};
  return *clocks.begin();
}

Node Interpreter::condition_of(const Temporal& own) {
  if (own.labels.empty()) return truth_of(*own.condition);
  // All that a `case` compares has the width of the widest, and a sign only if each has one.
  const Node subject = evaluate(*own.condition);
  Node any = graph_.truth(false);
  for (const Expression* label : own.labels) {
    const Width width = std::max(graph_.width(subject), label->type->width);
    const bool is_signed = own.condition->type->is_signed && label->type->is_signed;
    any = graph_.either(any, matches(graph_.resize(subject, width, is_signed),
                                     graph_.resize(evaluate(*label), width, is_signed), Statement::Wildcards::None));
  }
  return any;
}

void Interpreter::add_monitors(Check& check, Node counts) {
  // A property reads each signal as it was before the block, and in later steps, of which the way here says nothing.
  std::unordered_map<Node, bool> facts = std::exchange(facts_, {});
  const Edges outer_edges = edges_;
  std::map<SignalId, Written> assigned = std::exchange(written_, {});
  for (const auto& [id, own] : assigned) {
    if (netlist_.signals[id].is_loop_counter) written_[id] = own;
  }
  try {
    if (process_ == nullptr) throw Origin{check.place, "hypersafe cannot read a property here"};
    std::tie(edges_, property_ticks_) = clock_of(*check.claim->property, check.place);
    // A block's own edges may include its resets, which the caller sorts out.
    if (edges_ != outer_edges) check.edges = edges_;
    MonitorBuilder builder(netlist_, pasts, edges_, property_ticks_, check.place);
    const bool is_cover = check.claim->role == Claim::Role::Cover;
    std::map<const Temporal*, Node> conditions{{nullptr, graph_.truth(false)}};
    Translation translation(
        [&](const Temporal* own) {
          if (const auto known = conditions.find(own); known != conditions.end()) return known->second;
          const bool is_asynchronous = own->kind >= Temporal::Kind::Disable && !own->is_synchronous;
          return conditions[own] = is_asynchronous ? builder.has_pulsed(condition_of(*own)) : condition_of(*own);
        },
        is_cover);

    std::vector<const Temporal*> layers = layers_of(*check.claim->property);
    const auto disables = [](const Temporal* own) { return own->kind == Temporal::Kind::Disable; };
    const Temporal by_default{Temporal::Kind::Disable, check.place, {layers[0]}, process_->default_disabled};
    if (by_default.condition != nullptr && std::none_of(layers.begin(), layers.end(), disables))
      layers.insert(layers.begin(), &by_default);
    Terms::Id property = translation.property(*layers[0]);
    if (is_cover) property = translation.terms.negate(property);
    Node starts = graph_.both(path_, counts);
    if (process_->kind == Process::Kind::Initial) starts = graph_.both(starts, graph_.invert(builder.has_held(counts)));

    if (const Temporal& core = *layers.back();
        check.claim->role == Claim::Role::Assert && core.kind == Temporal::Kind::Implication) {
      Terms::Id never = translation.never_matches(*core.operands[0]);
      if (const auto disable = std::find_if(layers.begin(), layers.end(), disables); disable != layers.end())
        never = translation.terms.abort(Terms::Kind::Accept, translation.test_of(*disable), never);
      check.is_triggered =
          builder.add_for_failures(Automaton::of(translation.terms, never), translation.conditions, starts).fails;
      check.antecedent = core.operands[0]->place;
    }
    const Automaton automaton = Automaton::of(translation.terms, property);
    if (automaton.has_guesses && !check.claim->is_assumption()) {
      follow_failure(check, builder, graph_, translation, property, starts);
    } else {
      const MonitorBuilder::Monitor monitor = check.claim->is_assumption()
                                                  ? builder.add(automaton, translation.conditions, starts)
                                                  : builder.add_for_failures(automaton, translation.conditions, starts);
      check.fails = monitor.fails;
      check.settling = monitor.settling;
    }
    if (!check.claim->is_assumption()) {
      check.truths = {property_ticks_, starts};
      append(check.truths, translation.conditions);
      check.find_attempt = AttemptFinder(std::move(translation.terms), property, translation.parts);
    }
  } catch (const Origin& obstacle) {
    check.obstacle = obstacle;
  } catch (const TooManyStates&) {
    check.obstacle = {check.place,
                      fmt::format("this property needs more than the limit of {} states", limits::kStatesOfAssertion)};
  }
  written_ = std::move(assigned);
  facts_ = std::move(facts);
  edges_ = outer_edges;
  property_ticks_ = kNoNode;
}

Node Interpreter::has_triggered(const Expression& expression) {
  if (process_ == nullptr) return unsupported(expression, "'triggered' here");
  const auto outer = std::pair(edges_, property_ticks_);
  Node has_matched = kNoNode;
  try {
    std::tie(edges_, property_ticks_) = clock_of(*expression.sequence, expression.place);
    if (outer.second == kNoNode || edges_ != outer.first)
      throw Origin{expression.place, "hypersafe reads 'triggered' only in a property with the sequence's clock"};
    Translation translation([&](const Temporal* own) { return condition_of(*own); }, false);
    const Automaton automaton = Automaton::of(translation.terms, translation.never_matches(*expression.sequence));
    has_matched = MonitorBuilder(netlist_, pasts, edges_, property_ticks_, expression.place)
                      .add(automaton, translation.conditions, graph_.truth(true))
                      .fails;
  } catch (const Origin& obstacle) {
    has_matched = graph_.unsupported(1, obstacle);
  }
  std::tie(edges_, property_ticks_) = outer;
  return has_matched;
}

void Interpreter::hand_over_checks() {
  append(netlist_.checks, std::exchange(checks, {}));
  for (auto& [id, update] : std::exchange(pasts, {})) netlist_.signals[id].updates.push_back(std::move(update));
}

}  // namespace hypersafe::verilog
