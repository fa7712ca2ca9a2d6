#include "witness/power_up.hpp"

#include <map>

#include "base/collections.hpp"
#include "model/freedom.hpp"
#include "witness/cause.hpp"

namespace hypersafe::witness {
namespace {

constexpr std::size_t kMostNamedRegisters = 4;

/// An implication fails where its conclusion does.
ExprId atom_at(const Formula& body, std::uint32_t node) {
  while (body.nodes[node].connective == Connective::Implies) node = body.nodes[node].operands.back();
  return body.nodes[node].atom;
}

class PowerUpSearch {
 public:
  PowerUpSearch(const Context& context, const Problem& problem, const Witness& witness, const Blame& blame,
                const Budget& budget)
      : exprs_(context.exprs),
        model_(*problem.models[0]),
        atom_(atom_at(problem.property.body, blame.node)),
        witness_(witness),
        blame_(blame),
        budget_(budget),
        evaluator_(context) {}

  std::vector<std::string> find(std::size_t reset_steps) {
    if (atom_ == kNoExpr || reset_steps > blame_.position) return {};
    std::vector<Register> registers = public_registers();
    const Valuation after_reset = changed_run(0, registers, false, reset_steps).back();
    std::erase_if(registers, [&](const Register& own) {
      const auto is_reset = [&](VarId id) { return after_reset[id] == witness_.traces[0][reset_steps][id]; };
      return std::all_of(own.second.begin(), own.second.end(), is_reset);
    });
    for (const bool to_zero : {true, false}) bisect(registers, to_zero);
    return std::move(needed_);
  }

 private:
  using Register = std::pair<std::string, std::vector<VarId>>;

  std::vector<Register> public_registers() const {
    std::vector<bool> is_candidate = model_.cone_of_influence(exprs_, {atom_});
    for (const Secret& secret : model_.secrets) {
      for (const VarId id : secret.variables) is_candidate[id] = false;
    }
    const Freedom freedom(exprs_, model_);
    std::map<std::string, std::vector<VarId>> by_name;
    for (VarId id = 0; id < is_candidate.size(); ++id) {
      if (is_candidate[id] && freedom.has_open_start[id] && !model_.variables[id].name.starts_with('$'))
        by_name[model_.signal_of(id)].push_back(id);
    }
    return {by_name.begin(), by_name.end()};
  }

  /// The registers start at 0, or else with their bits inverted.
  Trace changed_run(std::size_t trace, std::span<const Register> registers, bool to_zero, std::size_t last) {
    budget_.check();
    Trace run = to_vector(std::span(witness_.traces[trace]).first(last + 1));
    for (const auto& [name, variables] : registers) {
      for (const VarId id : variables) run[0][id] = to_zero ? 0 : run[0][id] ^ model_.variables[id].domain.range().high;
    }
    recompute(evaluator_, model_, run);
    return run;
  }

  bool still_leaks(std::span<const Register> registers, bool to_zero) {
    std::vector<Trace> runs;
    std::vector<Frame> frames;
    runs.reserve(witness_.traces.size());
    for (std::size_t trace = 0; trace < witness_.traces.size(); ++trace) {
      const Trace& run = runs.emplace_back(changed_run(trace, registers, to_zero, blame_.position + 1));
      frames.push_back({&run[blame_.position], &run.back()});
    }
    evaluator_.look_at(frames);
    return evaluator_(atom_).is(blame_.truth);
  }

  void bisect(std::span<const Register> registers, bool to_zero) {
    if (registers.empty() || needed_.size() == kMostNamedRegisters || still_leaks(registers, to_zero)) return;
    if (registers.size() > 1) {
      bisect(registers.first(registers.size() / 2), to_zero);
      bisect(registers.subspan(registers.size() / 2), to_zero);
    } else if (!contains(needed_, registers[0].first)) {
      needed_.push_back(registers[0].first);
    }
  }

  const Exprs& exprs_;
  const Model& model_;
  ExprId atom_;
  const Witness& witness_;
  const Blame& blame_;
  const Budget& budget_;
  Evaluator evaluator_;
  std::vector<std::string> needed_;
};

}  // namespace

std::vector<std::string> needed_power_up_values(const Context& context, const Problem& problem, const Witness& witness,
                                                const Blame& blame, std::size_t reset_steps, const Budget& budget) {
  return PowerUpSearch(context, problem, witness, blame, budget).find(reset_steps);
}

}  // namespace hypersafe::witness
