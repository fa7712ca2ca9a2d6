#include "compose/trajectories/frontiers.hpp"

#include "base/collections.hpp"

namespace hypersafe::compose {

FrontierSearch::FrontierSearch(const PacedProblem& problem)
    : problem_(problem),
      words_(problem.property.outer_block()),
      alignments_(&problem.body, problem.words.size(), problem.words.size(), problem.tracks(words_),
                  problem.context.budget) {
  add({std::vector(words_.size(), Words::kStart), words_, alignments_.initial()}, {});
}

void FrontierSearch::add(const Frontier& frontier, Origin origin) {
  std::vector<std::uint32_t> code = frontier.nodes;
  for (const Spelling& word : frontier.words) {
    code.push_back(static_cast<std::uint32_t>(word.letters.size() << 1 | (word.halts ? 1 : 0)));
    append(code, word.letters);
  }
  for (const Alignment& alignment : frontier.waiting) append(code, alignment);
  if (codes_.insert(code)) origins_.push_back(origin);
}

FrontierSearch::Frontier FrontierSearch::frontier_at(std::uint32_t id) const {
  std::span<const std::uint32_t> code = codes_[id];
  const auto take = [&](std::size_t count) { return to_vector(std::exchange(code, code.subspan(count)).first(count)); };
  Frontier frontier{take(words_.size())};
  while (frontier.words.size() < words_.size()) {
    const std::uint32_t head = take(1)[0];
    frontier.words.push_back({take(head >> 1), (head & 1) != 0});
  }
  while (!code.empty()) frontier.waiting.push_back(take(alignments_.tracks().size() + 1));
  return frontier;
}

// A word that alignments wait for keeps the others from being shortened, so the shortest gets its turn in the end.
std::size_t FrontierSearch::trace_to_extend(const Frontier& frontier) {
  std::pair<std::size_t, std::size_t> best{SIZE_MAX, 0};
  for (std::size_t trace = 0; trace < words_.size(); ++trace) {
    const std::size_t length = frontier.words[trace].letters.size();
    const auto waits = [&](const Alignment& alignment) { return alignment[trace] == length; };
    if (length == 0 || std::any_of(frontier.waiting.begin(), frontier.waiting.end(), waits))
      best = std::min(best, {length, trace});
  }
  return best.second;
}

bool FrontierSearch::advance(Frontier frontier, Origin origin) {
  std::copy(frontier.words.begin(), frontier.words.end(), words_.begin());
  if (std::all_of(words_.begin(), words_.end(), std::mem_fn(&Spelling::halts)))
    return alignments_.is_any_accepted(frontier.waiting);

  Interner<std::uint32_t> reached;
  for (const Alignment& alignment : std::exchange(frontier.waiting, {})) reached.intern(alignment);
  for (std::uint32_t id = 0; id < reached.size(); ++id) {
    const Alignment alignment = to_vector(reached[id]);
    if (alignments_.is_settled(alignment)) return true;
    bool waits = false;
    for (std::size_t trace = 0; trace < words_.size(); ++trace) waits |= alignments_.waits_for(trace, alignment);
    if (waits) {
      frontier.waiting.push_back(alignment);
    } else {
      alignments_.step(alignment, [&](const Alignment& next, std::uint64_t, bool) { reached.intern(next); });
    }
  }
  const auto is_empty = [](const Spelling& word) { return word.letters.empty(); };
  if (frontier.waiting.empty() && std::none_of(words_.begin(), words_.end(), is_empty)) return false;

  for (std::size_t trace = 0; trace < words_.size(); ++trace) {
    std::vector<LabelId>& letters = frontier.words[trace].letters;
    // The last letter stays, since the word may halt with it.
    auto passed = static_cast<std::uint32_t>(std::max<std::size_t>(letters.size(), 1) - 1);
    for (const Alignment& alignment : frontier.waiting) passed = std::min(passed, alignment[trace]);
    letters.erase(letters.begin(), letters.begin() + passed);
    for (Alignment& alignment : frontier.waiting) alignment[trace] -= passed;
  }
  sort_unique(frontier.waiting);
  add(frontier, origin);
  return true;
}

std::vector<Spelling> FrontierSearch::words_to(Origin origin) const {
  std::vector<Spelling> words(words_.size());
  for (; origin.level != 0; origin = origins_[origin.parent]) {
    if (origin.letter) words[origin.trace].letters.push_back(*origin.letter);
    words[origin.trace].halts |= !origin.letter;
  }
  for (Spelling& word : words) std::reverse(word.letters.begin(), word.letters.end());
  return words;
}

WordSearch FrontierSearch::run(std::size_t most_work, std::size_t most_letters) {
  for (; expanded_ < codes_.size(); ++expanded_) {
    const std::uint32_t level = origins_[expanded_].level;
    // Each level gives one word a letter, or its end.
    if (work() >= most_work || level / words_.size() > most_letters) return {};
    problem_.context.budget.check();
    const Frontier frontier = frontier_at(expanded_);
    const std::size_t trace = trace_to_extend(frontier);
    Words& words = problem_.words[trace];
    Origin origin{expanded_, static_cast<std::uint32_t>(trace), {}, level + 1};
    if (words.may_halt(frontier.nodes[trace])) {
      Frontier halted = frontier;
      halted.words[trace].halts = true;
      const auto last = static_cast<std::uint32_t>(halted.words[trace].letters.size() - 1);
      for (Alignment& alignment : halted.waiting) alignment[trace] = std::min(alignment[trace], last);
      if (!advance(std::move(halted), origin)) return {words_to(origin)};
    }
    for (const Words::Node node : words.after(frontier.nodes[trace])) {
      Frontier longer = frontier;
      longer.nodes[trace] = node;
      longer.words[trace].letters.push_back(origin.letter.emplace(words.letter(node)));
      if (!advance(std::move(longer), origin)) return {words_to(origin)};
    }
  }
  return {.is_exhausted = true};
}

}  // namespace hypersafe::compose
