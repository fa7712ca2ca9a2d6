#pragma once

#include <boost/spirit/home/x3/auxiliary/eps.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/directive/expect.hpp>
#include <boost/spirit/home/x3/directive/with.hpp>
#include <boost/spirit/home/x3/nonterminal.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <string>

#include "base/deep_stack.hpp"
#include "formats/scanner.hpp"

/// Terminals that connect an X3 grammar to a state object with a `scanner`.
///
/// Tokens act on the state as they match and nothing is rolled back, so a grammar built from these must never
/// backtrack over a token: one token picks each alternative, and `>` follows it.
namespace hypersafe::grammar {

namespace x3 = boost::spirit::x3;

struct StateTag;

template <class Match>
struct Terminal : x3::parser<Terminal<Match>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  constexpr Terminal(const char* description, Match matcher) : name(description), match(matcher) {}

  template <class Context, class RuleContext, class Attribute>
  bool parse(const char*& first, const char* const& /*last*/, const Context& context, RuleContext& /*rule*/,
             Attribute& /*attribute*/) const {
    auto& state = x3::get<StateTag>(context);
    const bool matched = std::invoke(match, state);
    first = state.scanner.rest().data();
    return matched;
  }

  const char* name;
  Match match;
};

/// Matches nothing, and calls `action` on the state.
template <class Action>
constexpr auto act(Action action) {
  return Terminal("", [action](auto& state) {
    std::invoke(action, state);
    return true;
  });
}

/// `quoted` is the token as messages show it: "';'".
constexpr auto token(const char* quoted) {
  const std::string_view text(quoted + 1, std::char_traits<char>::length(quoted) - 2);
  return Terminal(quoted, [text](auto& state) { return state.scanner.take(text); });
}

constexpr auto end_of_file(const char* instead) {
  return Terminal(instead, [](auto& state) { return state.scanner.rest().empty(); });
}

/// Wraps each recursion of a grammar: it counts the nesting and keeps the stack from overflowing.
template <class Subject>
struct Nested : x3::unary_parser<Subject, Nested<Subject>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  constexpr explicit Nested(const Subject& inner) : x3::unary_parser<Subject, Nested<Subject>>(inner) {}

  template <class Context, class RuleContext, class Attribute>
  bool parse(const char*& first, const char* const& last, const Context& context, RuleContext& rule,
             Attribute& attribute) const {
    Scanner& scanner = x3::get<StateTag>(context).scanner;
    scanner.open_bracket();
    const bool matched = with_enough_stack([&] { return this->subject.parse(first, last, context, rule, attribute); });
    scanner.close_bracket();
    return matched;
  }
};

/// Runs a grammar that ends in `end_of_file`. A failed expectation becomes `state.expected(what)`.
template <class Grammar, class State>
void run(const Grammar& grammar, State& state) {
  const std::string_view text = state.scanner.rest();
  const char* first = text.data();
  try {
    x3::parse(first, text.data() + text.size(), x3::with<StateTag>(state)[grammar]);
  } catch (const x3::expectation_failure<const char*>& failure) {
    throw state.expected(failure.which());
  }
}

}  // namespace hypersafe::grammar

namespace boost::spirit::x3 {

template <class Match>
struct get_info<hypersafe::grammar::Terminal<Match>> {
  std::string operator()(const hypersafe::grammar::Terminal<Match>& terminal) const { return terminal.name; }
};

// Without these, X3 describes a parser by the name of its C++ type.
template <class Left, class Right>
struct get_info<sequence<Left, Right>> {
  std::string operator()(const sequence<Left, Right>& both) const {
    const std::string first = what(both.left);
    return first.empty() ? what(both.right) : first;
  }
};

template <class Left, class Right>
struct get_info<alternative<Left, Right>> {
  std::string operator()(const alternative<Left, Right>& either) const {
    const std::string first = what(either.left);
    const std::string second = what(either.right);
    return first.empty() || second.empty() ? first + second : first + " or " + second;
  }
};

template <class Parser>
requires std::is_base_of_v<unary_parser<typename Parser::subject_type, Parser>, Parser>
struct get_info<Parser> {
  std::string operator()(const Parser& wrapper) const { return what(wrapper.subject); }
};

template <>
struct get_info<eps_parser> {
  std::string operator()(const eps_parser& /*nothing*/) const { return ""; }
};

}  // namespace boost::spirit::x3
