#include "engines/abc/engine.hpp"

#include <fmt/core.h>

#include "engines/abc/abc.hpp"
#include "engines/reachability.hpp"
#include "symbolic/translation_check.hpp"

namespace hypersafe::engines {
namespace {

class AbcSolver final : public ReachabilitySolver {
 public:
  explicit AbcSolver(const Workspace& workspace) : context_(workspace.context), budget_(workspace.budget) {}

  bool is_complete() const override { return true; }

  Outcome solve(const Reachability& question) override {
    symbolic::Netlist netlist(context_.exprs);
    const symbolic::ModelCircuit circuit(netlist, question.model, question.target);
    const symbolic::Aig gates = netlist.to_aig(circuit.bad(), circuit.constraints());
    symbolic::check_translation(context_, circuit, gates, budget_);
    const AbcAnswer answer = ask(Abc(gates.to_aiger(false), gates.inputs, budget_), question);
    switch (answer.kind) {
      case AbcAnswer::Kind::Unreachable: return Proved{};
      case AbcAnswer::Kind::Reachable:
        return Found{Witness{.traces = {circuit.run_of(context_, answer.input_bits, answer.positions)}}};
      case AbcAnswer::Kind::Failed: return GaveUp{Reason::Failed, answer.failure};
      default:
        if (answer.positions >= question.depth) return CheckedUpTo{question.depth};
        return GaveUp{Reason::Failed, "ABC stopped before it had an answer."};
    }
  }

 private:
  static AbcAnswer ask(const Abc& abc, const Reachability& question) {
    const auto noted = [&](AbcAnswer answer) {
      const bool has_run = answer.kind == AbcAnswer::Kind::Reachable;
      if (question.on_checked && (has_run || answer.kind == AbcAnswer::Kind::Undecided))
        question.on_checked(std::min(has_run ? answer.positions - 1 : answer.positions, question.depth));
      return answer;
    };
    if (question.depth != kAnyDepth) return noted(abc.search(question.depth));
    // Bounded checking finds shallow runs far sooner than a search for a proof does.
    if (AbcAnswer shallow = noted(abc.search_briefly()); shallow.kind != AbcAnswer::Kind::Undecided) return shallow;
    AbcAnswer answer = abc.prove();
    if (answer.kind != AbcAnswer::Kind::Reachable) return answer;
    AbcAnswer shortest = noted(abc.search(answer.positions));
    if (shortest.kind == AbcAnswer::Kind::Unreachable) return {.failure = "ABC contradicted itself."};
    return shortest;
  }

  Context& context_;
  const Budget& budget_;
};

class AbcEngine final : public Engine {
 public:
  std::string name() const override { return "abc"; }

  Fit fit(const Task& task, const Facts& /*facts*/) const override {
    if (task.alternates()) return {Fit::None, kOnlyExplicitAlternates};
    static const bool kIsInstalled = find_abc().has_value();
    if (!kIsInstalled) return {Fit::None, "ABC could decide this; install the package berkeley-abc."};
    return {Fit::Fair};
  }

  Evidence run(const Task& task, const Facts& facts, Workspace& workspace) const override {
    workspace.method = "ABC on the composed circuit";
    AbcSolver solver(workspace);
    try {
      return {answer_by_reachability(task, facts, workspace, solver)};
    } catch (const Error& error) {
      return {GaveUp{Reason::Failed, fmt::format("ABC could not be asked: {}.", error.what())}};
    }
  }
};

}  // namespace

const Engine& abc_engine() {
  static const AbcEngine kEngine;
  return kEngine;
}

}  // namespace hypersafe::engines
