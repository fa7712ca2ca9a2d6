#pragma once

#include <map>
#include <memory>

#include "problem/slice.hpp"
#include "spec/read.hpp"

namespace hypersafe {

/// What is known of a model without a search.
struct ModelFacts {
  ModelFacts(Exprs& exprs, const Model& model);

  TotalModel total;
  /// Every state has a step, or a fault, under every input.
  bool is_total = true;
  /// Every state has a step, or a fault, under some input.
  bool is_live = true;
  /// Every state allows the same inputs.
  bool constrains_only_inputs = true;
  /// It is gates, latches and memories, and leaves nothing open but its inputs and its start.
  bool is_circuit = false;
};

/// Works out the facts of each model once. The models must outlive it.
class FactCache {
 public:
  std::shared_ptr<const ModelFacts> of(Exprs& exprs, const Model& model);

 private:
  std::map<const Model*, std::shared_ptr<const ModelFacts>> known_;
};

/// How many values a search must try to list one copy's initial states or the steps of one state.
struct Width {
  double bits = 0;
  const Model* model = nullptr;
};

/// What is known of a problem without a search. It does not change, so threads may share it.
class Facts {
 public:
  Facts(Exprs& exprs, const Problem& problem, FactCache& cache);
  Facts(Exprs& exprs, const Problem& problem);
  /// Those of the models alone.
  Facts(Exprs& exprs, std::span<const Model* const> models);

  const ModelFacts& of(const Model& model) const { return *models_.at(&model); }
  const TotalModel& total(const Model& model) const { return of(model).total; }

  /// Those of the widest copy. Only bits that can influence the formula count, and a few bits count as none.
  Width step;
  Width start;
  /// So many bits of that start belong to small unknown constants that the first step does not read.
  double late_bits = 0;
  /// It is a leak question, and no secret can influence its formula.
  bool are_secrets_out_of_reach = false;

 private:
  void derive(Exprs& exprs, const Problem& problem, FactCache& cache);

  std::map<const Model*, std::shared_ptr<const ModelFacts>> models_;
};

/// False if no atom can fault, whatever the values of its variables.
bool spec_may_fault(Exprs& exprs, const Formula& formula);

}  // namespace hypersafe
