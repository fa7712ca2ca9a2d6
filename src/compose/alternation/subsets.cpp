#include "compose/alternation/subsets.hpp"

namespace hypersafe::compose {
namespace {

constexpr Acceptor::State kBlockStates = Projection::kBlockStates;

}  // namespace

void Subsets::Scratch::add(State state) {
  const std::uint32_t block = state / kBlockStates;
  if (block >= members_by_block.size()) members_by_block.resize(2 * std::size_t{block} + 1);
  if (members_by_block[block] == 0) blocks.push_back(block);
  members_by_block[block] |= 1U << state % kBlockStates;
}

void Subsets::Scratch::finish_set() {
  std::sort(blocks.begin(), blocks.end());
  for (const std::uint32_t block : blocks) {
    record.push_back(block);
    record.push_back(std::exchange(members_by_block[block], 0));
  }
  blocks.clear();
}

Subsets::Subsets(Projection& inner, bool has_breakpoints)
    : NumberedAcceptor(inner.faults),
      inner_(inner),
      has_breakpoints_(has_breakpoints),
      scratches_(inner.faults.size()) {}

std::vector<Acceptor::State> Subsets::initial() {
  Scratch& scratch = scratches_[0];
  scratch.record.assign(kFields, 0);
  for (const State state : inner_.initial()) scratch.add(state);
  scratch.finish_set();
  const std::optional<State> state = intern(scratch.record, scratch.record.size());
  return state ? std::vector{*state} : std::vector<State>{};
}

Acceptor::Outlook Subsets::outlook(State state) const {
  const std::span<const std::uint32_t> record = states_[state];
  return {std::uint64_t{record[kHighReads]} << 32 | record[kLowReads], record[kLengthOfAll] == 0};
}

Word Subsets::fingerprint(State state) const {
  const auto sum_over = [&](Set set) {
    Word sum = 0;
    for (std::size_t i = 0; i < set.size(); i += 2) {
      for (std::uint32_t rest = set[i + 1]; rest != 0; rest &= rest - 1)
        sum += inner_.fingerprint(set[i] * kBlockStates + static_cast<State>(std::countr_zero(rest)));
    }
    return sum;
  };
  return hash_of<Word>(std::array{sum_over(all_of(state)), sum_over(watched_of(state))});
}

void Subsets::tidy() {
  Acceptor::tidy();
  states_.tidy();
}

bool Subsets::includes(State larger, State smaller) const {
  const Set outer = all_of(larger);
  const Set inner = all_of(smaller);
  std::size_t at = 0;
  for (std::size_t i = 0; i < inner.size(); i += 2, at += 2) {
    while (at < outer.size() && outer[at] < inner[i]) at += 2;
    if (at == outer.size() || outer[at] != inner[i] || (inner[i + 1] & ~outer[at + 1]) != 0) return false;
  }
  return true;
}

std::optional<Acceptor::State> Subsets::intern(std::vector<std::uint32_t>& record, std::size_t end_of_all) {
  for (std::size_t i = kFields; i < end_of_all; i += 2) {
    const auto last_member = static_cast<State>(std::bit_width(record[i + 1]) - 1);
    const Outlook outlook = inner_.outlook(record[i] * kBlockStates + last_member);
    if (outlook.accepts_all) return {};
    record[kLowReads] |= static_cast<std::uint32_t>(outlook.reads);
    record[kHighReads] |= static_cast<std::uint32_t>(outlook.reads >> 32);
    record[kSignature] |= std::rotl(record[i + 1], static_cast<int>(record[i] * 0x9E3779B1U >> 27));
  }
  record[kLengthOfAll] = static_cast<std::uint32_t>(end_of_all - kFields);
  return states_.intern(record);
}

void Subsets::append_image(Set sources, Labels labels, bool accepting_only, unsigned worker) {
  Scratch& scratch = scratches_[worker];
  for (std::size_t i = 0; i < sources.size(); i += 2) {
    scratch.arcs.clear();
    inner_.step_block(sources[i], sources[i + 1], labels, worker, scratch.arcs);
    for (const Arc arc : scratch.arcs) {
      if (arc.accepting || !accepting_only) scratch.add(arc.target);
    }
  }
  scratch.finish_set();
}

void Subsets::compute(State state, Labels labels, unsigned worker, std::vector<Arc>& arcs) {
  std::vector<std::uint32_t>& record = scratches_[worker].record;
  record.assign(kFields, 0);
  append_image(all_of(state), labels, false, worker);
  const std::size_t end_of_all = record.size();
  if (has_breakpoints_)
    append_image(watched_of(state).empty() ? all_of(state) : watched_of(state), labels, true, worker);
  const bool accepting = record.size() == (has_breakpoints_ ? end_of_all : kFields);
  if (const std::optional<State> target = intern(record, end_of_all)) arcs.push_back({*target, accepting});
}

}  // namespace hypersafe::compose
