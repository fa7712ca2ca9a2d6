#include "check/abc.hpp"

#include <fmt/core.h>

#include <fstream>

#include "system/child.hpp"
#include "system/files.hpp"

namespace hypersafe::check {
namespace {

constexpr const char* kAbcProgram = "berkeley-abc";
/// Bounded checking finds shallow runs far sooner than `pdr`, so it gets a short turn first.
constexpr const char* kShallowSearch = "bmc3 -F 24 -C 30000";
/// Merging the latches that are always equal removes much of what the copies have in common.
constexpr const char* kProof = "scorr; dc2; pdr";

AbcAnswer run_abc(const TemporaryFolder& folder, const std::string& commands, const Budget& budget) {
  const std::filesystem::path status_file = folder.path() / "status";
  std::filesystem::remove(status_file);
  Child abc({"prlimit", fmt::format("--data={}", budget.spare_bytes()), "--core=0", kAbcProgram, "-s", "-q",
             fmt::format("read product.aig; {}; write_status status", commands)},
            folder.path());
  // ABC does not test its allocations, so it crashes where one fails.
  if (abc.finish(budget) < 0) throw Stopped(StopCause::Memory);
  std::ifstream status(status_file);
  std::string verdict;
  std::string skipped;
  AbcAnswer answer;
  status >> verdict;
  if (verdict == "snl_UNSAT") answer.kind = AbcAnswer::Kind::Unreachable;
  if (verdict == "snl_SAT" && status >> skipped >> skipped >> skipped >> answer.positions) {
    answer.kind = AbcAnswer::Kind::Reachable;
    ++answer.positions;
    // The rest of this line, then the latches, then the inputs.
    std::getline(std::getline(std::getline(status, skipped), skipped), answer.input_bits);
  }
  return answer;
}

}  // namespace

bool has_abc() { return find_program(kAbcProgram).has_value(); }

AbcAnswer ask_abc(std::string_view aiger, std::optional<std::size_t> depth, const Budget& budget) {
  if (depth == 0U) return {};
  const TemporaryFolder folder;
  write_file(folder.path() / "product.aig", aiger);
  const auto within = [&](std::size_t positions) {
    return run_abc(folder, fmt::format("bmc3 -F {}", positions), budget);
  };
  if (depth) return within(*depth);
  AbcAnswer answer = run_abc(folder, kShallowSearch, budget);
  if (answer.kind != AbcAnswer::Kind::Undecided) return answer;
  answer = run_abc(folder, kProof, budget);
  return answer.kind == AbcAnswer::Kind::Reachable ? within(answer.positions) : answer;
}

}  // namespace hypersafe::check
