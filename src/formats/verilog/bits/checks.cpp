#include "formats/verilog/bits/checks.hpp"

#include <fmt/format.h>

#include "base/collections.hpp"

namespace hypersafe::verilog {
namespace {

constexpr std::size_t kMostMentions = 12;

class CheckLowering {
 public:
  CheckLowering(const Netlist& netlist, Nets& nets, Context& context, Model& model)
      : netlist_(netlist), nets_(nets), exprs_(context.exprs), model_(model) {}

  void add_assumption(const Check& check) {
    model_.next.constraints.push_back(exprs_.negate(bit(check.fails)));
    if (check.settling) model_.fairness.push_back({kTrue, settles(*check.settling)});
  }

  /// A label in a loop names all rounds of its claim, so one property has several checks.
  Property property_of(std::span<const Check* const> rounds) {
    const Check& first = *rounds[0];
    const auto assertion = std::make_shared<Assertion>(Assertion{first.claim->role == Claim::Role::Cover});
    Property property{.name = first.name(),
                      .kind = Property::Kind::Other,
                      .quantifiers = {{!assertion->is_cover, "A"}},
                      .span = first.place.span(),
                      .instance = first.path.substr(0, first.path.size() - (first.path.empty() ? 0 : 1)),
                      .assertion = assertion};
    for (const Check* check : rounds) {
      if (!check->obstacle) continue;
      const Location place = Location::of(check->obstacle->place.span());
      property.notes.push_back(
          fmt::format("At {}:{}:{}, {}.", place.file, place.line, place.column, check->obstacle->message));
      return property;
    }
    for (const Check* check : rounds) {
      if (!check->find_attempt) continue;
      assertion->monitors.push_back({{}, check->find_attempt});
      for (const Node truth : check->truths) assertion->monitors.back().truths.push_back(bit(truth));
    }
    add_body(property, rounds);
    return property;
  }

 private:
  ExprId bit(Node node) { return nets_.gates().bit(node, 0); }

  ExprId settles(const Settling& settling) {
    const ExprId at_tick = bit(settling.at_tick);
    const ExprId owes_nothing = bit(settling.owes_nothing);
    return exprs_.both(bit(settling.counts), exprs_.either(at_tick, owes_nothing));
  }

  /// Whether the node of any round holds, in a step that the assumptions allow.
  ExprId in_any(std::span<const Check* const> rounds, Node Check::*node) {
    ExprId any = kFalse;
    for (const Check* check : rounds) any = exprs_.either(any, check->*node != kNoNode ? bit(check->*node) : kFalse);
    for (const ExprId constraint : model_.next.constraints) any = exprs_.both(any, constraint);
    return any;
  }

  /// Nothing unless the model has all bits of this register behind `$past`, and one number holds them.
  std::optional<Mention> past_value(SignalId id) const {
    const Signal& signal = netlist_.signals[id];
    if (signal.past_text.empty() || signal.width > 64) return {};
    std::vector<ExprId> bits;
    for (Width index = 0; index < signal.width; ++index) {
      const std::optional<VarId> variable = nets_.variable_of(id, index);
      if (!variable) return {};
      bits.push_back(model_.variables[*variable].now);
    }
    if (bits.size() == 1) return Mention{signal.past_text, 0, {Type::Boolean}, bits[0]};
    return Mention{signal.past_text, 0, {Type::Unsigned, static_cast<unsigned>(bits.size())}, exprs_.number_of(bits)};
  }

  /// What the checks read. The design's own signals get their values once the model has its names.
  std::vector<Mention> mentions_in(std::span<const Check* const> rounds) const {
    std::vector<Mention> mentions;
    std::vector<Node> pending;
    for (const Check* check : rounds) append(pending, check->truths.empty() ? check->nodes() : check->truths);
    std::unordered_set<Node> seen;
    for (std::size_t i = 0; i < pending.size() && mentions.size() < kMostMentions; ++i) {
      if (!seen.insert(pending[i]).second) continue;
      const Operation& own = netlist_.graph[pending[i]];
      append(pending, own.operands);
      if (own.op != WordOp::Read) continue;
      const Signal& signal = netlist_.signals[own.number];
      if (signal.symbol != nullptr) mentions.push_back({signal.name});
      if (const std::optional<Mention> past = past_value(own.number)) mentions.push_back(*past);
      if (signal.name == "$sampled" || signal.name == kPastStem || signal.only_catches_pulses)
        pending.push_back(signal.drivers[0].next != kNoNode ? signal.drivers[0].next : signal.drivers[0].value);
    }
    return mentions;
  }

  /// An assertion is `G !fails`, with a `G F` for each monitor that must settle. A cover is its negation.
  void add_body(Property& property, std::span<const Check* const> rounds) {
    Formula& body = property.body;
    const auto add = [&](Connective connective, std::vector<std::uint32_t> operands) {
      return body.add({connective, std::move(operands), kNoExpr, {}, property.span});
    };
    const auto atom = [&](ExprId truth) {
      return body.add({Connective::Atom, {}, truth, mentions_in(rounds), property.span});
    };
    const bool is_cover = property.assertion->is_cover;
    const Connective always = is_cover ? Connective::Eventually : Connective::Always;
    const Connective eventually = is_cover ? Connective::Always : Connective::Eventually;
    const ExprId fails = in_any(rounds, &Check::fails);
    std::uint32_t each_step = atom(is_cover ? fails : exprs_.negate(fails));
    if (rounds[0]->is_triggered != kNoNode) {
      // With a failure in it, this premise changes nothing, and is still never true exactly if the antecedent is not.
      const ExprId premise = exprs_.either(in_any(rounds, &Check::is_triggered), fails);
      each_step = add(Connective::Implies,
                      {body.add({Connective::Atom, {}, premise, {}, rounds[0]->antecedent.span()}), each_step});
    }
    std::vector<std::uint32_t> parts{add(always, {each_step})};
    for (const Check* check : rounds) {
      if (!check->settling) continue;
      const ExprId is_settled = settles(*check->settling);
      const std::uint32_t helps = atom(is_cover == check->follows_failure ? is_settled : exprs_.negate(is_settled));
      parts.push_back(check->follows_failure ? add(eventually, {add(always, {helps})})
                                             : add(always, {add(eventually, {helps})}));
    }
    property.kind = parts.size() == 1 && !is_cover ? Property::Kind::Invariant : Property::Kind::Ltl;
    if (parts.size() > 1) add(is_cover ? Connective::Or : Connective::And, std::move(parts));
  }

  const Netlist& netlist_;
  Nets& nets_;
  Exprs& exprs_;
  Model& model_;
};

}  // namespace

void add_checks(const Netlist& netlist, Nets& nets, Context& context, Model& model) {
  std::vector<const Check*> checks;
  checks.reserve(netlist.checks.size());
  for (const Check& check : netlist.checks) checks.push_back(&check);
  const auto position = [](const Check* check) {
    return std::tuple(check->place.file != nullptr ? check->place.file->name() : "", check->place.line,
                      check->place.column);
  };
  std::stable_sort(checks.begin(), checks.end(),
                   [&](const Check* a, const Check* b) { return position(a) < position(b); });

  CheckLowering lowering(netlist, nets, context, model);
  std::vector<std::string> assumed_at;
  std::vector<std::vector<const Check*>> claims;
  std::map<std::pair<std::string, Claim::Role>, std::size_t> labelled;
  for (const Check* check : checks) {
    if (check->claim->is_assumption()) {
      lowering.add_assumption(*check);
      const std::string place = fmt::format("{}:{}", std::get<0>(position(check)), check->place.line);
      if (check->place.file != nullptr && !contains(assumed_at, place)) assumed_at.push_back(place);
      continue;
    }
    const std::size_t place =
        check->name().empty() ? claims.size()
                              : labelled.try_emplace({check->name(), check->claim->role}, claims.size()).first->second;
    claims.resize(std::max(claims.size(), place + 1));
    claims[place].push_back(check);
  }
  model.has_assumptions = !model.next.constraints.empty();
  if (!assumed_at.empty())
    model.notes.push_back(fmt::format("This rests on the design's assumptions at {}.", fmt::join(assumed_at, ", ")));
  // The covers come last, so that the assertions have the same numbers whether or not covers are checked.
  std::stable_partition(claims.begin(), claims.end(),
                        [](const auto& rounds) { return rounds[0]->claim->role != Claim::Role::Cover; });
  for (const std::vector<const Check*>& rounds : claims) model.properties.push_back(lowering.property_of(rounds));
}

void resolve_mentions(Model& model) {
  for (Property& property : model.properties) {
    for (Formula::Node& node : property.body.nodes) {
      for (Mention& mention : std::exchange(node.mentions, {})) {
        if (mention.expr != kNoExpr) {
          node.mentions.push_back(std::move(mention));
          continue;
        }
        const auto named = model.names.find(mention.name);
        if (named != model.names.end() && named->second.kind == Named::Kind::Term && !named->second.term.is_set())
          node.mentions.push_back({std::move(mention.name), 0, named->second.term.type, named->second.term.value});
      }
    }
  }
}

}  // namespace hypersafe::verilog
