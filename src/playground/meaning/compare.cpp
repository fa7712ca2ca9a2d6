#include <deque>
#include <set>

#include "base/collections.hpp"
#include "check/checker.hpp"
#include "playground/meaning/instances.hpp"
#include "playground/meaning/run_sets.hpp"
#include "playground/request.hpp"
#include "report/exports.hpp"
#include "witness/lassos.hpp"

namespace hypersafe::playground {
namespace {

/// The work grows with the number of runs to this power.
constexpr std::size_t kMostQuantifiers = 4;
/// So many random sets come before the exact searches, and so many more if those are not complete.
constexpr std::size_t kFirstSets = 300;
constexpr std::size_t kFurtherSets = 2000;

/// It has the names that the formulas read, and allows every sequence of their values.
Model unconstrained(Exprs& exprs, const Model& model, std::initializer_list<const Property*> properties) {
  std::set<std::string> names;
  for (const Property* property : properties) {
    std::vector<Mention> mentions;
    for (const Formula::Node& node : property->body.nodes) append(mentions, node.mentions);
    for (const Quantifier& own : property->quantifiers)
      append(mentions, own.at ? own.at->mentions : std::vector<Mention>());
    for (const Mention& mention : mentions) names.insert(mention.name);
  }
  Model free{.name = model.name, .symbols = model.symbols};
  for (const Variable& variable : model.variables) {
    if (names.erase(variable.name) != 0)
      free.declare(exprs, {variable.name, Variable::Kind::State, variable.type, variable.domain});
  }
  for (const std::string& name : names) {
    const Term& term = model.names.at(name).term;
    free.declare(exprs, {name, Variable::Kind::State, term.type, Domain(exprs[term.value].range)});
  }
  return free;
}

class MeaningComparison {
 public:
  MeaningComparison(Context& context, const Problem& answer, const Problem& solution, const Budget& budget)
      : context_(context), answer_(answer), solution_(solution), checker_(context, {.shortens = false}, budget) {}

  Json run() {
    const bool is_exact = are_read_alike(answer_.property, solution_.property);
    try_random_sets(kFirstSets);
    bool is_proved =
        is_exact && is_open() && has_same_prefix() && !search(difference_of_bodies(context_.exprs, answer_, solution_));
    if (is_exact && !is_proved) {
      const bool implies = try_separation(answer_, solution_);
      is_proved = try_separation(solution_, answer_) && implies;
    }
    if (!is_proved) try_random_sets(kFurtherSets);
    if (difference_) return description_of(*difference_);
    return {{"relation", is_undecided_ ? "undecided" : is_proved ? "equivalent" : "alike"}};
  }

 private:
  bool is_open() const { return !difference_ && !is_undecided_; }

  bool has_same_prefix() const {
    const std::vector<Quantifier>& own = answer_.property.quantifiers;
    const std::vector<Quantifier>& other = solution_.property.quantifiers;
    return std::equal(own.begin(), own.end(), other.begin(), other.end(),
                      [](const Quantifier& a, const Quantifier& b) { return a.universal == b.universal; });
  }

  bool tells_apart(const RunSet& runs) {
    const std::optional<bool> truth = holds_on(context_, answer_, runs);
    is_undecided_ |= !truth;
    return truth && truth != holds_on(context_, solution_, runs);
  }

  void try_random_sets(std::size_t count) {
    while (is_open() && count-- > 0) {
      if (RunSet runs = random_runs(*answer_.models[0], random_); tells_apart(runs)) difference_ = std::move(runs);
    }
  }

  std::optional<RunSet> search(Problem problem) {
    const Decision result = checker_.check(problems_.emplace_back(std::move(problem)));
    is_undecided_ |= result.verdict == Verdict::Unknown;
    return result.verdict == Verdict::Holds ? std::optional(runs_of(result.witness.value())) : std::nullopt;
  }

  /// True if it has shown that `holding` implies `failing`.
  bool try_separation(const Problem& holding, const Problem& failing) {
    if (!is_open()) return false;
    Separation separation = separation_of(context_.exprs, holding, failing);
    difference_ = search(std::move(separation.problem));
    if (difference_ && !tells_apart(*difference_)) throw std::logic_error("a difference in meaning fails its replay");
    return !difference_ && separation.is_complete;
  }

  Json description_of(const RunSet& found) {
    const Model& model = *answer_.models[0];
    const RunSet runs = simplified(found, model, [&](const RunSet& other) { return tells_apart(other); });
    std::vector<const Lasso*> all;
    for (const Lasso& run : runs) all.push_back(&run);
    Witness lassos = side_by_side(all);
    witness::tighten(lassos);
    return {{"relation", holds_on(context_, answer_, runs) == true ? "allowsMore" : "allowsLess"},
            {"runs", runs.size()},
            {"report", to_html(context_, model, lassos)}};
  }

  Context& context_;
  const Problem& answer_;
  const Problem& solution_;
  /// The checker files what it learns under the address of a problem.
  std::deque<Problem> problems_;
  Checker checker_;
  /// The seed is fixed, so an answer always gets the same judgement.
  std::mt19937 random_{1};
  std::optional<RunSet> difference_;
  bool is_undecided_ = false;
};

}  // namespace

Json compare(Request& request) {
  const query::Query& query = request.query.value();
  const Model& given = *query.models()[0];
  const Problem& written = query.properties().at(0).usual.problem;
  if (query.properties().size() > 1 || !given.secrets.empty() || !written.own_models.empty() ||
      written.property.trajectories() != 0 || written.models.size() > kMostQuantifiers)
    return {{"relation", "unsupported"}};
  const auto read_on = [&](const Model& model, const char* file) {
    return read_spec(request.context, query::source_of(file_of(request.json[file])), std::array{&model}).at(0);
  };
  const Problem wanted = read_on(given, "solution");
  const Model free = unconstrained(request.context.exprs, given, {&written.property, &wanted.property});
  const Problem answer = read_on(free, "spec");
  const Problem solution = read_on(free, "solution");
  try {
    return MeaningComparison(request.context, answer, solution, request.budget).run();
  } catch (const ReachableFault&) {
    return {{"relation", "undecided"}};
  }
}

}  // namespace hypersafe::playground
