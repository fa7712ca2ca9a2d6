#pragma once

#include "explore/case_split.hpp"
#include "explore/generator.hpp"

namespace hypersafe::explore {

/// A Generator for each case of a relation, so that a state pays only for the part of a long text that applies to it.
class CaseGenerator {
 public:
  /// `source` holds the known leaves. `outputs` are read from each solution.
  CaseGenerator(Exprs& exprs, const Packing& source, std::span<const Unknown> unknowns,
                std::span<const Total> constraints, std::vector<Packing> outputs);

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
    struct Member {
      std::uint32_t of_case;
      std::uint32_t state;
      auto operator<=>(const Member&) const = default;
    };

    void find_members(const Word* states, std::size_t stride, std::size_t count);
    void descend(std::uint32_t node, std::size_t row, std::uint32_t state);
    Generator::Runner& runner_of(std::size_t of_case);

    const CaseGenerator& generator_;
    const Budget& budget_;
    std::vector<std::unique_ptr<Generator::Runner>> runners_;
    std::optional<Machine> selector_machine_;
    /// A column for each selector.
    std::vector<Value> selected_;
    std::vector<Member> members_;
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
