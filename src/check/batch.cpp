#include "check/batch.hpp"

#include "check/certificate.hpp"
#include "check/joint_proof.hpp"
#include "check/turns.hpp"

namespace hypersafe::check {
namespace {

class Batch {
 public:
  Batch(Checker& checker, const query::Query& query, const OnResult& on_result)
      : checker_(checker),
        session_(checker.session()),
        selected_(query.selected()),
        on_result_(on_result),
        results_(selected_.size()),
        standings_(selected_.size(), Standing::Waiting) {
    const Options& options = session_.options;
    if (!options.engine.empty() || options.depth || session_.is_long_run()) return;
    stop_of([&] { families_ = families_of(session_.context.exprs, query.properties()); });
    std::erase_if(families_, [](const Family& family) {
      return family.members.size() == 1 && family.host.property.assertion == nullptr;
    });
    is_joint_proof_due_.resize(families_.size());
    is_exhausted_.resize(families_.size());
  }

  // Induction is the first choice for a design's assertions. Other models mostly need none, and get it once a property
  // is hard.
  std::vector<Checked> run() {
    for (std::size_t place = 0; place < selected_.size(); ++place) {
      if (selected_[place]->property().assertion != nullptr) seek_joint_proofs(place, false);
    }
    for (std::size_t place = 0; place < selected_.size(); ++place) schedule(place);
    turns_.run();
    for (std::size_t place = 0; place < selected_.size(); ++place) {
      if (standings_[place] != Standing::Final && on_result_) on_result_(place, results_[place]);
    }
    return std::move(results_);
  }

 private:
  /// A property that has been given up may still be proved together with others.
  enum class Standing { Waiting, Hard, GivenUp, Final };

  bool is_member(std::size_t place, const Family& family) const {
    const query::Formulation& own = selected_[place]->usual;
    return std::any_of(family.members.begin(), family.members.end(), [&](const Family::Member& member) {
      return member.problem == &own.problem || member.problem == own.with_free_undefined();
    });
  }

  /// A saved or distributed search must meet its tasks in the same order on every run. So must one engine that is to
  /// give the same counterexamples, unless a time limit has to be shared.
  bool keeps_order() const {
    return session_.is_long_run() || (!session_.options.engine.empty() && !session_.options.has_timeout);
  }

  void schedule(std::size_t place) {
    turns_.add([this, place](std::optional<double> seconds) { return take_turn(place, seconds); });
  }

  bool take_turn(std::size_t place, std::optional<double> seconds) {
    // The result of an earlier turn says how far the search got.
    if (standings_[place] == Standing::Final || (standings_[place] != Standing::Waiting && session_.budget.end()))
      return true;
    if (standings_[place] == Standing::Waiting && !seconds && has_untried_family(place)) seconds = Turns::kFirstSeconds;
    results_[place] = checker_.check(*selected_[place], keeps_order() ? std::nullopt : seconds);
    const Decision& result = results_[place].result;
    const bool needs_time = checker_.needs_more_time(result);
    const bool is_open = needs_time || result.reason == Reason::TooWide || result.reason == Reason::Memory;
    const bool was_hard = std::exchange(standings_[place], needs_time ? Standing::Hard
                                                           : is_open  ? Standing::GivenUp
                                                                      : Standing::Final) != Standing::Waiting;
    if (!is_open && on_result_) on_result_(place, results_[place]);
    const Problem* const problem = &selected_[place]->usual.problem;
    const bool is_new_lemma = result.verdict == Verdict::Holds && !session_.joint_proofs.contains(problem);
    if (is_new_lemma) lemmas_.insert(problem);
    if (is_new_lemma || (is_open && !was_hard)) seek_joint_proofs(place, is_new_lemma);
    return !needs_time;
  }

  bool has_untried_family(std::size_t place) const {
    for (std::size_t index = 0; index < families_.size(); ++index) {
      if (!is_exhausted_[index] && is_member(place, families_[index])) return true;
    }
    return false;
  }

  bool has_member_in(const Family& family, std::initializer_list<Standing> standings) const {
    for (std::size_t place = 0; place < selected_.size(); ++place) {
      if (std::find(standings.begin(), standings.end(), standings_[place]) != standings.end() &&
          is_member(place, family))
        return true;
    }
    return false;
  }

  void seek_joint_proofs(std::size_t place, bool has_new_lemma) {
    for (std::size_t index = 0; index < families_.size(); ++index) {
      if (!is_member(place, families_[index])) continue;
      if (has_new_lemma) is_exhausted_[index] = false;
      const bool is_wanted = !has_new_lemma || has_member_in(families_[index], {Standing::Hard, Standing::GivenUp});
      if (!is_wanted || is_exhausted_[index] || is_joint_proof_due_[index]) continue;
      is_joint_proof_due_[index] = true;
      turns_.add([this, index](std::optional<double> seconds) { return prove_family(index, seconds); });
    }
  }

  bool prove_family(std::size_t index, std::optional<double> seconds) {
    const Family& family = families_[index];
    if (!has_member_in(family, {Standing::Waiting, Standing::Hard, Standing::GivenUp})) return true;
    const std::size_t known = session_.joint_proofs.size();
    std::optional<StopCause> cause;
    session_.budget.attempt(seconds.value_or(Budget::kNoLimit), [&](const Budget& budget) {
      cause = stop_of([&] { prove_together(session_, family, lemmas_, budget); });
    });
    for (std::size_t place = 0; place < selected_.size() && session_.joint_proofs.size() != known; ++place) {
      const bool was_tried = standings_[place] == Standing::Hard || standings_[place] == Standing::GivenUp;
      if (was_tried && session_.joint_proofs.contains(&selected_[place]->usual.problem)) schedule(place);
    }
    if (cause == StopCause::Timeout && !session_.budget.end()) return false;
    is_joint_proof_due_[index] = false;
    is_exhausted_[index] = true;
    return true;
  }

  Checker& checker_;
  Session& session_;
  std::vector<const query::Obligations*> selected_;
  const OnResult& on_result_;
  std::vector<Checked> results_;
  std::vector<Standing> standings_;
  Turns turns_;
  std::vector<Family> families_;
  /// By family: it waits for its turn; and induction can find nothing more without a new lemma.
  std::vector<bool> is_joint_proof_due_;
  std::vector<bool> is_exhausted_;
  std::set<const Problem*> lemmas_;
};

}  // namespace

std::vector<Checked> check_all(Checker& checker, const query::Query& query, const OnResult& on_result) {
  return Batch(checker, query, on_result).run();
}

std::string certificate_of(Checker& checker, const query::Query& query, const Problem& problem, const Decision& result,
                           bool is_ascii) {
  Session& session = checker.session();
  for (const Family& family : session.joint_proofs.contains(&problem)
                                  ? families_of(session.context.exprs, query.properties())
                                  : std::vector<Family>()) {
    const auto is_it = [&](const Family::Member& member) { return member.problem == &problem; };
    if (std::none_of(family.members.begin(), family.members.end(), is_it)) continue;
    if (const std::optional<gates::Aig> witness = joint_certificate(session, family, problem))
      return witness->to_aiger(is_ascii);
  }
  return certificate_for(session, problem, result.proof.get()).to_aiger(is_ascii);
}

}  // namespace hypersafe::check
