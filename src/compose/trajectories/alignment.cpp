#include "compose/trajectories/alignment.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {

Alignments::Alignments(Acceptor* body, std::size_t first, std::size_t runs, std::vector<Track> tracks,
                       const Budget& budget)
    : letters(first + tracks.size()),
      body_(body),
      first_(first),
      runs_(runs),
      tracks_(std::move(tracks)),
      budget_(budget) {}

LabelId Alignments::letter(std::size_t track, std::uint32_t place) const {
  const Track& own = tracks_[track];
  return own.word != nullptr ? own.word->letters[place] : own.runs->letter(place);
}

bool Alignments::waits_for(std::size_t track, std::span<const std::uint32_t> alignment) const {
  return tracks_[track].word != nullptr && alignment[track] == tracks_[track].word->letters.size();
}

std::vector<Alignments::Alignment> Alignments::initial() const {
  std::vector<std::vector<std::uint32_t>> options;
  options.reserve(tracks_.size() + 1);
  for (const Track& track : tracks_) options.push_back(track.word != nullptr ? std::vector{0U} : track.runs->initial());
  options.push_back(body_ != nullptr ? body_->initial() : std::vector{0U});
  std::vector<Alignment> all;
  if (std::any_of(options.begin(), options.end(), [](const auto& own) { return own.empty(); })) return all;
  std::vector<std::size_t> choice(options.size());
  do {
    budget_.check();
    Alignment& alignment = all.emplace_back();
    for (std::size_t i = 0; i < choice.size(); ++i) alignment.push_back(options[i][choice[i]]);
  } while (next_tuple(choice, [&](std::size_t i) { return options[i].size(); }));
  return all;
}

void Alignments::step(const Alignment& from, const Visit& visit) {
  std::vector<Acceptor::Arc> arcs;
  if (body_ == nullptr) {
    arcs.push_back({0, true});
  } else {
    for (std::size_t track = 0; track < tracks_.size(); ++track) letters[first_ + track] = letter(track, from[track]);
    body_->step(from.back(), letters, 0, arcs);
    if (body_->faults[0].in_spec) throw FaultingAtom();
  }
  if (arcs.empty()) return;

  // The choice 0 is a pause.
  const auto choices_on = [&](std::size_t track) {
    return 1 + (tracks_[track].word != nullptr ? 1 : tracks_[track].runs->edges_of(from[track]).size());
  };
  const auto place_after = [&](std::size_t track, std::size_t choice) {
    const auto [runs, word] = tracks_[track];
    if (choice == 0 || (word != nullptr && word->halts && from[track] + 1 == word->letters.size())) return from[track];
    return word != nullptr ? from[track] + 1 : runs->edges_of(from[track])[choice - 1].target;
  };
  const std::uint64_t of_one_trajectory = (std::uint64_t{1} << runs_) - 1;
  Alignment next = from;
  for (std::vector<std::size_t> choice(tracks_.size()); next_tuple(choice, choices_on);) {
    if (++work_ % 1024 == 0) budget_.check();
    std::uint64_t moved = 0;
    for (std::size_t track = 0; track < tracks_.size(); ++track) {
      moved |= std::uint64_t{choice[track] != 0} << track;
      next[track] = place_after(track, choice[track]);
    }
    bool all_move = true;
    for (std::size_t first = 0; first < tracks_.size(); first += runs_)
      all_move &= (moved >> first & of_one_trajectory) != 0;
    for (std::size_t i = 0; all_move && i < arcs.size(); ++i) {
      next.back() = arcs[i].target;
      visit(next, moved, arcs[i].accepting);
    }
  }
}

bool Alignments::is_any_accepted(std::span<const Alignment> starts) {
  std::size_t conditions = 1 + tracks_.size();
  for (const Track& track : tracks_) conditions += track.word == nullptr ? track.runs->conditions() : 0;
  search::Acceptance acceptance(conditions);
  Interner<std::uint32_t> nodes;
  std::vector<Word> marks;
  const auto expand = [&](search::NodeId node, std::vector<search::Edge>& edges) {
    const Alignment from = to_vector(nodes[node]);
    step(from, [&](const Alignment& next, std::uint64_t moved, bool accepts) {
      marks.assign(2 * acceptance.words(), 0);
      std::size_t condition = 0;
      acceptance.set(marks, condition++, true, !accepts);
      for (std::size_t track = 0; track < tracks_.size(); ++track) {
        const auto [runs, word] = tracks_[track];
        const bool moves = (moved >> track & 1) != 0;
        acceptance.set(marks, condition++, true, !moves);
        // A pause repeats what its position requests and grants, which changes nothing in the long run.
        for (std::size_t i = 0; word == nullptr && i < runs->conditions(); ++i)
          acceptance.set(marks, condition++, runs->requests(from[track], i), !runs->grants(from[track], i));
      }
      edges.push_back({nodes.intern(next), acceptance.intern(marks)});
    });
  };
  std::vector<search::NodeId> roots;
  for (const Alignment& start : starts) {
    if (is_settled(start)) return true;
    roots.push_back(nodes.intern(start));
  }
  return search::LassoSearch(expand, acceptance, budget_).find(roots).has_value();
}

}  // namespace hypersafe::compose
