#include "support/program.hpp"

#include <fstream>
#include <sstream>

#include "system/child.hpp"

namespace hypersafe::testing {

std::string Scratch::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path() / name, std::ios::binary) << bytes;
  return name;
}

std::string Scratch::read(const std::string& name) const { return read_bytes(path() / name); }

Ran Scratch::hypersafe(Arguments arguments, std::string_view input) const {
  arguments.insert(arguments.begin(), HYPERSAFE_PROGRAM);
  return run(arguments, input);
}

Ran Scratch::run(const Arguments& command, std::string_view input) const {
  Child child(command, path());
  child.send(input);
  const int status = child.finish(Budget());
  return {status, child.output, child.errors};
}

std::string read_bytes(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::string source_file(const std::string& relative) { return HYPERSAFE_SOURCE "/" + relative; }

std::string corpus_file(const std::string& relative) {
  const char* const corpus = std::getenv("HYPERSAFE_CORPUS");
  return corpus == nullptr || *corpus == '\0' ? "" : (std::filesystem::absolute(corpus) / relative).string();
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream{std::string(text)};
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<Row> read_table(const std::filesystem::path& file) {
  const std::vector<std::string> lines = split(read_bytes(file), '\n');
  const std::vector<std::string> names = split(lines.at(0), '\t');
  std::vector<Row> rows(lines.size() - 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::vector<std::string> cells = split(lines[row + 1], '\t');
    for (std::size_t column = 0; column < cells.size(); ++column) rows[row][names.at(column)] = cells[column];
  }
  return rows;
}

}  // namespace hypersafe::testing
