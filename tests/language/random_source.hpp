#pragma once

#include <fmt/format.h>

#include <functional>
#include <map>
#include <set>
#include <utility>

#include "support/dice.hpp"

// Random models with parameters, types, functions, loops and actions. Each piece of text comes with a function that
// interprets it, which shares nothing with the reader.
namespace hypersafe::testing {

/// Scalars by their full names. A colour is its position in its type.
using Store = std::map<std::string, int>;
struct SourceFault {};

class RandomSource {
 public:
  static constexpr std::array kColours{"red", "green", "blue"};

  struct Step {
    /// It is written as results show it.
    std::string action;
    int pick = 0;
    Store next;
    auto operator<=>(const Step&) const = default;
  };

  /// Without `chooses`, no action assigns a set.
  RandomSource(unsigned seed, bool chooses) : dice_(seed), chooses_(chooses) {
    size_ = 2 + static_cast<int>(dice_.below(2));
    const bool is_set_outside = dice_.one_in(2);
    if (is_set_outside) parameters.push_back(fmt::format("N={}", size_));
    flag_ = dice_.one_in(2);
    text = fmt::format(
        "MODULE main\nPARAMETER N := {}; FLAG := {};\n"
        "TYPE place := 0 .. N - 1; colour := {{red, green, blue}}; cell := record v : 0..2; on : boolean; end;\n"
        "IVAR pick : boolean;\nFROZENVAR key : 0..1;\n"
        "VAR n : 0..3; c : colour; cells : array place of cell; spare : cell; marks : array colour of boolean;\n"
        "  trail : array 0..1 of boolean; w : unsigned word[2];\n",
        is_set_outside ? 7 : size_, flag_ ? "TRUE" : "FALSE");
    add_definitions();
    for (unsigned number = 0, count = 1 + dice_.below(3); number < count; ++number) add_action(number);
    // It settles that every variable is one of the actions'.
    text +=
        "ACTION never WHEN FALSE DO n := 0; c := red; cells[0].v := 0; spare.on := FALSE; marks[red] := FALSE; w := "
        "0ud2_0; END\n";
    has_idle = !dice_.one_in(4);
    if (has_idle) {
      text += "ACTION idle DO END\n";
      actions_.push_back(
          {"idle", {}, [](const View&) { return 1; }, [](const View& view) { return std::vector{*view.store}; }});
    }
    add_assignments();
    add_specs();
  }

  std::string text;
  std::vector<std::string> parameters;
  bool has_idle = false;

  std::vector<Store> initial() const {
    Store store{{"n", 0}, {"c", 1}, {"spare.v", 1}, {"spare.on", 0}, {"trail[0]", 0}, {"trail[1]", 0}, {"w", 0}};
    for (int i = 0; i < size_; ++i)
      store.insert({{fmt::format("cells[{}].v", i), i}, {fmt::format("cells[{}].on", i), i == 0}});
    for (const char* colour : kColours) store[fmt::format("marks[{}]", colour)] = 0;
    std::vector stores{store, store};
    stores[0]["key"] = 0;
    stores[1]["key"] = 1;
    return stores;
  }

  /// Throws SourceFault.
  std::set<Step> steps(const Store& store) const {
    std::set<Step> all;
    for (const int pick : {0, 1}) {
      for (const Action& action : actions_) {
        for_each_call(action, {&store, pick}, [&](const View& view, const std::string& call) {
          if (action.guard(view) == 0) return;
          for (Store next : action.body(view)) {
            next["trail[0]"] = action.name == "a0" ? 1 : trail_(View{&store, pick});
            next["trail[1]"] = store.at("trail[0]");
            all.insert({call, pick, next});
          }
        });
      }
    }
    return all;
  }

  /// It is the value of the INVARSPEC. Throws SourceFault.
  bool meets_invariant(const Store& store) const { return invariant_({&store}) != 0; }

 private:
  struct View {
    const Store* store = nullptr;
    int pick = 0;
    /// A parameter of a function is evaluated where it is used.
    std::map<std::string, std::function<int()>> locals;
    std::function<std::string()> cell;

    View with(const std::string& name, int value) const {
      View inner = *this;
      inner.locals[name] = [value] { return value; };
      return inner;
    }
  };
  template <class T>
  struct Piece {
    std::string text;
    std::function<T(const View&)> run;
  };
  using Expression = Piece<int>;
  /// It gives the name of what it stands for.
  using Place = Piece<std::string>;
  using Statement = Piece<std::vector<Store>>;
  enum Sort { Number, Truth, Colour };
  struct Local {
    std::string name;
    Sort sort;
  };
  struct Action {
    std::string name;
    std::vector<Local> parameters;
    std::function<int(const View&)> guard;
    std::function<std::vector<Store>(const View&)> body;
  };

  int count_of(Sort sort) const { return sort == Number ? size_ : sort == Truth ? 2 : 3; }
  static const char* type_of(Sort sort) { return sort == Number ? "place" : sort == Truth ? "boolean" : "colour"; }
  static std::string literal(Sort sort, int value) {
    return sort == Number ? std::to_string(value) : sort == Colour ? kColours.at(value) : value != 0 ? "TRUE" : "FALSE";
  }
  Sort any_sort() { return static_cast<Sort>(dice_.below(3)); }

  void for_each_call(const Action& action, const View& view,
                     const std::function<void(const View&, const std::string&)>& visit,
                     std::vector<std::string> given = {}) const {
    if (given.size() == action.parameters.size())
      return visit(view, given.empty() ? action.name : fmt::format("{}({})", action.name, fmt::join(given, ", ")));
    const Local& parameter = action.parameters[given.size()];
    given.emplace_back();
    for (int value = 0; value < count_of(parameter.sort); ++value) {
      given.back() = parameter.name + " = " + literal(parameter.sort, value);
      for_each_call(action, view.with(parameter.name, value), visit, given);
    }
  }

  /// The result mostly lies below `bound`.
  Expression below(int bound, unsigned depth) {
    Expression value = expression(Number, depth);
    if (may_fault_ && dice_.one_in(25)) return value;
    return {fmt::format("({} mod {})", value.text, bound), [=](const View& view) { return value.run(view) % bound; }};
  }

  Place cell(unsigned depth, bool is_target) {
    if (has_cell_ && dice_.one_in(2)) return {"x", [](const View& view) { return view.cell(); }};
    if (depth == 0 || dice_.one_in(4)) return {"spare", [](const View&) { return "spare"; }};
    if (!is_target && dice_.one_in(5)) {
      const Expression test = expression(Truth, depth - 1);
      const Place then = cell(depth - 1, false);
      const Place otherwise = cell(depth - 1, false);
      return {fmt::format("({} ? {} : {})", test.text, then.text, otherwise.text),
              [=](const View& view) { return test.run(view) != 0 ? then.run(view) : otherwise.run(view); }};
    }
    const Expression index = below(size_, depth - 1);
    return {dice_.one_in(4) ? "cell_at(" + index.text + ')' : "cells[" + index.text + ']',
            [=, size = size_](const View& view) {
              if (index.run(view) >= size) throw SourceFault();
              return fmt::format("cells[{}]", index.run(view));
            }};
  }

  Place scalar(Sort sort, unsigned depth, bool is_target) {
    if (sort == Colour || (sort == Number && dice_.one_in(2))) {
      std::string name = sort == Colour ? "c" : "n";
      return {name, [=](const View&) { return name; }};
    }
    if (sort == Truth && depth != 0 && dice_.one_in(2)) {
      const Expression index = expression(Colour, depth - 1);
      return {"marks[" + index.text + ']',
              [=](const View& view) { return fmt::format("marks[{}]", kColours.at(index.run(view))); }};
    }
    const Place record = cell(depth, is_target);
    const std::string field = sort == Number ? ".v" : ".on";
    return {record.text + field, [=](const View& view) { return record.run(view) + field; }};
  }

  Expression leaf(Sort sort, unsigned depth) {
    const auto stored = [](const std::string& text, const std::string& name) {
      return Expression{text, [=](const View& view) { return view.store->at(name); }};
    };
    const unsigned kind = dice_.below(10);
    for (auto local = locals_.rbegin(); kind < 4 && local != locals_.rend(); ++local) {
      if (local->sort == sort && !dice_.one_in(4))
        return {local->name, [name = local->name](const View& view) { return view.locals.at(name)(); }};
    }
    if (kind == 4 && sort == Number) return dice_.one_in(2) ? stored("key", "key") : stored("toint(w)", "w");
    if (kind == 4 && sort == Truth && reads_inputs_) return {"pick", [](const View& view) { return view.pick; }};
    if (kind == 5 && sort == Truth)
      return dice_.one_in(2) ? stored("trail[1]", "trail[1]")
                             : Expression{"FLAG", [flag = flag_](const View&) { return flag; }};
    if (kind == 6) {
      const int value = static_cast<int>(dice_.below(count_of(sort)));
      return {literal(sort, value), [=](const View&) { return value; }};
    }
    const Place place = scalar(sort, depth, false);
    return {place.text, [=](const View& view) { return view.store->at(place.run(view)); }};
  }

  /// The index runs through a type, a set, or a range that starts at another index and may be empty.
  Piece<std::vector<int>> binding(Local& index) {
    index = {fmt::format("i{}", locals_.size()), any_sort()};
    const int count = count_of(index.sort);
    if (index.sort == Colour && dice_.one_in(3)) return {"{blue, red}", [](const View&) { return std::vector{2, 0}; }};
    const bool follows =
        index.sort == Number && !locals_.empty() && locals_.back().name[0] == 'i' && locals_.back().sort == Number;
    const std::string outer = follows ? locals_.back().name : "";
    return {follows ? outer + " + 1 .. N - 1" : type_of(index.sort), [=](const View& view) {
              std::vector<int> values;
              for (int value = follows ? view.locals.at(outer)() + 1 : 0; value < count; ++value)
                values.push_back(value);
              return values;
            }};
  }

  Expression quantified(Sort sort, unsigned depth) {
    const std::string word = sort == Number ? dice_.any_of({"count", "sum"}) : dice_.any_of({"forall", "exists"});
    Local index;
    const Piece<std::vector<int>> values = binding(index);
    locals_.push_back(index);
    const Expression body = expression(word == "sum" ? Number : Truth, depth);
    locals_.pop_back();
    return {fmt::format("{}({} in {} : {})", word, index.name, values.text, body.text), [=](const View& view) {
              int total = 0;
              for (const int value : values.run(view)) {
                const int own = body.run(view.with(index.name, value));
                if (sort == Truth && (own != 0) == (word == "exists")) return own;
                total += own;
              }
              return sort == Truth ? static_cast<int>(word == "forall") : total;
            }};
  }

  Expression call(Sort sort, unsigned depth) {
    if (dice_.one_in(3)) return definitions_.at(sort);
    const Expression number = expression(Number, depth);
    const Place record = cell(depth, false);
    return {fmt::format("f{}({}, {})", static_cast<int>(sort), number.text, record.text),
            [=, body = functions_.at(sort)](const View& view) {
              return body(
                  {view.store, view.pick, {{"k", [&] { return number.run(view); }}}, [&] { return record.run(view); }});
            }};
  }

  Expression comparison(unsigned depth) {
    if (dice_.one_in(6)) {
      const Place left = cell(depth, false);
      const Place right = cell(depth, false);
      return {fmt::format("({} = {})", left.text, right.text), [=](const View& view) {
                const auto agree = [&](const char* field) {
                  return view.store->at(left.run(view) + field) == view.store->at(right.run(view) + field);
                };
                return agree(".v") && agree(".on");
              }};
    }
    const Sort sort = any_sort();
    const std::string sign = sort == Number ? dice_.any_of({"=", "<", "!="}) : dice_.any_of({"=", "!="});
    const Expression left = expression(sort, depth);
    const Expression right = expression(sort, depth);
    return {fmt::format("({} {} {})", left.text, sign, right.text), [=](const View& view) {
              const int difference = left.run(view) - right.run(view);
              return sign == "<" ? difference < 0 : (difference == 0) == (sign == "=");
            }};
  }

  Expression expression(Sort sort, unsigned depth) {
    const unsigned kind = depth == 0 ? 0 : dice_.below(9);
    if (kind == 1 && sort != Colour) return quantified(sort, depth - 1);
    if (kind == 2 && functions_.contains(sort)) return call(sort, depth - 1);
    if ((kind == 3 || kind == 4) && sort == Truth) return comparison(depth - 1);
    if (kind < 5 || (kind != 5 && sort == Colour)) return leaf(sort, depth);
    const Expression left = expression(sort, depth - 1);
    const Expression right = expression(sort, depth - 1);
    if (kind == 5) {
      const Expression test = expression(Truth, depth - 1);
      return {fmt::format("({} ? {} : {})", test.text, left.text, right.text),
              [=](const View& view) { return test.run(view) != 0 ? left.run(view) : right.run(view); }};
    }
    const std::string sign = sort == Number ? "+" : dice_.any_of({"&", "|", "| !"});
    return {fmt::format("({} {} {})", left.text, sign, right.text), [=](const View& view) -> int {
              if (sign == "+") return left.run(view) + right.run(view);
              return sign == "&" ? left.run(view) != 0 && right.run(view) != 0
                                 : left.run(view) != 0 || (right.run(view) != 0) == (sign == "|");
            }};
  }

  Statement scalar_assignment() {
    const Sort sort = any_sort();
    const Place target = scalar(sort, 2, true);
    std::vector<Expression> members;
    std::vector<std::string> texts;
    while (members.empty() || (chooses_ && choices_ < 2 && dice_.one_in(6))) {
      texts.push_back(members.emplace_back(sort == Number ? below(3, 2) : expression(sort, 2)).text);
      choices_ += members.size() - 1 + (members.size() > 1 ? locals_.size() : 0);
    }
    return {fmt::format(fmt::runtime(members.size() == 1 ? "{} := {};" : "{} := {{{}}};"), target.text,
                        fmt::join(texts, ", ")),
            [=](const View& view) {
              std::vector stores(members.size(), *view.store);
              for (std::size_t i = 0; i < members.size(); ++i) {
                const std::string name = target.run(view);
                if ((stores[i][name] = members[i].run(view)) > (name == "n" ? 3 : 2)) throw SourceFault();
              }
              return stores;
            }};
  }

  Statement whole_assignment() {
    if (dice_.one_in(4)) {
      const Expression value = expression(Truth, 2);
      return {fmt::format("marks := {};", value.text), [=](const View& view) {
                Store store = *view.store;
                for (const char* colour : kColours) store[fmt::format("marks[{}]", colour)] = value.run(view);
                return std::vector{store};
              }};
    }
    const bool fills = dice_.one_in(4);
    const Place target = cell(2, true);
    const Place value = cell(2, false);
    return {fmt::format("{} := {};", fills ? "cells" : target.text, value.text), [=, size = size_](const View& view) {
              Store store = *view.store;
              for (int i = 0; i < size; ++i) {
                for (const char* field : {".v", ".on"})
                  store[(fills ? fmt::format("cells[{}]", i) : target.run(view)) + field] =
                      view.store->at(value.run(view) + field);
              }
              return std::vector{store};
            }};
  }

  static std::vector<Store> run_on(const std::vector<Store>& stores, const Statement& statement, View view) {
    std::set<Store> results;
    for (const Store& store : stores) {
      view.store = &store;
      for (const Store& result : statement.run(view)) results.insert(result);
    }
    return {results.begin(), results.end()};
  }

  Statement branches(unsigned depth) {
    std::vector<std::pair<Expression, Statement>> arms;
    std::string own;
    for (bool goes_on = true; goes_on;) {
      const bool is_else = !arms.empty() && dice_.one_in(2);
      const Expression test = is_else ? Expression{"", [](const View&) { return 1; }} : expression(Truth, 2);
      own += is_else ? " else " : fmt::format("{} {} then ", arms.empty() ? "if" : " elsif", test.text);
      own += arms.emplace_back(test, block(depth)).second.text;
      goes_on = !is_else && dice_.one_in(2);
    }
    return {own + " end;", [=](const View& view) {
              const auto taken =
                  std::find_if(arms.begin(), arms.end(), [&](const auto& arm) { return arm.first.run(view) != 0; });
              return taken == arms.end() ? std::vector{*view.store} : taken->second.run(view);
            }};
  }

  Statement statement(unsigned depth) {
    const unsigned kind = dice_.below(depth == 0 ? 6 : 9);
    if (kind < 4) return scalar_assignment();
    if (kind == 4) return whole_assignment();
    if (kind == 5) {
      return {"w := (w << 1) xor (w + 0ud2_1);", [](const View& view) {
                Store store = *view.store;
                store["w"] = (store["w"] << 1 ^ (store["w"] + 1)) % 4;
                return std::vector{store};
              }};
    }
    if (kind < 8) return branches(depth - 1);
    Local index;
    const Piece<std::vector<int>> values = binding(index);
    locals_.push_back(index);
    const Statement body = block(depth - 1);
    locals_.pop_back();
    return {fmt::format("for {} in {} do {} end;", index.name, values.text, body.text), [=](const View& view) {
              std::vector stores{*view.store};
              for (const int value : values.run(view)) stores = run_on(stores, body, view.with(index.name, value));
              return stores;
            }};
  }

  Statement block(unsigned depth) {
    std::vector<Statement> statements;
    std::string own;
    for (unsigned count = dice_.below(3) + depth / 2; count != 0; --count)
      own += statements.emplace_back(statement(depth)).text + ' ';
    return {own, [=](const View& view) {
              std::vector stores{*view.store};
              for (const Statement& one : statements) stores = run_on(stores, one, view);
              return stores;
            }};
  }

  void add_definitions() {
    text += "DEFINE cell_at(k) := cells[k];\n";
    for (const Sort sort : {Number, Truth, Colour}) {
      const Expression plain = expression(sort, 2);
      locals_ = {{"k", Number}};
      has_cell_ = true;
      const Expression body = expression(sort, 3);
      locals_.clear();
      has_cell_ = false;
      text += fmt::format("  d{0} := {1};\n  f{0}(k, x) := {2};\n", static_cast<int>(sort), plain.text, body.text);
      definitions_[sort] = {fmt::format("d{}", static_cast<int>(sort)), plain.run};
      functions_[sort] = body.run;
    }
  }

  void add_action(unsigned number) {
    std::vector<std::string> declared;
    while (locals_.size() < 2 && !dice_.one_in(3)) {
      const Local& parameter = locals_.emplace_back(Local{fmt::format("p{}", locals_.size()), any_sort()});
      declared.push_back(parameter.name + " : " + type_of(parameter.sort));
    }
    may_fault_ = reads_inputs_ = true;
    const Expression guard = dice_.one_in(4) ? Expression{"", [](const View&) { return 1; }} : expression(Truth, 2);
    choices_ = 0;
    const Statement body = block(2);
    may_fault_ = reads_inputs_ = false;
    text += fmt::format("ACTION a{}({}) {} {} DO\n  {}\nEND\n", number, fmt::join(declared, ", "),
                        guard.text.empty() ? "" : "WHEN", guard.text, body.text);
    actions_.push_back({fmt::format("a{}", number), std::exchange(locals_, {}), guard.run, body.run});
  }

  void add_assignments() {
    const bool reads_guard = dice_.one_in(2);
    const Expression other = expression(Truth, 2);
    trail_ = !reads_guard ? other.run : [this](const View& view) {
      bool is_enabled = false;
      for_each_call(actions_[0], view, [&](const View& inner, const std::string&) {
        is_enabled = is_enabled || actions_[0].guard(inner) != 0;
      });
      return static_cast<int>(is_enabled);
    };
    text += fmt::format(
        "ASSIGN init(n) := 0; init(c) := green; init(marks) := FALSE; init(trail) := FALSE; init(w) := 0ud2_0;\n"
        "  init(spare.v) := 1; init(spare.on) := FALSE;\n"
        "  for i in place do init(cells[i].v) := i; init(cells[i].on) := i = 0; end;\n"
        "  for i in 0..1 do if i = 0 then next(trail[i]) := a0 | {}; else next(trail[i]) := trail[i - 1]; end; end;\n",
        reads_guard ? "enabled(a0)" : other.text);
  }

  /// They stand in the order in which NuSMV checks them.
  void add_specs() {
    const bool is_fair = dice_.one_in(2);
    const bool is_strongly_fair = is_fair && dice_.one_in(2);
    if (is_fair) text += is_strongly_fair ? "COMPASSION (enabled(a0), a0)\n" : "JUSTICE a0 | !enabled(a0)\n";
    const auto condition = [&] { return expression(Truth, 2).text; };
    if (!is_strongly_fair)
      text += fmt::format("SPEC {} {}\n", dice_.any_of({"AG EF", "EF", "AF", "EBF 1..2"}), condition());
    const std::string goal = condition();
    text += fmt::format("LTLSPEC {}\n", dice_.any_of({"G F " + goal, "G (a0 -> F [1,2] " + goal + ')', goal + " U a0",
                                                      "forall(i in place : G (cells[i].on -> O " + goal + "))"}));
    const Expression invariant = expression(Truth, 3);
    text += fmt::format("INVARSPEC {}\n", invariant.text);
    invariant_ = invariant.run;
  }

  Dice dice_;
  bool chooses_;
  int size_ = 0;
  bool flag_ = false;
  std::vector<Action> actions_;
  std::map<Sort, Expression> definitions_;
  std::map<Sort, std::function<int(const View&)>> functions_;
  std::function<int(const View&)> trail_;
  std::function<int(const View&)> invariant_;

  // These say what may stand in the piece that is being made.
  std::vector<Local> locals_;
  bool has_cell_ = false;
  bool reads_inputs_ = false;
  bool may_fault_ = false;
  std::size_t choices_ = 0;
};

}  // namespace hypersafe::testing
