#include "formats/verilog/statements.hpp"

#include <boost/regex.hpp>

#include "base/collections.hpp"

namespace hypersafe::verilog {
namespace {

class StatementReader {
 public:
  StatementReader(const SourceFile& file, std::string_view code, std::size_t start)
      : file_(file), code_(code), token_(code.substr(start, 0)) {
    advance();
  }

  std::optional<Statement> block() {
    while (!token_.empty() && !token_.starts_with("always")) advance();
    advance();
    if (accept("@") && !accept("*")) skip_brackets();
    Statement body = statement();
    return is_lost_ ? std::nullopt : std::optional(std::move(body));
  }

 private:
  static constexpr std::size_t kDeepest = 200;

  void advance() {
    static const boost::regex kToken(R"([`$\w]+|\\\S+|::|\S)");
    end_ = static_cast<std::uint32_t>(token_.data() + token_.size() - code_.data());
    boost::cmatch found;
    const bool is_found = boost::regex_search(code_.data() + end_, code_.data() + code_.size(), found, kToken);
    token_ = is_found ? std::string_view(found[0].first, found[0].second) : code_.substr(code_.size());
  }

  bool accept(std::string_view word) {
    if (token_ != word) return false;
    advance();
    return true;
  }

  /// Over one token, or over a bracket with all that is in it.
  void skip_brackets() {
    int depth = 0;
    do {
      is_lost_ |= token_.empty();
      depth += token_ == "(" || token_ == "[" || token_ == "{"   ? 1
               : token_ == ")" || token_ == "]" || token_ == "}" ? -1
                                                                 : 0;
      advance();
    } while (depth > 0 && !is_lost_);
  }

  void skip_label() {
    if (accept(":")) advance();
  }

  void read_simple(Statement& simple) {
    bool has_value = false;
    while (!is_lost_ && !accept(";")) {
      has_value |= token_ == "=";
      if (!has_value && token_ != "<") simple.targets.push_back(token_);
      !has_value&& token_ == "{" ? advance() : skip_brackets();
    }
    if (!has_value) simple.targets.clear();
    simple.span.end = end_;
  }

  void read_arms(Statement& choice) {
    Statement otherwise;
    while (!is_lost_ && !accept("endcase")) {
      if (accept("default")) {
        accept(":");
        otherwise = statement();
        continue;
      }
      while (!is_lost_ && !accept(":")) skip_brackets();
      choice.parts.push_back(statement());
    }
    choice.parts.push_back(std::move(otherwise));
  }

  void read_compound(Statement& compound, std::string_view keyword) {
    advance();
    skip_brackets();
    compound.span.end = end_;
    compound.kind = keyword == "if"               ? Statement::Kind::If
                    : keyword.starts_with("case") ? Statement::Kind::Case
                                                  : Statement::Kind::Other;
    if (compound.kind == Statement::Kind::Case) return read_arms(compound);
    compound.parts.push_back(statement());
    if (keyword == "if") compound.parts.push_back(accept("else") ? statement() : Statement());
  }

  Statement statement() {
    constexpr std::array<std::string_view, 7> kCompound{"if", "case", "casez", "casex", "for", "while", "repeat"};
    while (token_ == "(" || token_ == "unique" || token_ == "priority") skip_brackets();
    is_lost_ |= token_.empty() || token_.starts_with('`') || depth_ == kDeepest;
    if (is_lost_) return {};
    ++depth_;
    Statement read{.span = {&file_, static_cast<std::uint32_t>(token_.data() - code_.data()), 0}};
    if (accept("begin")) {
      read.kind = Statement::Kind::Block;
      for (skip_label(); !is_lost_ && !accept("end");) read.parts.push_back(statement());
      skip_label();
    } else if (contains(kCompound, token_)) {
      read_compound(read, token_);
    } else {
      read_simple(read);
    }
    for (const Statement& part : read.parts) append(read.targets, part.targets);
    sort_unique(read.targets);
    --depth_;
    return read;
  }

  const SourceFile& file_;
  std::string_view code_;
  std::string_view token_;
  /// Of the token before.
  std::uint32_t end_ = 0;
  std::size_t depth_ = 0;
  bool is_lost_ = false;
};

}  // namespace

std::optional<Statement> always_block_at(Places& places, const Span& line) {
  if (line.file == nullptr || line.text().find("always") == std::string_view::npos) return {};
  return StatementReader(*line.file, places.code_of(*line.file), line.begin).block();
}

}  // namespace hypersafe::verilog
