#include "report/graph/drawn_monitor.hpp"

#include <fmt/format.h>

#include <deque>

#include "report/graph/neighbourhood.hpp"
#include "spec/normal_form.hpp"

namespace hypersafe::report {
namespace {

using witness::Kleene;
using witness::Tableau;

constexpr std::size_t kLongestLegendEntry = 70;

/// A set of letters as a sum of products. Unknown stands for either value.
std::string condition_of(std::set<DrawnMonitor::Letter> cubes) {
  for (std::size_t atom = 0; atom < cubes.begin()->size(); ++atom) {
    for (DrawnMonitor::Letter cube : std::set(cubes)) {
      DrawnMonitor::Letter twin = cube;
      twin[atom] = Kleene::True;
      if (cube[atom] != Kleene::False || cubes.erase(twin) == 0) continue;
      cubes.erase(cube);
      cube[atom] = Kleene::Unknown;
      cubes.insert(cube);
    }
  }
  std::vector<std::string> products;
  for (const DrawnMonitor::Letter& cube : cubes) {
    std::vector<std::string> factors;
    for (std::size_t atom = 0; atom < cube.size(); ++atom) {
      if (cube[atom] != Kleene::Unknown)
        factors.push_back(fmt::format("{}{:c}", cube[atom] == Kleene::False ? "!" : "", static_cast<char>('a' + atom)));
    }
    products.push_back(factors.empty() ? "any" : fmt::format("{}", fmt::join(factors, " & ")));
  }
  return fmt::format("{}", fmt::join(products, " | "));
}

}  // namespace

DrawnMonitor::DrawnMonitor(Context& context, const Property& property, const Budget& budget)
    : context_(context),
      property_(property),
      tableau_(property.body, budget),
      is_in_premise_(property.body.nodes.size()) {
  spec::NormalForm form(context.exprs, property.body);
  const spec::Goal goal = spec::witness_goal(form, property);
  is_finite_ = goal.is_finite && !goal.is_all_premises() && !goal.has_inner_premises;
  for (const spec::Signed& premise : goal.premise_parts) is_in_premise_[premise.node] = true;
  for (std::size_t id = is_in_premise_.size(); id-- > 0;) {
    for (const std::uint32_t operand : property.body.nodes[id].operands)
      is_in_premise_[operand] = is_in_premise_[id] || is_in_premise_[operand];
  }
}

DrawnMonitor::State DrawnMonitor::initial() const {
  return {{{property_.body.root(), !property_.quantifiers[0].universal}}, {}};
}

std::vector<Tableau::Move> DrawnMonitor::moves(const State& state, const Letter& letter) const {
  if (is_bad(state)) return {};
  const std::set<Tableau::Move> all = tableau_.moves(state, letter);
  const auto includes = [](const auto& larger, const auto& smaller) {
    return std::includes(larger.begin(), larger.end(), smaller.begin(), smaller.end());
  };
  std::vector<Tableau::Move> kept;
  for (const Tableau::Move& move : all) {
    const auto is_premise = [&](const Tableau::Demand& demand) -> bool { return is_in_premise_[demand.first]; };
    if (is_finite_ && std::all_of(move.target.demands.begin(), move.target.demands.end(), is_premise)) return {{}};
    const auto is_easier = [&](const Tableau::Move& other) {
      return &other != &move && other.target.memory == move.target.memory &&
             includes(move.target.demands, other.target.demands) && includes(move.postponed, other.postponed);
    };
    if (std::any_of(all.begin(), all.end(), is_easier)) continue;
    kept.push_back(move);
    if (is_finite_) kept.back().postponed.clear();
  }
  return kept;
}

std::vector<DrawnMonitor::State> DrawnMonitor::run_on(const Witness& witness) const {
  // A loop is followed a few times, so that a run that dies in a later round is not chosen.
  constexpr std::size_t kRounds = 3;
  const std::size_t length = witness.answer_length();
  const std::size_t loop = witness.prefix ? length : witness.loop.value();
  Evaluator evaluator(context_);
  using Layer = std::map<State, std::pair<std::size_t, const State*>>;  // the promises postponed, and the state before
  std::deque<Layer> layers{{{initial(), {0, nullptr}}}};
  for (std::size_t step = 0; step < length + kRounds * (length - loop); ++step) {
    evaluator.look_at(witness.frames(step < length ? step : loop + (step - length) % (length - loop)));
    const Letter letter = tableau_.letter(evaluator);
    const Layer& last = layers.back();
    Layer& next = layers.emplace_back();
    for (const auto& [state, way] : last) {
      for (const Tableau::Move& move : is_bad(state) ? std::vector<Tableau::Move>(1) : moves(state, letter)) {
        const std::pair own{way.first + move.postponed.size(), &state};
        auto& best = next.try_emplace(move.target, own).first->second;
        if (own.first < best.first) best = own;
      }
    }
  }
  const auto cost = [&](const Layer::value_type& entry) { return std::pair(!is_bad(entry.first), entry.second.first); };
  const auto end =
      std::min_element(layers.back().begin(), layers.back().end(), [&](auto& a, auto& b) { return cost(a) < cost(b); });
  if (end == layers.back().end()) return {};
  std::vector<State> run(layers.size(), end->first);
  for (std::size_t step = layers.size() - 1; step > 0; --step) run[step - 1] = *layers[step].at(run[step]).second;
  // The monitor may need several rounds of a loop to come back to a state.
  std::size_t last = length;
  const auto closes = [&](std::size_t step) {
    for (std::size_t earlier = loop + (step - loop) % (length - loop); earlier < step; earlier += length - loop) {
      if (run[earlier] == run[step]) return true;
    }
    return false;
  };
  while (last + 1 < run.size() && !is_bad(run[last]) && !closes(last)) ++last;
  run.resize(last + 1);
  return run;
}

std::string DrawnMonitor::name_of(const State& state) {
  if (is_bad(state)) return property_.quantifiers[0].universal ? "violated" : "found";
  const auto [entry, is_new] = numbers_.try_emplace(state, numbers_.size());
  std::string name = fmt::format("q{}", entry->second);
  if (!is_new) return name;
  const auto quote = [&](const Tableau::Demand& demand) {
    return property_.body.nodes[demand.first].span.summary(kLongestLegendEntry);
  };
  legend_.push_back(name + (state == initial()      ? ": at the start"
                            : state.demands.empty() ? ": nothing more is needed"
                                                    : ": from here on"));
  for (const Tableau::Demand& demand : state == initial() ? std::set<Tableau::Demand>() : state.demands) {
    legend_.push_back(fmt::format("      must {}: {}", demand.second ? "hold" : "fail", quote(demand)));
  }
  for (const Tableau::Demand& fact : state.memory)
    legend_.push_back(fmt::format("      {} a step ago: {}", fact.second ? "held" : "failed", quote(fact)));
  return name;
}

std::optional<Drawing> draw_monitor(Context& context, const Checked& checked, const Budget& budget) {
  constexpr std::size_t kMostAtoms = 8;
  const Property& property = checked.problem->property;
  DrawnMonitor monitor(context, property, budget);
  // Conditions with one text are one atom.
  std::vector<std::string> atoms;
  std::vector<std::size_t> atom_of;
  for (const std::uint32_t node : monitor.tableau().conditions()) {
    const std::string text = property.body.nodes[node].span.summary(SIZE_MAX - 1);
    atom_of.push_back(static_cast<std::size_t>(std::find(atoms.begin(), atoms.end(), text) - atoms.begin()));
    if (atom_of.back() == atoms.size()) atoms.push_back(text);
    if (atoms.size() > kMostAtoms) return {};
  }
  using Graph = Neighbourhood<DrawnMonitor::State>;
  const auto expand = [&](const DrawnMonitor::State& state) {
    std::map<std::pair<DrawnMonitor::State, bool>, std::set<DrawnMonitor::Letter>> letters;
    for (std::size_t bits = 0; bits >> atoms.size() == 0; ++bits) {
      DrawnMonitor::Letter shown;
      DrawnMonitor::Letter letter;
      for (std::size_t atom = 0; atom < atoms.size(); ++atom) shown.push_back(witness::kleene((bits >> atom & 1) != 0));
      for (const std::size_t atom : atom_of) letter.push_back(shown[atom]);
      for (const Tableau::Move& move : monitor.moves(state, letter))
        letters[{move.target, !move.postponed.empty()}].insert(shown);
    }
    std::vector<Graph::Arc> arcs;
    arcs.reserve(letters.size());
    for (const auto& [to, own] : letters) arcs.push_back({to.first, condition_of(own), to.second});
    return std::optional(arcs);
  };
  Graph graph(expand, [&](const DrawnMonitor::State& state) {
    return Drawing::Node{.lines = {monitor.name_of(state)}, .is_bad = monitor.is_bad(state)};
  });
  Graph::Path path;
  if (checked.result.witness) path.states = monitor.run_on(*checked.result.witness);
  for (std::size_t from = 0; from + 1 < path.states.size(); ++from)
    path.steps.push_back({from, path.states[from], path.states[from + 1]});
  if (!path.states.empty()) graph.add_path(path);
  std::optional<Drawing> drawing = graph.draw(std::array{monitor.initial()}, {});
  if (!drawing) return {};
  drawing->legend = monitor.legend();
  drawing->is_example = !checked.refutes();
  for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
    const auto first = static_cast<std::size_t>(std::find(atom_of.begin(), atom_of.end(), atom) - atom_of.begin());
    const Span& span = property.body.nodes[monitor.tableau().conditions()[first]].span;
    drawing->legend.push_back(
        fmt::format("{:c}: {}", static_cast<char>('a' + atom), span.summary(kLongestLegendEntry)));
  }
  return drawing;
}

}  // namespace hypersafe::report
