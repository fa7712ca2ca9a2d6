#include <fmt/core.h>

#include <map>

#include "base/collections.hpp"
#include "base/pages.hpp"
#include "formats/readers.hpp"
#include "formats/x3.hpp"
#include "source/limits.hpp"

namespace hypersafe {
namespace {

namespace x3 = grammar::x3;
using grammar::act;
using grammar::Terminal;
using grammar::token;

struct Reference {
  Value state;
  Span span;
};

struct Field {
  std::string name;
  Type type;
  Span span;
};

struct State {
  Span span;
  std::map<std::size_t, Value> values;  ///< by field
  std::vector<Reference> successors;
};

/// `--BODY--` and `--END--` look like comments, and the scanner passes over them as such.
struct Parse {
  explicit Parse(const SourceFile& file) : scanner(file, plain_name_length) {}

  Error expected(std::string_view what) const { return scanner.expected(what); }
  std::string quoted() const { return std::string(scanner.last().text().substr(1, scanner.last().text().size() - 2)); }

  bool take_number() {
    const bool negative = scanner.take("-");
    const std::optional<Value> digits = scanner.take_number();
    if (negative && !digits) throw expected("a number");
    number = negative ? -*digits : digits.value_or(0);
    return digits.has_value();
  }

  void declare_field() {
    if (!field_named.emplace(quoted(), fields.size()).second)
      throw Error(scanner.last(), "this name is declared twice");
    fields.push_back({quoted(), {Type::Boolean}, scanner.last()});
  }

  void select_field() {
    const auto found = field_named.find(quoted());
    if (found == field_named.end()) throw Error(scanner.last(), fmt::format("'{}' is not declared", quoted()));
    field = found->second;
  }

  void set_field(Type::Kind kind, Value value) {
    if (field >= fields.size()) throw Error(scanner.last(), "no proposition has this number");
    if (fields[field].type.kind != kind) {
      throw Error(scanner.last(), fmt::format("'{}' is {}", fields[field].name, fields[field].type.name()));
    }
    current->values[field] = value;
  }

  void begin_state() {
    if (number < 0 || number > static_cast<Value>(limits::kExplicitStateNumber)) {
      throw Error(scanner.last(), fmt::format("a state's number must be 0 to {}", limits::kExplicitStateNumber));
    }
    if (states.contains(number)) throw Error(scanner.last(), fmt::format("state {} is declared twice", number));
    current = &(states[number] = {scanner.last(), {}, {}});
  }

  Scanner scanner;
  Value number = 0;
  std::size_t field = 0;
  std::vector<Field> fields;
  std::map<std::string, std::size_t> field_named;
  std::vector<Reference> initial;
  std::map<Value, State> states;
  State* current = nullptr;
};

constexpr auto number = Terminal("a number", &Parse::take_number);
constexpr auto quoted = Terminal("a quoted name", [](Parse& p) { return p.scanner.take_quoted(); });
constexpr auto colon = token("':'");

const auto type = Terminal("'Int' or 'Bool'", [](Parse& p) {
  if (p.scanner.sees("Int")) p.fields.back().type = {Type::Integer};
  return p.scanner.take("Int") || p.scanner.take("Bool");
});
const auto value = Terminal("a number, 'true' or 'false'", [](Parse& p) {
  if (p.take_number()) {
    p.set_field(Type::Integer, p.number);
  } else if (p.scanner.take("true") || p.scanner.take("false")) {
    p.set_field(Type::Boolean, p.scanner.last().text() == "true" ? 1 : 0);
  } else {
    return false;
  }
  return true;
});
const auto true_proposition = act([](Parse& p) {
  p.field = clamped_size(static_cast<std::uint64_t>(p.number));
  p.set_field(Type::Boolean, 1);
});

const auto header =
    (token("'Variables'") > colon > *(token("'('") > quoted > act(&Parse::declare_field) > type > token("')'"))) |
    (token("'AP'") > colon > *(quoted > act(&Parse::declare_field)));
const auto add_initial = act([](Parse& p) { p.initial.push_back({p.number, p.scanner.last()}); });
const auto add_successor = act([](Parse& p) { p.current->successors.push_back({p.number, p.scanner.last()}); });
const auto label =
    (token("'('") > quoted > act(&Parse::select_field) > value > token("')'")) | (number > true_proposition);
const auto state = token("'State'") > colon > number > act(&Parse::begin_state) > token("'{'") > *label > token("'}'") >
                   *(number > add_successor);
const auto system_file = header > token("'Init'") > colon > number > add_initial > *(number > add_initial) > *state
                         > grammar::end_of_file("'State:' or '--END--'");

class Builder {
 public:
  Builder(Context& context, const Parse& parse) : exprs_(context.exprs), parse_(parse) {}

  Model build() {
    Assignment initial{0, {}, parse_.initial[0].span};
    for (const Reference& reference : parse_.initial)
      initial.choices.push_back(Choice::of(exprs_.constant(checked(reference))));
    std::string name = "state";
    while (parse_.field_named.contains(name)) name += '#';
    model_.declare(exprs_, {name, Variable::Kind::State, {Type::Integer}, Domain(Interval{0, last_state()}), {}});
    model_.initial.assignments.push_back(std::move(initial));
    add_successors();
    for (std::size_t field = 0; field < parse_.fields.size(); ++field) add_field(field);
    return std::move(model_);
  }

 private:
  Value last_state() const { return parse_.states.rbegin()->first; }
  std::vector<Value> per_state() const { return std::vector<Value>(static_cast<std::size_t>(last_state()) + 1); }

  Value checked(const Reference& reference) const {
    if (parse_.states.contains(reference.state)) return reference.state;
    throw Error(reference.span, fmt::format("state {} is not declared", reference.state));
  }

  void add_successors() {
    std::vector<Value> firsts = per_state();
    std::vector<Value> degrees = per_state();
    std::vector<Value> targets{0};
    for (const auto& [id, declared] : parse_.states) {
      firsts[id] = static_cast<Value>(targets.size());
      degrees[id] = static_cast<Value>(declared.successors.size());
      for (const Reference& successor : declared.successors) targets.push_back(checked(successor));
    }
    const Value widest = *std::max_element(degrees.begin(), degrees.end());
    const bool has_dead_end = std::any_of(parse_.states.begin(), parse_.states.end(),
                                          [](const auto& entry) { return entry.second.successors.empty(); });
    const ExprId first = exprs_.make(Op::Lookup, model_.variables[0].now, exprs_.add_table(std::move(firsts)));
    const ExprId degree = exprs_.make(Op::Lookup, model_.variables[0].now, exprs_.add_table(std::move(degrees)));
    const ExprId all_targets = exprs_.add_table(std::move(targets));
    Assignment next;
    for (Value i = 0; i < std::max<Value>(widest, 1); ++i) {
      const ExprId target = exprs_.make(Op::Lookup, exprs_.make(Op::Add, first, exprs_.constant(i)), all_targets);
      next.choices.push_back({i == 0 ? kTrue : exprs_.less(exprs_.constant(i), degree), target, target});
    }
    model_.next.assignments.push_back(std::move(next));
    if (has_dead_end) model_.next.constraints.push_back(exprs_.less(exprs_.constant(0), degree));
  }

  void add_field(std::size_t index) {
    const Field& field = parse_.fields[index];
    std::vector<Value> values = per_state();
    for (const auto& [id, declared] : parse_.states) {
      if (const auto found = declared.values.find(index); found != declared.values.end()) {
        values[id] = found->second;
      } else if (field.type.kind == Type::Integer) {
        throw Error(declared.span, fmt::format("state {} gives no value for '{}'", id, field.name));
      }
    }
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    const Domain domain(field.type.kind == Type::Boolean ? Interval{0, 1} : Interval{*low, *high});
    const VarId id = model_.declare(exprs_, {field.name, Variable::Kind::State, field.type, domain, field.span});
    const ExprId table = exprs_.add_table(std::move(values));
    const Variable& position = model_.variables[0];
    model_.initial.assignments.push_back({id, {Choice::of(exprs_.make(Op::Lookup, position.now, table))}, field.span});
    model_.next.assignments.push_back({id, {Choice::of(exprs_.make(Op::Lookup, position.next, table))}, field.span});
  }

  Exprs& exprs_;
  const Parse& parse_;
  Model model_;
};

}  // namespace

Model read_explicit_system(Context& context, const SourceFile& file) {
  Parse parse(file);
  grammar::run(system_file, parse);
  // Without this, a file cut short would pass for a smaller system.
  if (file.text().find("--END--", parse.scanner.last().end) == std::string_view::npos)
    throw parse.expected("'--END--'");
  return Builder(context, parse).build();
}

}  // namespace hypersafe
