#include "gates/abc.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>
#include <cstring>
#include <fstream>
#include <sstream>

#include "system/child.hpp"

namespace hypersafe::gates {
namespace {

AbcAnswer failed(const std::string& how, const Child& abc) {
  constexpr std::size_t kLongestQuote = 200;
  const std::string said = boost::trim_copy(abc.errors.empty() ? abc.output : abc.errors);
  const std::string last_line = said.substr(said.rfind('\n') + 1, kLongestQuote);
  return {.failure = last_line.empty() ? fmt::format("ABC {}.", how) : fmt::format("ABC {}: {}", how, last_line)};
}

/// The first line has the verdict and the last position that was ruled out. For a run, it goes on with a name, an
/// output and the run's last position, and the latches and the inputs follow on a line each.
std::optional<AbcAnswer> read_status(const std::filesystem::path& file, std::size_t inputs) {
  std::ifstream status(file);
  std::string verdict;
  long last_position = 0;
  if (!(status >> verdict >> last_position)) return {};
  if (verdict == "snl_UNSAT") return AbcAnswer{AbcAnswer::Kind::Unreachable};
  if (verdict == "snl_UNK") return AbcAnswer{AbcAnswer::Kind::Undecided, static_cast<std::size_t>(last_position + 1)};
  std::string skipped;
  if (verdict != "snl_SAT" || !(status >> skipped >> skipped >> last_position) || last_position < 0) return {};
  AbcAnswer answer{AbcAnswer::Kind::Reachable, static_cast<std::size_t>(last_position + 1)};
  std::getline(status, skipped);
  std::getline(status, skipped);
  std::getline(status, answer.input_bits);
  if (answer.input_bits.size() != inputs * answer.positions) return {};
  return answer;
}

/// A PLA file names its columns after `.ilb`, and has a line of '0', '1' and '-' for each cube.
std::vector<AbcAnswer::Cube> read_cubes(const std::filesystem::path& file) {
  std::ifstream table(file);
  std::vector<std::size_t> columns;
  std::vector<AbcAnswer::Cube> cubes;
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with(".ilb")) {
      std::istringstream names(line.substr(std::strlen(".ilb")));
      char letter = 0;
      for (std::size_t latch = 0; names >> letter >> latch;) columns.push_back(latch);
    } else if (line.find_first_of("01-") == 0) {
      AbcAnswer::Cube& cube = cubes.emplace_back();
      for (std::size_t i = 0; i < std::min(columns.size(), line.size()); ++i) {
        if (line[i] != '-') cube.emplace_back(columns[i], line[i] == '1');
      }
    }
  }
  return cubes;
}

/// In binary AIGER, the header and a line for each latch come before the outputs or bad states.
bool has_only_output_zero(const std::filesystem::path& file) {
  std::ifstream circuit(file);
  std::string line;
  std::size_t skipped = 0;
  std::size_t latches = 0;
  if (!(circuit >> line >> skipped >> skipped >> latches)) return false;
  for (std::size_t i = 0; i <= latches; ++i) std::getline(circuit, line);
  return std::getline(circuit, line) && line == "0";
}

}  // namespace

std::optional<std::string> find_abc() {
  for (const char* const name : {"berkeley-abc", "yosys-abc", "abc"}) {
    if (std::optional<std::string> path = find_program(name)) return path;
  }
  return {};
}

Abc::Abc(Aig aig, const Budget& budget) : inputs_(aig.inputs), budget_(budget) {
  aig.names.clear();
  for (std::size_t i = 0; i < aig.inputs; ++i) aig.names.push_back(fmt::format("i{}", i));
  for (std::size_t i = 0; i < aig.latches.size(); ++i) aig.names.push_back(fmt::format("l{}", i));
  write_file(folder_.path() / "product.aig", aig.to_aiger(false));
}

AbcAnswer Abc::search(std::size_t positions) const { return run(fmt::format("bmc3 -F {}", positions)); }

AbcAnswer Abc::search_briefly() const { return run("bmc3 -F 24 -C 30000"); }

// `dc2` keeps the latches as they are, so the invariant is one of the circuit that was given.
AbcAnswer Abc::prove() const {
  AbcAnswer answer = run("dc2; write_aiger reduced.aig; pdr -d -I invariant.pla");
  // The `pdr` of a current ABC calls an output undecided if nothing is left of it but 0.
  if (answer.kind == AbcAnswer::Kind::Undecided && has_only_output_zero(folder_.path() / "reduced.aig"))
    return {AbcAnswer::Kind::Unreachable};
  if (answer.kind == AbcAnswer::Kind::Unreachable) answer.unreachable = read_cubes(folder_.path() / "invariant.pla");
  return answer;
}

// ABC exits with 0 after a command that fails, but it runs no further one, so there is then no status.
AbcAnswer Abc::run(const std::string& commands) const {
  const std::filesystem::path status_file = folder_.path() / "status";
  std::filesystem::remove(status_file);
  Child abc({find_abc().value_or("berkeley-abc"), "-s", "-q",
             fmt::format("read_aiger product.aig; {}; write_status status", commands)},
            folder_.path());
  const int exit_status = abc.finish(budget_);
  if (exit_status < 0)
    return failed(fmt::format("was killed by signal {} ({})", -exit_status, strsignal(-exit_status)), abc);
  if (exit_status > 0) return failed(fmt::format("exited with status {}", exit_status), abc);
  const std::optional<AbcAnswer> answer = read_status(status_file, inputs_);
  return answer ? *answer : failed("gave no answer", abc);
}

}  // namespace hypersafe::gates
