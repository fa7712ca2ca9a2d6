#pragma once

#include "explore/generator.hpp"
#include "explore/input_cases.hpp"

namespace hypersafe::explore {

/// A Generator for each case of a relation, so that a state pays only for the part of a long text that applies to it.
class CaseGenerator {
 public:
  /// `source` holds the known leaves. `outputs` are read from each solution. With `agreed`, inputs that would only
  /// repeat a step are left out.
  CaseGenerator(Exprs& exprs, const Packing& source, std::span<const Unknown> unknowns,
                std::span<const Total> constraints, std::vector<Packing> outputs, const Agreed* agreed = nullptr);

  bool is_total() const { return is_total_; }
  /// Of the longest case.
  std::size_t instructions() const { return instructions_; }

  /// As that of a Generator.
  class Runner {
   public:
    using Yield = Generator::Runner::Yield;

    Runner(const CaseGenerator& generator, const Budget& budget);

    void run(const Word* states, std::size_t stride, std::size_t count, Status* statuses, const RowConsumer& consume,
             Yield yield = Yield::Steps);

   private:
    /// The states of one call.
    struct Batch {
      const Word* states;
      std::size_t stride;
      Status* statuses;
      const RowConsumer& consume;
      Yield yield;
    };

    /// The members are states by their index. These give whether to go on.
    bool descend(std::uint32_t node, std::span<std::uint32_t> members, const Batch& batch);
    bool run_case(std::size_t of_case, std::span<const std::uint32_t> members, const Batch& batch);
    Generator::Runner& runner_of(std::size_t of_case);

    const CaseGenerator& generator_;
    const Budget& budget_;
    std::vector<std::unique_ptr<Generator::Runner>> runners_;
    std::optional<Machine> selector_machine_;
    /// A column for each selector, which starts with the state `first_selected_`.
    std::vector<Value> selected_;
    std::size_t first_selected_ = 0;
    std::vector<Word> gathered_;
    std::vector<Status> gathered_statuses_;
  };

 private:
  Packing source_;
  /// Here a selector is an index into `selector_slots_`.
  std::vector<CaseSplit::Node> nodes_;
  std::deque<Generator> cases_;
  std::optional<Program> selectors_;
  std::vector<Slot> source_slots_;
  std::vector<Slot> selector_slots_;
  bool is_total_ = true;
  std::size_t instructions_ = 0;
};

}  // namespace hypersafe::explore
