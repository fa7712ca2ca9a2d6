#include "check/query.hpp"

#include "compose/concrete.hpp"

namespace hypersafe::check {
Finding found(const Query& query, compose::Copies& copies, const compose::Path& path,
              std::optional<std::size_t> prefix) {
  Finding finding{.is_found = true, .met_dead_end = copies.has_seen(explore::Status::DeadEnd)};
  if (!query.wants_witness) return finding;
  finding.witness = compose::concretize(copies, path, prefix);
  if (!finding.witness) {
    if (!copies.drop_quotients()) throw std::logic_error("a lasso of concrete states does not close");
    throw Restart{};
  }
  if (path.ending == compose::Path::Ending::SpecFault) {
    throw compose::spec_fault(query.workshop.context, query.problem, std::move(*finding.witness));
  }
  return finding;
}

Finding gave_up(Result& result, std::string why) {
  result.notes.push_back(std::move(why));
  return {.is_cut = true, .is_symbolic = true};
}

Finding not_found(const compose::Copies& copies, bool is_cut) {
  const bool met_dead_end = copies.has_seen(explore::Status::DeadEnd);
  const bool is_clean = copies.are_complete() && !met_dead_end && !copies.has_seen(explore::Status::Faults);
  return {.is_cut = is_cut, .met_dead_end = met_dead_end, .models_are_clean = is_clean};
}

}  // namespace hypersafe::check
