#include <fmt/core.h>

#include <set>

#include "report/exports.hpp"
#include "report/trace_table.hpp"

namespace hypersafe {
namespace {

/// VCD ends a name at a blank and starts a command with `$`; Verilog's backslash marks a name with other characters.
std::string vcd_name(std::string name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '[' || c == ']';
  };
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return c <= ' ' || c == '$'; }, '_');
  return std::all_of(name.begin(), name.end(), is_plain) ? name : '\\' + name;
}

std::string vcd_code(std::size_t number) {
  std::string code;
  do {
    code += static_cast<char>('a' + number % 26);
    number /= 26;
  } while (number != 0);
  return code;
}

bool has_symbols(const Type& type) { return type.kind == Type::Symbolic || type.kind == Type::Mixed; }

std::string vcd_value(const Type& type, const std::string& text) {
  if (type.kind == Type::Boolean) return text == "?" ? "x" : text == "TRUE" ? "1" : "0";
  if (has_symbols(type)) return 's' + vcd_name(text) + ' ';
  if (text == "?") return "bx ";
  if (text.starts_with("0x")) {
    std::string digits;
    for (const char digit : text.substr(2))
      digits += fmt::format("{:04b}", std::stoul(std::string(1, digit), nullptr, 16));
    return 'b' + digits.substr(std::min(digits.find('1'), digits.size() - 1)) + ' ';
  }
  const std::uint64_t bits = std::stoull(text);
  return fmt::format("b{:b} ",
                     type.is_word() && type.width < 64 ? bits & ((std::uint64_t{1} << type.width) - 1) : bits);
}

/// A packed array of words counts its bits from 0.
std::string range_of(const Named& vector) {
  if (vector.bits.empty()) return "";
  const auto [low, high] = vector.indices;
  if (vector.indices.width() + 1 != vector.bits.size()) return fmt::format(" [{}:0]", vector.bits.size() - 1);
  return fmt::format(" [{}:{}]", vector.is_ascending ? low : high, vector.is_ascending ? high : low);
}

/// A value of a design's enum is its bits.
std::vector<std::string> as_numbers(std::vector<std::string> values, const Named& source) {
  for (const auto& [number, label] : source.labels != nullptr ? *source.labels : std::map<Value, std::string>())
    std::replace(values.begin(), values.end(), label,
                 source.bits.empty() ? (number != 0 ? "TRUE" : "FALSE") : report::text_of_word(number));
  return values;
}

class VcdWriter {
 public:
  explicit VcdWriter(std::size_t steps) : changes_(steps) {}

  void open_scope(const std::string& name) { header_ += fmt::format("$scope module {} $end\n", vcd_name(name)); }
  void close_scope() {
    header_ += "$upscope $end\n";
    names_.clear();
  }

  /// `range` is as declared, such as " [7:0]".
  void add(const std::string& name, const Type& type, const std::vector<std::string>& values,
           const std::string& range = "") {
    std::string own = vcd_name(name);
    while (!names_.insert(own).second) own += '_';
    const std::string code = vcd_code(signals_++);
    const std::string kind = has_symbols(type)            ? "string 1"
                             : type.kind == Type::Integer ? "integer 64"
                                                          : fmt::format("wire {}", std::max(type.width, 1U));
    header_ += fmt::format("$var {} {} {}{} $end\n", kind, code, own, range);
    for (std::size_t step = 0; step < values.size(); ++step) {
      if (step == 0 || values[step] != values[step - 1]) changes_[step] += vcd_value(type, values[step]) + code + '\n';
    }
  }

  std::string finish() const {
    std::string text = "$version hypersafe $end\n$timescale 1 ns $end\n" + header_ + "$enddefinitions $end\n";
    for (std::size_t step = 0; step < changes_.size(); ++step) text += fmt::format("#{}\n{}", step, changes_[step]);
    return text + fmt::format("#{}\n", changes_.size());
  }

 private:
  std::string header_;
  std::vector<std::string> changes_;
  std::size_t signals_ = 0;
  /// These are taken in the scope that is open.
  std::set<std::string> names_;
};

}  // namespace

std::string to_vcd(const Context& context, const Checked& checked) {
  const report::TraceTable table = report::table_of_variables(context, checked);
  VcdWriter writer(table.steps);
  for (std::size_t trace = 0; trace < table.traces.size(); ++trace) {
    writer.open_scope(checked.problem->property.quantifiers[trace].trace);
    for (const report::TraceTable::Signal& signal : table.signals) {
      if (signal.values[trace].empty()) continue;
      const Named& source = signal.sources[trace];
      writer.add(signal.name, signal.types[trace], as_numbers(signal.values[trace], source), range_of(source));
    }
    if (!table.moments.empty()) {
      std::vector<std::string> waits;
      for (const report::Moment& moment : table.moments) waits.emplace_back(moment.steps[trace] ? "FALSE" : "TRUE");
      writer.add("hypersafe_waits", {Type::Boolean}, waits);
    }
    writer.close_scope();
  }
  const auto mark = [&](const char* name, std::optional<std::size_t> from) {
    if (!from) return;
    std::vector<std::string> values(*from, "FALSE");
    values.resize(table.steps, "TRUE");
    writer.add(name, {Type::Boolean}, values);
  };
  writer.open_scope("hypersafe");
  if (!table.moments.empty()) {
    std::vector<std::string> is_read;
    for (const report::Moment& moment : table.moments) is_read.emplace_back(moment.position ? "TRUE" : "FALSE");
    writer.add("read", {Type::Boolean}, is_read);
  }
  mark("diverged", table.divergence);
  mark("decided", table.decisive_step);
  mark("in_loop", table.loop);
  writer.close_scope();
  return writer.finish();
}

}  // namespace hypersafe
