#include "analysis/answers.hpp"

namespace hypersafe::analysis {

Answers::Answers(Context& context, const TotalModel& total, const InferredValues& inferred,
                 std::span<const Question> questions, ShortSearch::Effort effort, const Budget& budget)
    : is_ruled_out_(rule_out(context.exprs, total.model, inferred, questions, budget)), probe_of_(questions.size()) {
  std::vector<Probe> probes;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (is_ruled_out_[i] || questions[i].granted != Granted::Everything) continue;
    probe_of_[i] = probes.size();
    question_of_.push_back(i);
    probes.push_back(questions[i].probe);
  }
  search_.emplace(context, total, std::move(probes));
  search_->run(effort, budget);
}

bool Answers::is_never_met(std::size_t question) const {
  const std::optional<std::size_t> probe = probe_of_[question];
  return is_ruled_out_[question] || (probe && search_->is_exhaustive() && !search_->has_met(*probe));
}

std::optional<ShortSearch::Hit> Answers::hit(std::size_t question) const {
  const std::optional<std::size_t> probe = probe_of_[question];
  return probe && search_->has_met(*probe) ? std::optional(search_->hit(*probe)) : std::nullopt;
}

std::vector<std::size_t> Answers::met_latest_first() const {
  std::vector<std::size_t> questions(search_->met().rbegin(), search_->met().rend());
  for (std::size_t& index : questions) index = question_of_[index];
  return questions;
}

}  // namespace hypersafe::analysis
