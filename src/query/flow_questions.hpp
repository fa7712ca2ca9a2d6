#pragma once

#include "query/query.hpp"

namespace hypersafe::query {

/// The leak questions behind the cells of a table of flows that have one secret, and behind any group of those.
class FlowQuestions {
 public:
  struct Output {
    /// As `--observe` takes it.
    std::string text;
    /// Outputs of one group are asked about together. They are observed under the same condition, and a wire leads from
    /// the secret to all of them or to none.
    std::size_t group = 0;
    /// It is true where the traces 0 and 1 agree on the output.
    ExprId agreement = kTrue;
  };
  /// A value of the expression that the table is split by.
  struct Case {
    std::string label;
    /// As `--assume` takes it. The one case of a table that is not split has none.
    std::string assumption;
    Value value = 0;
    /// If the expression reads only a few inputs, these values of them give it the case's value.
    std::vector<std::pair<VarId, Value>> inputs;
  };

  /// The request for the query that such questions need. `split` is empty, `EXPR` or `EXPR in SET`.
  static Request request_for(const LeakQuestion& question, const std::string& split, ElaborationCache& cache);
  /// The query must outlive this object. Throws Error.
  FlowQuestions(Context& context, Query& query, LeakQuestion question, const std::string& split);

  const std::string& secret() const { return question_.secrets[0]; }
  const std::vector<Output>& outputs() const { return outputs_; }
  const std::vector<Case>& cases() const { return cases_; }
  const std::string& split_text() const { return split_text_; }
  ExprId split_value() const { return split_value_; }

  /// Asks about all these outputs, on runs in which each step is of one of these cases. Throws Error or Stopped.
  const Obligations& pose(std::span<const std::size_t> cases, std::span<const std::size_t> outputs);

 private:
  void list_outputs();
  void list_cases(const std::string& split);
  void find_inputs_of_cases();

  Context& context_;
  Query& query_;
  const Model& model_;
  LeakQuestion question_;
  std::vector<Output> outputs_;
  std::vector<Case> cases_;
  std::string split_text_;
  ExprId split_value_ = kFalse;
};

}  // namespace hypersafe::query
