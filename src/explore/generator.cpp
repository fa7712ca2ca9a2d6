#include "explore/generator.hpp"

#include <numeric>

#include "base/collections.hpp"
#include "explore/bit_blaster.hpp"
#include "explore/bit_machine.hpp"

namespace hypersafe::explore {

constexpr std::size_t kResumesPerCheck = 16;
/// One instruction on a full set of rows takes about so many seconds.
constexpr double kEffortPerInstruction = 1e-7;
namespace {

std::vector<Program::Section> sections_of(const Packing& source, const Plan& plan,
                                          const std::vector<Packing>& outputs) {
  std::vector<Program::Section> sections{{source.exprs, {}}};
  for (const Plan::Branch& branch : plan.branches) {
    std::vector<ExprId>& needed = sections.back().needed;
    needed.push_back(branch.viable);
    for (const Choice& choice : branch.choices) needed.insert(needed.end(), {choice.guard, choice.low, choice.high});
    sections.push_back({{branch.leaf}, {}});
  }
  sections.back().needed = {plan.viable, plan.faults};
  for (const Packing& output : outputs) append(sections.back().needed, output.exprs);
  return sections;
}

bool has_only_bits(const Packing& source, const Plan& plan) {
  const auto is_bit = [](const Domain& domain) { return domain.range() == Interval{0, 1}; };
  return std::all_of(source.domains.begin(), source.domains.end(), is_bit) &&
         std::all_of(plan.branches.begin(), plan.branches.end(),
                     [&](const Plan::Branch& branch) { return is_bit(*branch.domain); });
}

/// The same layouts with a field per bit, so that a word that a spec observes keeps a circuit bitwise. Nothing where
/// that would cost more than it saves.
std::optional<std::vector<Packing>> split_into_bits(Exprs& exprs, const std::vector<Packing>& outputs) {
  BitBlaster blaster(exprs);
  std::vector<Packing> split(outputs.size());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Packing& whole = outputs[i];
    const std::vector<ExprId> leaves = exprs.leaves(whole.exprs);
    if (std::any_of(leaves.begin(), leaves.end(), [&](ExprId leaf) { return !exprs[leaf].is_boolean(); })) return {};
    for (std::size_t field = 0; field < whole.size(); ++field) {
      if (whole.domains[field].has_gaps()) return {};
      while (split[i].size() < 64 * whole.layout[field].word) split[i].add(kFalse, Domain());
      const ExprId code =
          exprs.make(Op::Subtract, whole.exprs[field], exprs.constant(whole.domains[field].range().low));
      for (unsigned bit = 0; bit < whole.layout[field].bits; ++bit) split[i].add(blaster.bit(code, bit), Domain());
    }
  }
  return split;
}

Program compile(Exprs& exprs, const Packing& source, const Plan& plan, std::vector<Packing>& outputs) {
  if (std::optional<std::vector<Packing>> bits =
          has_only_bits(source, plan) ? split_into_bits(exprs, outputs) : std::nullopt) {
    Program program(exprs, sections_of(source, plan, *bits), plan.computed, true);
    if (program.is_bitwise()) {
      outputs = std::move(*bits);
      return program;
    }
  }
  return {exprs, sections_of(source, plan, outputs), plan.computed};
}

std::unique_ptr<Columns> columns_for(const Program& program, std::size_t most_rows) {
  if (program.is_bitwise()) return std::make_unique<BitMachine>(program);
  return std::make_unique<Machine>(program, most_rows);
}

}  // namespace

Generator::Generator(Exprs& exprs, const Packing& source, Plan plan, std::vector<Packing> outputs)
    : source_(source),
      plan_(std::move(plan)),
      outputs_(std::move(outputs)),
      program_(compile(exprs, source_, plan_, outputs_)),
      source_slots_(slots_of(program_, source.exprs)),
      always_solves_(plan_.viable == kTrue && plan_.faults == kFalse) {
  for (const Packing& output : outputs_) {
    output_slots_.push_back(slots_of(program_, output.exprs));
    output_words_ += output.words();
  }
  for (std::size_t section = 0; section <= plan_.branches.size(); ++section)
    instructions_ += program_.code(section).size();
  constexpr std::size_t kGatesPerInstruction = 16;
  if (program_.is_bitwise()) instructions_ /= kGatesPerInstruction;
  const auto to_slot = [&](ExprId& id) { id = program_.slot(id); };
  for (Plan::Branch& branch : plan_.branches) {
    const Interval range = branch.domain->range();
    const Choice whole{kTrue, exprs.constant(range.low), exprs.constant(range.high)};
    is_whole_domain_.push_back(branch.viable == kTrue && contains(branch.choices, whole));
    for (Choice& choice : branch.choices) {
      for (ExprId* part : {&choice.guard, &choice.low, &choice.high}) to_slot(*part);
    }
    to_slot(branch.viable);
    to_slot(branch.leaf);
  }
  to_slot(plan_.viable);
  to_slot(plan_.faults);
}

Generator::Runner::Runner(const Generator& generator, const Budget& budget, std::size_t most_rows)
    : generator_(generator),
      budget_(budget),
      machine_(columns_for(generator.program_, most_rows)),
      columns_(generator.output_words_ * Machine::kMostRows) {}

void Generator::Runner::run(const Word* states, std::size_t stride, std::size_t count, Status* statuses,
                            const RowConsumer& consume, Yield yield) {
  statuses_ = statuses;
  consume_ = &consume;
  yield_ = yield;
  std::fill_n(statuses, count, Status::DeadEnd);
  for (std::size_t first = 0; first < count; first += machine_->capacity()) {
    const std::size_t rows = std::min(machine_->capacity(), count - first);
    std::iota(sources_.begin(), sources_.begin() + static_cast<std::ptrdiff_t>(rows), first);
    machine_->unpack(generator_.source_, generator_.source_slots_, rows, states + first * stride, stride);
    if (!solve(rows)) return;
  }
}

bool Generator::Runner::solve(std::size_t rows) {
  const std::size_t last = generator_.plan_.branches.size();
  open_forks_ = 0;
  for (std::size_t section = 0;; ++section) {
    machine_->run(section, rows);
    if (section < last && branch(section, rows)) continue;
    if (section == last && !emit(rows)) return false;
    for (rows = 0; rows == 0;) {
      if (open_forks_ == 0) return true;
      if (++resumes_ % kResumesPerCheck == 0) {
        budget_.check();
        budget_.spend(kResumesPerCheck * kEffortPerInstruction * static_cast<double>(generator_.instructions_ + 1));
      }
      Fork& fork = forks_[open_forks_ - 1];
      rows = resume(fork);
      section = fork.branch;
      if (fork.next_run == fork.runs.size()) --open_forks_;
    }
  }
}

void Generator::Runner::list_runs(const Plan::Branch& branch, std::size_t rows, std::vector<Run>& runs) {
  auto& [viable, guards, lows, highs] = scratch_;
  const Domain& domain = *branch.domain;
  const Interval range = domain.range();
  std::array<std::uint32_t, Machine::kMostRows + 1> starts{};
  unsorted_.clear();
  machine_->read(branch.viable, rows, viable.data());
  for (const Choice& choice : branch.choices) {
    machine_->read(choice.guard, rows, guards.data());
    if (std::all_of(guards.begin(), guards.begin() + static_cast<std::ptrdiff_t>(rows), [](Value g) { return g == 0; }))
      continue;
    machine_->read(choice.low, rows, lows.data());
    machine_->read(choice.high, rows, highs.data());
    for (std::uint32_t row = 0; row < rows; ++row) {
      const Value low = std::max(lows[row], range.low);
      const Value high = std::min(highs[row], range.high);
      if ((viable[row] & guards[row]) == 0 || low > high) continue;
      Run run{row, domain.code(low), domain.code(high)};
      if (domain.value(run.last) != high && run.last-- == run.first) continue;
      unsorted_.push_back(run);
      ++starts[row + 1];
    }
  }
  std::partial_sum(starts.begin(), starts.begin() + static_cast<std::ptrdiff_t>(rows) + 1, starts.begin());
  runs.resize(unsorted_.size());
  for (const Run& run : unsorted_) runs[starts[run.row]++] = run;

  // Choices that overlap are merged: a duplicate would multiply through all later branches.
  std::size_t kept = 0;
  for (std::size_t row = 0, begin = 0; row < rows; begin = starts[row++]) {
    if (starts[row] - begin > 1) {
      std::sort(&runs[begin], runs.data() + starts[row], [](const Run& a, const Run& b) { return a.first < b.first; });
    }
    for (std::size_t i = begin; i < starts[row]; ++i) {
      if (i != begin && runs[i].first <= runs[kept - 1].last) {
        runs[kept - 1].last = std::max(runs[kept - 1].last, runs[i].last);
      } else {
        runs[kept++] = runs[i];
      }
    }
  }
  runs.resize(kept);
}

// True if each row got exactly one value, so that the rows can go on where they are.
bool Generator::Runner::branch(std::size_t index, std::size_t rows) {
  const Plan::Branch& branch = generator_.plan_.branches[index];
  if (open_forks_ == forks_.size()) forks_.emplace_back();
  Fork& fork = forks_[open_forks_];
  fork.runs.clear();
  fork.is_uniform = generator_.is_whole_domain_[index] && rows * 2 > machine_->capacity();
  if (generator_.is_whole_domain_[index]) {
    for (std::uint32_t row = 0; row < (fork.is_uniform ? 1 : rows); ++row)
      fork.runs.push_back({row, 0, branch.domain->last_code()});
  } else {
    list_runs(branch, rows, fork.runs);
    std::size_t settled = 0;
    for (; settled < fork.runs.size() && fork.runs[settled].row == settled; ++settled) {
      if (fork.runs[settled].first != fork.runs[settled].last) break;
      scratch_[0][settled] = branch.domain->value(fork.runs[settled].first);
    }
    if (settled == rows && fork.runs.size() == rows) {
      machine_->write(branch.leaf, rows, scratch_[0].data());
      return true;
    }
    if (fork.runs.empty()) return false;
  }
  fork.branch = index;
  fork.rows = rows;
  fork.next_run = 0;
  fork.live.clear();
  generator_.program_.live_after(index, fork.live);
  machine_->save(fork.live, rows, fork.saved);
  fork.sources.assign(sources_.begin(), sources_.begin() + static_cast<std::ptrdiff_t>(rows));
  ++open_forks_;
  return false;
}

std::size_t Generator::Runner::resume(Fork& fork) {
  const Plan::Branch& branch = generator_.plan_.branches[fork.branch];
  const auto take_value = [&](Run& run) {
    if (run.first == run.last) ++fork.next_run;
    return branch.domain->value(run.first++);
  };
  if (fork.is_uniform) {
    machine_->restore(fork.live, fork.saved, fork.rows, nullptr);
    machine_->fill(branch.leaf, fork.rows, take_value(fork.runs[0]));
    std::copy(fork.sources.begin(), fork.sources.end(), sources_.begin());
    return fork.rows;
  }
  std::array<std::uint32_t, Machine::kMostRows> from;
  std::size_t rows = 0;
  while (rows < machine_->capacity() && fork.next_run < fork.runs.size()) {
    Run& run = fork.runs[fork.next_run];
    // One fault settles a state, however many values are left.
    if (statuses_[fork.sources[run.row]] == Status::Faults) {
      ++fork.next_run;
      continue;
    }
    from[rows] = run.row;
    sources_[rows] = fork.sources[run.row];
    scratch_[0][rows++] = take_value(run);
  }
  machine_->restore(fork.live, fork.saved, rows, from.data());
  machine_->write(branch.leaf, rows, scratch_[0].data());
  return rows;
}

bool Generator::Runner::emit(std::size_t rows) {
  Word* column = columns_.data();
  for (std::size_t i = 0; i < generator_.outputs_.size(); ++i) {
    machine_->pack(generator_.outputs_[i], generator_.output_slots_[i], rows, column);
    column += generator_.outputs_[i].words() * Machine::kMostRows;
  }
  if (generator_.always_solves_ && yield_ == Yield::Steps) {
    Status* const statuses = statuses_;
    for (std::size_t row = 0; row < rows; ++row) statuses[sources_[row]] = Status::Moves;
    return (*consume_)({rows, sources_.data(), columns_.data()});
  }
  Value* const viable = scratch_[0].data();
  Value* const faults = scratch_[1].data();
  machine_->read(generator_.plan_.viable, rows, viable);
  machine_->read(generator_.plan_.faults, rows, faults);
  std::array<std::uint32_t, Machine::kMostRows> kept_rows;
  std::size_t kept = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    const Status status = viable[row] == 0 ? Status::DeadEnd : faults[row] != 0 ? Status::Faults : Status::Moves;
    statuses_[sources_[row]] = std::max(statuses_[sources_[row]], status);
    kept_rows[kept] = row;
    kept += status == (yield_ == Yield::Steps ? Status::Moves : Status::Faults) ? 1 : 0;
  }
  if (kept != rows) {
    for (std::size_t i = 0; i < kept; ++i) sources_[i] = sources_[kept_rows[i]];
    for (column = columns_.data(); column != columns_.data() + columns_.size(); column += Machine::kMostRows) {
      for (std::size_t i = 0; i < kept; ++i) column[i] = column[kept_rows[i]];
    }
  }
  return kept == 0 || (*consume_)({kept, sources_.data(), columns_.data()});
}

}  // namespace hypersafe::explore
