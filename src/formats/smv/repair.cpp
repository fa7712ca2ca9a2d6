#include "formats/smv/repair.hpp"

#include <fmt/core.h>

#include <deque>

#include "base/collections.hpp"
#include "formats/scanner.hpp"
#include "formats/smv/keywords.hpp"

namespace hypersafe::smv {
namespace {

/// Each repair costs a parse of the whole file, and nobody types a file larger than this.
constexpr std::size_t kLargestRepairedFile = 1 << 20;
constexpr std::size_t kMostRepairs = 24;
constexpr std::size_t kTokensLookedBack = 40;

constexpr auto kInnerKeywords =
    std::to_array<std::string_view>({"case", "esac", "array", "process", "record", "NAME", "WHEN", "DO", "END", "then",
                                     "elsif", "else", "end", "forall", "exists", "property"});

struct Repair {
  Span replaced;
  std::string text;
  Error error;
};

bool is_misspelling_of(std::string_view keyword, std::string_view word) {
  NearestName nearest(word);
  nearest.consider(keyword);
  const bool begins_alike = std::tolower(word[0]) == std::tolower(keyword[0]) ||
                            (word.size() + 1 >= keyword.size() && word.size() > 2 && keyword.ends_with(word.substr(2)));
  return word != keyword && word.size() > 1 && begins_alike && !nearest.hint().empty();
}

/// The tokens that lead to an error, of which the last is the one that the parser refused.
class TokensBeforeError {
 public:
  TokensBeforeError(const SourceFile& file, std::size_t offset) {
    for (Scanner scanner(file, plain_name_length); !scanner.rest().empty() && scanner.upcoming().begin <= offset;) {
      if (!scanner.take_name() && !scanner.take_quoted()) scanner.take(1);
      const Span token = tokens_.emplace_back(scanner.last());
      if (tokens_.size() > kTokensLookedBack) tokens_.pop_front();
      if (token.begin >= offset) break;
      if (token.text() == "case") open_cases_.push_back(token);
      if (token.text() == "esac" && !open_cases_.empty()) open_cases_.pop_back();
    }
  }

  /// The nearest to the error comes first.
  std::vector<Repair> repairs() const {
    std::vector<Repair> found;
    for (std::size_t index = tokens_.size(); index-- > 0 && found.size() < kMostRepairs;) {
      add_spellings(tokens_[index], found);
      add_section(index, found);
      add_case_end(tokens_[index], found);
    }
    return found;
  }

 private:
  std::string_view text_at(std::size_t index) const { return index < tokens_.size() ? tokens_[index].text() : ""; }

  static void add_spellings(const Span& token, std::vector<Repair>& found) {
    const auto add_among = [&](const auto& keywords) {
      for (const std::string_view keyword : keywords) {
        if (!is_misspelling_of(keyword, token.text())) continue;
        found.push_back({token, std::string(keyword),
                         Error(token, fmt::format("'{}' is no keyword; did you mean '{}'?", token.text(), keyword))});
      }
    };
    if (!is_letter(token.text()[0]) || contains(kSections, token.text()) || contains(kInnerKeywords, token.text()))
      return;
    add_among(kSections);
    add_among(kAddedSections);
    add_among(kInnerKeywords);
  }

  void add_section(std::size_t index, std::vector<Repair>& found) const {
    const Span& token = tokens_[index];
    const std::string_view after = token.file->text().substr(token.end);
    const std::string_view rest = after.substr(std::min(after.find_first_not_of(" \t"), after.size()));
    const bool assigns = (token.text() == "init" || token.text() == "next") && rest.starts_with('(');
    const bool declares = is_letter(token.text()[0]) && rest.starts_with(':') && !rest.starts_with(":=");
    const bool starts_statement =
        text_at(index - 1) == ";" || text_at(index - 1) == ")" || text_at(index - 2) == "MODULE";
    if (!starts_statement || !(assigns || declares) || !open_cases_.empty()) return;
    const std::string section = assigns ? "ASSIGN" : "VAR";
    found.push_back({{token.file, token.begin, token.begin},
                     section + ' ',
                     Error(token, fmt::format("'{}' is missing before this", section))});
  }

  void add_case_end(const Span& token, std::vector<Repair>& found) const {
    if (token.text() != ";" || open_cases_.empty() || token.begin < open_cases_.back().begin) return;
    for (const char* const text : {" esac;", " esac"}) {
      found.push_back(
          {{token.file, token.end, token.end},
           text,
           Error(token, "'esac' is missing after this").with_note(open_cases_.back(), "its 'case' is here")});
    }
  }

  std::deque<Span> tokens_;
  std::vector<Span> open_cases_;
};

std::size_t line_reached(const Repair& repair, const Parser& parse) {
  std::string text(repair.replaced.file->text());
  text.replace(repair.replaced.begin, repair.replaced.end - repair.replaced.begin, repair.text);
  try {
    parse(SourceFile("", std::move(text)));
    return SIZE_MAX;
  } catch (const Error& error) {
    return error.remark().location.line;
  }
}

}  // namespace

std::optional<Error> error_behind(const Error& error, const SourceFile& file, std::size_t offset, const Parser& parse) {
  if (file.text().size() > kLargestRepairedFile || !error.remark().message.starts_with("expected ")) return {};
  std::optional<Error> best;
  std::size_t furthest = error.remark().location.line;
  for (const Repair& repair : TokensBeforeError(file, offset).repairs()) {
    const std::size_t line = furthest == SIZE_MAX ? 0 : line_reached(repair, parse);
    if (line <= furthest) continue;
    furthest = line;
    best = repair.error;
  }
  return best;
}

}  // namespace hypersafe::smv
