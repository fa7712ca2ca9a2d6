#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "base/budget.hpp"
#include "explore/machine.hpp"
#include "problem/plan.hpp"

namespace hypersafe::explore {

enum class Status : std::uint8_t { DeadEnd, Moves, Faults };

/// A batch of solutions, in columns. The words of all outputs are numbered in a row.
struct Rows {
  std::size_t count = 0;
  const std::uint32_t* source = nullptr;  ///< the index of the state that each row belongs to
  const Word* columns = nullptr;

  const Word* column(std::size_t word) const { return columns + word * Machine::kMostRows; }
  void copy(std::size_t row, std::size_t first_word, std::size_t words, Word* out) const {
    for (std::size_t i = 0; i < words; ++i) out[i] = column(first_word + i)[row];
  }
};

/// Returns whether to go on.
using RowConsumer = std::function<bool(const Rows&)>;

/// A Plan compiled to solve its relation for many states at once. Partial solutions are the rows of a Machine;
/// a branch replaces each row by one per value, and the rows that do not fit wait on a stack.
class Generator {
 public:
  /// `source` holds the known leaves. `outputs` are read from each solution.
  Generator(Exprs& exprs, const Packing& source, Plan plan, std::vector<Packing> outputs);

  bool is_total() const { return plan_.is_total; }
  std::size_t instructions() const { return instructions_; }

  /// One thread's working memory. The same call always yields the same rows in the same order.
  class Runner {
   public:
    enum class Yield { Steps, Faults };

    Runner(const Generator& generator, const Budget& budget, std::size_t most_rows = Machine::kMostRows);

    /// State i is at `states + i * stride`. A state that faults may also have yielded some steps.
    void run(const Word* states, std::size_t stride, std::size_t count, Status* statuses, const RowConsumer& consume,
             Yield yield = Yield::Steps);

   private:
    /// Codes `first..last` for the branch's leaf, in a saved row.
    struct Run {
      std::uint32_t row;
      std::uint64_t first;
      std::uint64_t last;
    };
    struct Fork {
      std::size_t branch = 0;
      std::size_t rows = 0;
      bool is_uniform = false;  ///< one Run stands for all rows
      std::vector<Slot> live;
      std::vector<Word> saved;
      std::vector<std::uint32_t> sources;
      std::vector<Run> runs;
      std::size_t next_run = 0;
    };

    bool solve(std::size_t rows);
    bool branch(std::size_t index, std::size_t rows);
    void list_runs(const Plan::Branch& branch, std::size_t rows, std::vector<Run>& runs);
    std::size_t resume(Fork& fork);
    bool emit(std::size_t rows);

    const Generator& generator_;
    const Budget& budget_;
    std::unique_ptr<Columns> machine_;
    std::deque<Fork> forks_;
    std::size_t open_forks_ = 0;
    std::array<std::uint32_t, Machine::kMostRows> sources_{};
    std::array<std::array<Value, Machine::kMostRows>, 4> scratch_{};
    std::vector<Run> unsorted_;
    std::vector<Word> columns_;
    Status* statuses_ = nullptr;
    const RowConsumer* consume_ = nullptr;
    Yield yield_ = Yield::Steps;
    std::size_t resumes_ = 0;
  };

 private:
  Packing source_;
  Plan plan_;
  std::vector<Packing> outputs_;
  Program program_;
  std::size_t instructions_ = 0;
  std::size_t output_words_ = 0;
  // In the plan, every expression is replaced by its slot.
  std::vector<Slot> source_slots_;
  std::vector<std::vector<Slot>> output_slots_;
  std::vector<bool> is_whole_domain_;
  bool always_solves_;
};

}  // namespace hypersafe::explore
