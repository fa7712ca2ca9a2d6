#pragma once

#include "analysis/abstract_answers.hpp"
#include "analysis/short_search.hpp"

namespace hypersafe::analysis {

/// Answers many questions about a model: by its inferred values first, and what they leave open by a short search.
class Answers {
 public:
  Answers(Context& context, const TotalModel& total, const InferredValues& inferred,
          std::span<const Question> questions, ShortSearch::Effort effort, const Budget& budget);

  bool is_never_met(std::size_t question) const;
  std::optional<ShortSearch::Hit> hit(std::size_t question) const;
  /// The questions that have a hit, those that the search met last first.
  std::vector<std::size_t> met_latest_first() const;
  std::optional<ShortSearch::Hit> first_fault() const { return search_->first_fault(); }
  std::size_t positions_covered() const { return search_->positions_covered(); }
  std::optional<StopCause> stop() const { return search_->stop(); }
  bool has_no_initial_state() const { return search_->is_exhaustive() && !search_->has_states(); }

 private:
  std::vector<bool> is_ruled_out_;
  std::vector<std::optional<std::size_t>> probe_of_;
  std::vector<std::size_t> question_of_;
  std::optional<ShortSearch> search_;
};

}  // namespace hypersafe::analysis
