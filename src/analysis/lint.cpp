#include "analysis/lint.hpp"

#include <fmt/format.h>

#include <map>

#include "analysis/answers.hpp"
#include "analysis/hazards.hpp"
#include "analysis/readers.hpp"
#include "base/collections.hpp"
#include "spec/normal_form.hpp"

namespace hypersafe::analysis {
namespace {

using Kind = LintFinding::Kind;

constexpr ShortSearch::Effort kLintEffort{2e8, 3};
constexpr std::size_t kLongestQuote = 60;
constexpr std::size_t kMostExampleValues = 4;

/// The same for a piece of a module in all its instances. An outer piece comes before those inside it.
using Spot = std::tuple<std::string_view, std::uint32_t, std::int64_t>;

Spot spot_of(const Span& span) {
  return {span.file == nullptr ? std::string_view() : span.file->name(), span.begin, -std::int64_t{span.end}};
}

bool is_inside(const Span& inner, const Span& outer) {
  return inner.file == outer.file && outer.begin <= inner.begin && inner.end <= outer.end;
}

/// `G !p` says that p is never true, so that is no surprise.
bool forbids(const Formula& formula, ExprId condition) {
  const Formula::Node& root = formula.nodes[formula.root()];
  if (root.connective != Connective::Always) return false;
  const Formula::Node& negation = formula.nodes[root.operands[0]];
  return negation.connective == Connective::Not && formula.nodes[negation.operands[0]].atom == condition;
}

class Linter {
 public:
  Linter(Context& context, const Model& model, std::span<const Problem> problems, const Budget& budget)
      : context_(context),
        exprs_(context.exprs),
        model_(model),
        problems_(problems),
        budget_(budget),
        faults_(exprs_),
        inferred_(infer_values(exprs_, model, budget)),
        readers_(exprs_, model, problems) {}

  Lint run() {
    ask_everything();
    const TotalModel total(exprs_, model_);
    const Answers answers(context_, total, inferred_, questions_, kLintEffort, budget_);
    report_faults(answers);
    if (inferred_.has_states && !answers.has_no_initial_state()) {
      report_dead_text(answers);
    } else if (!answers.first_fault() && !model_.variables.empty()) {
      findings_.push_back({Kind::NoInitialState, true, model_.variables[0].span, "the model has no initial state"});
    }
    report_variables(answers);
    std::stable_sort(findings_.begin(), findings_.end(),
                     [](const LintFinding& a, const LintFinding& b) { return spot_of(a.span) < spot_of(b.span); });
    fold_repeats(findings_);
    return {profile_of(context_, model_, inferred_, budget_), std::move(findings_)};
  }

 private:
  /// An arm or a comparison, which is dead if no instance meets it.
  struct Piece {
    Span span;
    std::vector<std::size_t> questions;
  };

  std::size_t ask(Probe probe, Granted granted = Granted::Everything) {
    questions_.push_back({probe, granted});
    return questions_.size() - 1;
  }

  void ask_about(std::map<Spot, Piece>& pieces, const Span& span, CaseArm::Place place, ExprId condition,
                 Granted granted) {
    Piece& piece = pieces[spot_of(span)];
    piece.span = span;
    piece.questions.push_back(ask(Probe::in(place, condition, exprs_, faults_), granted));
  }

  bool reads_one_trace(ExprId id) const {
    const std::vector<ExprId> leaves = exprs_.leaves({&id, 1});
    return std::all_of(leaves.begin(), leaves.end(),
                       [&](ExprId leaf) { return exprs_[leaf].trace() == exprs_[leaves[0]].trace(); });
  }

  /// What specs and unused DEFINEs evaluate. In a literal of the normal form, a guard still shields what follows it.
  std::vector<ExprId> observed() {
    std::vector<ExprId> all;
    for (const Problem& problem : problems_) {
      if (problem.property.kind == Property::Kind::Other) continue;
      spec::NormalForm form(exprs_, problem.property.body);
      for (const spec::NnfId id : form.below({form.of(problem.property.body.root(), true)})) {
        const ExprId literal = form[id].literal;
        if (literal != kNoExpr && exprs_[literal].may_fault() && reads_one_trace(literal))
          all.push_back(exprs_.on_trace(literal, 0));
      }
    }
    for (const Outline::Definition& definition : model_.outline.definitions) {
      if (definition.is_parameter || readers_.is_read(definition.name)) continue;
      const Named& named = model_.names.at(definition.name);
      if (named.kind == Named::Kind::Term && !named.term.is_set()) all.push_back(named.term.value);
    }
    return all;
  }

  void ask_everything() {
    // Invariant: question i is that of hazard i.
    hazards_ = hazards_of(context_, model_, observed(), faults_);
    for (const Hazard& hazard : hazards_) ask(hazard.probe);
    for (const CaseArm& arm : model_.arms)
      ask_about(arms_, arm.span, arm.place, arm.taken, readers_.granted_to(arm.place, arm.owner));
    for (const Comparison& test : model_.outline.comparisons) {
      ask_about(comparisons_, test.span, test.place, test.holds, readers_.granted_to(test.place, test.owner));
    }
    for (const Problem& problem : problems_) {
      for (const Comparison& test : problem.property.body.comparisons) {
        const Granted granted = forbids(problem.property.body, test.holds) ? Granted::Types
                                : reads_one_trace(test.holds)              ? Granted::Everything
                                                                           : Granted::State;
        ask_about(spec_comparisons_, test.span, test.place,
                  granted == Granted::Everything ? exprs_.on_trace(test.holds, 0) : test.holds, granted);
      }
    }
    for (VarId id = 0; id < model_.variables.size(); ++id) {
      const Variable& variable = model_.variables[id];
      if (variable.kind != Variable::Kind::State || !inferred_.initial[id].is_point()) continue;
      const ExprId first = exprs_.constant(inferred_.initial[id].hull().low);
      if (variable.domain.last_code() != 0 || variable.is_inferred) {
        changes_[id] = ask({Probe::When::State, exprs_.negate(exprs_.equal(variable.now, first))});
      }
    }
  }

  LintFinding confirmed(const Hazard& hazard, ShortSearch::Hit hit) const {
    LintFinding finding{Kind::Fault, true, hazard.span, hazard.message + hazard.where, hit.path};
    const Valuation& now = hit.path[hit.path.size() - std::min<std::size_t>(2, hit.path.size())];
    if (hit.faults) {
      witness::fault_at_end(context_, model_, hit.path);
    } else {
      witness::replay_path(context_, model_, hit.path);
    }
    if ((hazard.stops_the_model && !hit.faults) || !probes_met(context_, {&hazard.probe, 1}, hit.path)[0]) {
      throw std::logic_error("a fault fails its replay");
    }
    Evaluator evaluator(context_);
    evaluator.look_at(now, hit.path.back());
    if (hazard.assignment != nullptr) {
      if (const std::optional<Value> value = offer_of(*hazard.assignment, model_, evaluator).outside) {
        finding.message += ": it is " + model_.variables[hazard.assignment->target].type.format(*value, context_);
      }
    }
    if (hit.faults || (hit.path.size() > 1 && evaluator(hazard.probe.condition).is(true))) finding.path->pop_back();
    return finding;
  }

  std::string values_in(const Example& example, std::span<const ExprId> leaves) const {
    std::vector<std::string> values;
    for (const ExprId leaf : leaves) {
      const VarId id = exprs_[leaf].variable();
      const Variable& variable = model_.variables[id];
      const bool is_next = exprs_[leaf].op == Op::Next;
      values.push_back(fmt::format("{} = {}", is_next ? "next(" + variable.name + ")" : variable.name,
                                   variable.type.format((is_next ? example.next : example.now)[id], context_)));
    }
    return values.empty() || values.size() > kMostExampleValues ? "" : fmt::format(" if {}", fmt::join(values, ", "));
  }

  std::optional<LintFinding> finding_of(const Answers& answers, std::size_t index) const {
    const Hazard& hazard = hazards_[index];
    if (std::optional<ShortSearch::Hit> hit = answers.hit(index)) return confirmed(hazard, std::move(*hit));
    const Example example = find_example(context_, model_, hazard.probe.condition);
    if (example.status == Example::Status::None) return {};
    if (!answers.is_never_met(index))
      return LintFinding{Kind::Fault, false, hazard.span, hazard.message + hazard.where};
    const std::vector<ExprId> leaves = exprs_.leaves({&hazard.probe.condition, 1});
    const auto is_inferred = [&](ExprId leaf) { return model_.variables[exprs_[leaf].variable()].is_inferred; };
    // NuSMV reads such a model only as `expand` writes it, which has no faults.
    const bool is_extended = model_.exports != nullptr || !model_.actions.empty() || !hazard.where.empty();
    if (example.status != Example::Status::Found || !hazard.stops_the_model || is_extended ||
        std::any_of(leaves.begin(), leaves.end(), is_inferred))
      return {};
    return LintFinding{Kind::UnreachableFault, true, hazard.span,
                       fmt::format("{}{}; that is unreachable, but NuSMV rejects the model for it", hazard.message,
                                   values_in(example, leaves))};
  }

  void report_faults(const Answers& answers) {
    const auto weight = [](const LintFinding& finding) {
      return finding.kind != Kind::Fault ? 0 : finding.is_certain ? 2 : 1;
    };
    std::map<std::pair<Spot, std::string_view>, LintFinding> worst;
    for (std::size_t i = 0; i < hazards_.size(); ++i) {
      budget_.check();
      const std::pair key{spot_of(hazards_[i].span),
                          hazards_[i].assignment != nullptr ? std::string_view() : hazards_[i].message};
      const auto known = worst.find(key);
      if (known != worst.end() && known->second.path) continue;
      std::optional<LintFinding> finding = finding_of(answers, i);
      if (finding && (known == worst.end() || weight(*finding) > weight(known->second)))
        worst[key] = std::move(*finding);
    }
    for (auto& [key, finding] : worst) findings_.push_back(std::move(finding));
  }

  static std::vector<Span> dead_ones(const std::map<Spot, Piece>& pieces, const Answers& answers) {
    const auto is_never_met = [&](std::size_t question) { return answers.is_never_met(question); };
    std::vector<Span> dead;
    for (const auto& [spot, piece] : pieces) {
      const bool is_nested = !dead.empty() && is_inside(piece.span, dead.back());
      if (!is_nested && std::all_of(piece.questions.begin(), piece.questions.end(), is_never_met))
        dead.push_back(piece.span);
    }
    return dead;
  }

  void report_dead_text(const Answers& answers) {
    const auto never_true = [](const Span& span) {
      return fmt::format("'{}' can never be true", span.summary(kLongestQuote));
    };
    const std::vector<Span> comparisons = dead_ones(comparisons_, answers);
    auto comparison = comparisons.begin();
    const auto report_comparisons_before = [&](std::uint32_t place) {
      for (; comparison != comparisons.end() && comparison->begin < place; ++comparison) {
        findings_.push_back({Kind::NeverTrue, true, *comparison, never_true(*comparison)});
      }
    };
    for (const Span& arm : dead_ones(arms_, answers)) {
      report_comparisons_before(arm.begin);
      const auto first_inside = comparison;
      while (comparison != comparisons.end() && is_inside(*comparison, arm)) ++comparison;
      findings_.push_back(
          {Kind::DeadArm, true, arm,
           "dead arm: it is never taken" + (comparison == first_inside ? "" : ", and " + never_true(*first_inside))});
    }
    report_comparisons_before(UINT32_MAX);
    for (const Span& span : dead_ones(spec_comparisons_, answers)) {
      findings_.push_back({Kind::NeverTrue, true, span, never_true(span) + ", which may make the property vacuous"});
    }
  }

  /// A declaration is reported if something is true of all that it declares: each element, in each instance.
  void report_variables(const Answers& answers) {
    std::map<Spot, std::vector<VarId>> declarations;
    for (VarId id = 0; id < model_.variables.size(); ++id) {
      if (model_.variables[id].span.file != nullptr) declarations[spot_of(model_.variables[id].span)].push_back(id);
    }
    for (const auto& [spot, ids] : declarations) {
      const Variable& first = model_.variables[ids[0]];
      const std::string name = ids.size() == 1 ? first.name : std::string(first.span.text());
      const auto is_constant = [&](VarId id) { return changes_.contains(id) && answers.is_never_met(changes_.at(id)); };
      if (std::all_of(ids.begin(), ids.end(), is_constant)) {
        const std::string value = first.type.format(inferred_.initial[ids[0]].hull().low, context_);
        findings_.push_back({Kind::Constant, true, first.span,
                             fmt::format("'{}' is constant: it {}", name,
                                         ids.size() == 1 ? "is always " + value : "keeps its initial values")});
      }
      if (std::none_of(ids.begin(), ids.end(), [&](VarId id) { return readers_.is_read(model_.variables[id].name); })) {
        findings_.push_back(
            {Kind::Unread, true, first.span, fmt::format("'{}' is unread: nothing else depends on it", name)});
      }
      const auto unbounded =
          std::find_if(ids.begin(), ids.end(), [&](VarId id) { return model_.variables[id].is_unbounded(); });
      if (unbounded != ids.end())
        findings_.push_back({Kind::Unbounded, false, first.span, no_bound_message(model_.variables[*unbounded])});
    }
  }

  Context& context_;
  Exprs& exprs_;
  const Model& model_;
  std::span<const Problem> problems_;
  const Budget& budget_;
  FaultAnalysis faults_;
  InferredValues inferred_;
  Readers readers_;
  std::vector<Question> questions_;
  std::vector<Hazard> hazards_;
  std::map<Spot, Piece> arms_;
  std::map<Spot, Piece> comparisons_;
  std::map<Spot, Piece> spec_comparisons_;
  std::map<VarId, std::size_t> changes_;
  std::vector<LintFinding> findings_;
};

}  // namespace

Lint lint(Context& context, const Model& model, std::span<const Problem> problems, const Budget& budget) {
  return Linter(context, model, problems, budget).run();
}

}  // namespace hypersafe::analysis
