#include <fmt/core.h>

#include <set>

#include "base/deep_stack.hpp"
#include "formats/verilog/slang/code_reader.hpp"

namespace hypersafe::verilog {
namespace {

/// These members do nothing by themselves, or slang has applied them.
const std::set<std::string_view> kInertMembers{
    "AnonymousProgram", "AssertionPort",   "Checker",         "ClassType",         "CovergroupType",  "DefParam",
    "ElabSystemTask",   "EmptyMember",     "ExplicitImport",  "ForwardingTypedef", "GenericClassDef", "Genvar",
    "LetDecl",          "MethodPrototype", "ModportClocking", "NetType",           "PatternVar",      "Primitive",
    "Property",         "Sequence",        "SpecifyBlock",    "WildcardImport"};

Direction direction_at(Json json) {
  const std::string_view text = text_at(json, "direction");
  return text == "In"      ? Direction::In
         : text == "Out"   ? Direction::Out
         : text == "InOut" ? Direction::InOut
                           : Direction::Reference;
}

std::optional<Strengths> strengths_at(Json json) {
  static const std::map<std::string_view, Strength> kNames{{"HighZ", Strength::HighZ},
                                                           {"Weak", Strength::Weak},
                                                           {"Pull", Strength::Pull},
                                                           {"Strong", Strength::Strong},
                                                           {"Supply", Strength::Supply}};
  auto low = kNames.find(optional_text_at(json, "driveStrength0"));
  auto high = kNames.find(optional_text_at(json, "driveStrength1"));
  if (low == kNames.end() && high == kNames.end()) return {};
  return Strengths{(low != kNames.end() ? low : high)->second, (high != kNames.end() ? high : low)->second};
}

std::vector<std::string> attributes_at(Json json) {
  std::vector<std::string> names;
  for (const Json attribute : list_at(json, "attributes")) {
    const std::string_view value = text_at(attribute, "value");
    if (value != "0" && value != "1'b0") names.emplace_back(text_at(attribute, "name"));
  }
  return names;
}

/// Code may name what is declared after it. So the scopes are walked once for their symbols, and what holds a type or
/// code is left for later.
class TreeReader {
 public:
  /// `misfolded` has the subroutines that slang is known to evaluate wrongly, and gets those that are found.
  TreeReader(Tree& tree, SourceFiles& files, std::set<Address>& misfolded, const Budget& budget)
      : tree_(tree), files_(files), misfolded_(misfolded), types_(tree), code_(tree, types_, files, budget) {}

  void read(Json json) {
    for (const Json definition : list_at(json, "definitions")) definitions_[definition["addr"]] = definition;
    tree_.root = &tree_.bodies.emplace_back();
    read_members(json["design"], scopes_.emplace_back(Scope{tree_.root}));
    for (const std::vector<Job>* jobs : {&declarations_, &uses_}) {
      for (const auto& [scope, work] : *jobs) {
        if (types_.scopes.empty() || types_.scopes.back() != scope->body) enter(*scope);
        const auto known = std::ssize(tree_.expressions);
        work();
        if (scope->subroutine && std::any_of(tree_.expressions.begin() + known, tree_.expressions.end(),
                                             std::mem_fn(&Expression::is_misfolded)))
          misfolded_.insert(*scope->subroutine);
      }
    }
  }

 private:
  struct Scope {
    Body* body = nullptr;
    /// It starts the names of the members, as `lanes[2].` does.
    std::string path;
    const Scope* parent = nullptr;
    std::optional<Address> subroutine;
    std::optional<Json> default_clock;
    std::optional<Json> default_disabled;
  };
  using Job = std::pair<const Scope*, std::function<void()>>;

  void enter(const Scope& innermost) {
    types_.scopes.clear();
    for (const Scope* scope = &innermost; scope != nullptr; scope = scope->parent)
      types_.scopes.insert(types_.scopes.begin(), scope->body);
  }

  Scope& inner_scope(const Scope& outer, const std::string& name, const char* separator = ".") {
    return scopes_.emplace_back(
        Scope{outer.body, name.empty() ? outer.path : outer.path + name + separator, &outer, outer.subroutine});
  }

  void read_members(Json owner, Scope& scope) {
    for (const Json member : list_at(owner, "members")) {
      with_enough_stack([&] {
        read_member(member, scope, std::string(optional_text_at(member, "name")));
        return true;
      });
    }
  }

  void read_member(Json member, Scope& scope, const std::string& name) {
    const std::string_view kind = text_at(member, "kind");
    if (kind == "Net" || kind == "Variable" || kind == "FormalArgument" || kind == "Iterator")
      return add_variable(member, scope);
    if (kind == "Parameter" || kind == "Specparam") return add_parameter(member, scope);
    if (kind == "Port" || kind == "MultiPort") return add_port(member, scope);
    if (kind == "ProceduralBlock" || kind == "ContinuousAssign" || kind == "CheckerInstance")
      return add_process(member, scope);
    if (kind == "Instance") return add_instance(member, scope, name);
    if (kind == "InstanceArray") return add_instance_array(member, scope, name);
    if (kind == "PrimitiveInstance" || kind == "NetAlias") return add_primitive(member, scope);
    if (kind == "GenerateBlock") return add_generate_block(member, scope, name);
    if (kind == "GenerateBlockArray") return add_generate_loop(member, scope, name);
    if (kind == "Subroutine") return add_subroutine(member, scope, name);
    if (kind == "EnumType") return add_enum(member, scope);
    if (kind == "TypeAlias" || kind == "TypeParameter") return types_.declare(member, *scope.body);
    if (kind == "ModportPort") return add_modport_port(member, scope);
    if (kind == "CompilationUnit" || kind == "Modport") return read_members(member, scope);
    if (kind == "Package") return read_members(member, inner_scope(scope, name, "::"));

    if (kind == "StatementBlock") {
      add_symbol(member, scope, Symbol::Kind::Block);
      read_members(member, inner_scope(scope, name.empty() ? name_for_unnamed_block(member, scope) : name));
    } else if (kind == "InterfacePort") {
      scope.body->interface_ports.push_back(
          {name, std::string(optional_text_at(member, "interfaceDef")), place_of(member, files_)});
    } else if (kind == "ClockingBlock") {
      // `default clocking name;` leaves no mark, so any clocking block stands in for a missing default.
      if (flag_at(member, "isDefault") || !scope.default_clock) scope.default_clock = member["event"];
    } else if (kind == "defaultDisable") {
      scope.default_disabled = member["expr"];
    } else if (!kInertMembers.contains(kind)) {
      throw Error(place_of(member, files_).span(), fmt::format("hypersafe cannot read this {}", words_for(kind)));
    }
  }

  /// What a block declares may hide a name around it, and must not take that name's place.
  std::string name_for_unnamed_block(Json block, const Scope& scope) {
    const std::vector<Json> members = list_at(block, "members");
    const auto gets_a_name = [](Json member) {
      return text_at(member, "kind") != "StatementBlock" && optional_text_at(member, "lifetime") != "Automatic";
    };
    if (std::none_of(members.begin(), members.end(), gets_a_name)) return "";
    return fmt::format("unnamed${}", ++unnamed_blocks_[{scope.body, scope.path}]);
  }

  Symbol& add_symbol(Json json, const Scope& scope, Symbol::Kind kind) {
    const std::string_view name = text_at(json, "name");
    Symbol& symbol = tree_.symbols.emplace_back(Symbol{kind, name.empty() ? "" : scope.path + std::string(name),
                                                       types_.other(), place_of(json, files_), scope.body});
    code_.symbols[json["addr"]] = &symbol;
    return symbol;
  }

  void add_variable(Json json, const Scope& scope) {
    const bool is_net = text_at(json, "kind") == "Net";
    const bool is_static = optional_text_at(json, "lifetime") == "Static";
    const bool is_local = scope.subroutine || (!is_net && !is_static);
    Symbol& symbol = add_symbol(json, scope,
                                is_local ? Symbol::Kind::Local
                                : is_net ? Symbol::Kind::Net
                                         : Symbol::Kind::Variable);
    symbol.is_static = is_static;
    symbol.is_escaped = text_at(json, "name").find_first_of(".[") != std::string_view::npos;
    symbol.is_implicit = flag_at(json, "isImplicit");
    symbol.attributes = attributes_at(json);
    symbol.strengths = strengths_at(json).value_or(Strengths());
    if (optional_at(json, "direction")) symbol.direction = direction_at(json);
    if (is_net) symbol.net_type = net_type_at(json["netType"]);
    if (!is_local) {
      symbol.slot = scope.body->signals.size();
      scope.body->signals.push_back(&symbol);
      signals_[{scope.body, symbol.name}] = &symbol;
    }
    declarations_.emplace_back(&scope, [this, json, &symbol] { symbol.type = types_.read(text_at(json, "type")); });
    if (optional_at(json, "initializer"))
      uses_.emplace_back(&scope, [this, json, &symbol] { symbol.value = code_.expression(json["initializer"]); });
  }

  static std::string_view net_type_at(Json json) {
    return json.is_string() ? json.get_string().value() : text_at(json, "name");
  }

  void add_parameter(Json json, const Scope& scope) {
    Symbol& symbol = add_symbol(json, scope, Symbol::Kind::Constant);
    symbol.is_overridable = !flag_at(json, "isLocal");
    if (!scope.subroutine) scope.body->constants.push_back(&symbol);
    declarations_.emplace_back(&scope, [this, json, &symbol] {
      symbol.type = types_.read(text_at(json, "type"));
      const Expression* const written = code_.expression_at(json, "initializer");
      symbol.value = written != nullptr && written->is_misfolded
                         ? written
                         : code_.constant(text_at(json, "value"), symbol.type, symbol.place);
      if (written != nullptr && is_ones_without_type(symbol, *written)) {
        symbol.value = &tree_.expressions.emplace_back(
            Expression{.is_misfolded = true,
                       .type = symbol.type,
                       .place = symbol.place,
                       .text = "'1 as a parameter without a type, which has 1 bit in some tools and 32 in others"});
      }
    });
  }

  /// The tree gives such a parameter the type `logic [31:0]`, so only the word before its name tells.
  static bool is_ones_without_type(const Symbol& parameter, const Expression& value) {
    const Span name = parameter.place.span();
    if (value.kind != Expression::Kind::Fill || value.digits != std::string(32, '1') || name.file == nullptr)
      return false;
    std::string_view before = name.file->text().substr(0, name.begin);
    before = before.substr(0, before.find_last_not_of(" \t\n") + 1);
    return before.ends_with("parameter") || before.ends_with("localparam") || before.ends_with('(');
  }

  void add_enum(Json json, const Scope& scope) {
    types_.declare(json, *scope.body);
    for (const Json value : list_at(json, "members")) {
      Symbol& symbol = add_symbol(value, scope, Symbol::Kind::Constant);
      if (!scope.subroutine) scope.body->constants.push_back(&symbol);
      declarations_.emplace_back(&scope, [this, json, value, &symbol] {
        symbol.type = types_.declared_at(json["addr"]);
        symbol.value = code_.constant(text_at(value, "value"), symbol.type, symbol.place);
      });
    }
  }

  void add_modport_port(Json json, const Scope& scope) {
    Symbol& symbol = add_symbol(json, scope, Symbol::Kind::Alias);
    uses_.emplace_back(&scope, [this, json, &symbol] {
      symbol.value = code_.expression_at(json, "explicitConnection");
      if (optional_at(json, "internalSymbol")) symbol.target = code_.symbol_at(json, "internalSymbol");
    });
  }

  void add_subroutine(Json json, const Scope& scope, const std::string& name) {
    Symbol& symbol = add_symbol(json, scope, Symbol::Kind::Subroutine);
    Scope& inner = inner_scope(scope, name);
    inner.subroutine = json["addr"].get_uint64();
    symbol.is_misfolded = misfolded_.contains(*inner.subroutine);
    read_members(json, inner);
    for (const Json member : list_at(json, "members")) {
      if (text_at(member, "kind") == "Variable" && text_at(member, "name") == name &&
          optional_text_at(member, "flags") == "compiler_generated")
        symbol.result = code_.symbols.at(member["addr"]);
    }
    for (const Json argument : list_at(json, "arguments")) {
      if (!code_.symbols.contains(argument["addr"])) add_variable(argument, inner);
      symbol.arguments.push_back(code_.symbols.at(argument["addr"]));
    }
    // A subroutine that is written in C has no code.
    if (optional_text_at(json, "flags").find("dpi") == std::string_view::npos)
      uses_.emplace_back(&inner, [this, json, &symbol] { symbol.code = code_.statement(json["body"]); });
  }

  /// The signal is found by its name, since the port of a shared body links to a copy that the tree lacks.
  Port port_of(Json json, const Body& body) {
    const auto signal = signals_.find({&body, std::string(name_in(optional_text_at(json, "internalSymbol")))});
    return {direction_at(json), signal == signals_.end() ? nullptr : signal->second, place_of(json, files_)};
  }

  void add_port(Json json, const Scope& scope) {
    uses_.emplace_back(&scope, [this, json, body = scope.body] {
      for (const Json part : text_at(json, "kind") == "Port" ? std::vector{json} : list_at(json, "ports")) {
        if (flag_at(part, "isNullPort")) continue;
        const Port& port = body->ports.emplace_back(port_of(part, *body));
        // The initialiser of an input is only a default for instances that leave it out.
        if (port.signal != nullptr && port.direction != Direction::In && optional_at(part, "initializer"))
          signals_.at({body, port.signal->name})->value = code_.expression(part["initializer"]);
      }
    });
  }

  void add_process(Json json, const Scope& scope) {
    const std::string_view kind = text_at(json, "kind");
    const std::string_view form = optional_text_at(json, "procedureKind");
    if (form == "Final") return;
    uses_.emplace_back(&scope, [this, json, kind, form, &scope] {
      Process process{.kind = form == "Initial"                        ? Process::Kind::Initial
                              : form == "Always" || form == "AlwaysFF" ? Process::Kind::Always
                                                                       : Process::Kind::Combinational,
                      .strengths = strengths_at(json).value_or(Strengths())};
      process.code = kind == "ProceduralBlock"    ? code_.statement(json["body"])
                     : kind == "ContinuousAssign" ? code_.evaluation_of(code_.expression(json["assignment"]))
                                                  : code_.unsupported_statement(json, "a checker");
      for (const Scope* own = &scope; own != nullptr && own->body == scope.body; own = own->parent) {
        if (own->default_clock && process.default_clock.empty())
          process.default_clock = code_.events(*own->default_clock).value_or(std::vector<Event>());
        if (own->default_disabled && process.default_disabled == nullptr)
          process.default_disabled = code_.expression(*own->default_disabled);
      }
      scope.body->processes.push_back(std::move(process));
    });
  }

  void add_primitive(Json json, const Scope& scope) {
    uses_.emplace_back(&scope, [this, json, body = scope.body] {
      const bool is_alias = text_at(json, "kind") == "NetAlias";
      Primitive primitive{std::string(is_alias ? "alias" : name_in(text_at(json, "primitiveType"))),
                          {},
                          strengths_at(json),
                          place_of(json, files_)};
      for (const Json terminal : list_at(json, is_alias ? "netReferences" : "ports"))
        primitive.terminals.push_back(code_.expression(terminal));
      body->primitives.push_back(std::move(primitive));
    });
  }

  void add_generate_block(Json json, const Scope& scope, const std::string& name) {
    refuse_misfolded(json, scope, "conditionExpression");
    read_members(json, inner_scope(scope, name));
  }

  // The first member of each round is the parameter that holds the loop's variable.
  void add_generate_loop(Json json, const Scope& scope, const std::string& name) {
    refuse_misfolded(json, scope, "stopExpression");
    for (const Json round : list_at(json, "members")) {
      if (text_at(round, "kind") != "GenerateBlock") continue;
      read_members(round, inner_scope(scope, fmt::format("{}[{}]", name, text_at(round["members"].at(0), "value"))));
    }
  }

  void refuse_misfolded(Json json, const Scope& scope, std::string_view key) {
    uses_.emplace_back(&scope, [this, json, key] {
      if (const Expression* const test = code_.expression_at(json, key); test != nullptr && test->is_misfolded)
        throw Error(
            test->place.span(),
            "slang 11 may get this constant wrong: it depends on a pattern that is signed or has indices, on a "
            "part of a signed typedef or of a union, or on '1 as a parameter without a type; spell that part out");
    });
  }

  // The elements stand in the order of their indices.
  void add_instance_array(Json json, Scope& scope, const std::string& name) {
    std::string_view text = text_at(json, "range");
    Value index = take_range(text).value_or(Range()).indices().low;
    for (const Json element : list_at(json, "members")) {
      with_enough_stack([&] {
        read_member(element, scope, fmt::format("{}[{}]", name, index++));
        return true;
      });
    }
  }

  void add_instance(Json json, const Scope& scope, const std::string& name) {
    const Json inside = json["body"];
    tree_.has_shared_bodies |= inside.is_string();
    if (!inside.is_string()) add_body(inside, scope);
    const Address address = inside.is_string() ? address_in(inside) : inside["addr"].get_uint64().value();
    uses_.emplace_back(&scope, [this, json, address, &scope, name] {
      const auto found = bodies_.find(address);
      if (found == bodies_.end()) throw simdjson::simdjson_error(simdjson::NO_SUCH_FIELD);
      Instantiation instance{scope.path + name, found->second, {}, place_of(json, files_)};
      types_.scopes.push_back(instance.body);
      for (const Json connection : list_at(json, "connections")) {
        const Json port = connection["port"];
        if (text_at(port, "kind") == "InterfacePort" || flag_at(port, "isNullPort")) continue;
        instance.connections.push_back({port_of(port, *instance.body), code_.expression_at(connection, "expr")});
      }
      types_.scopes.pop_back();
      scope.body->instances.push_back(std::move(instance));
    });
  }

  void add_body(Json json, const Scope& outer) {
    Body& body = tree_.bodies.emplace_back(Body{std::string(text_at(json, "name"))});
    bodies_[json["addr"]] = &body;
    if (const auto found = definitions_.find(address_in(text_at(json, "definition"))); found != definitions_.end()) {
      for (const std::string& attribute : attributes_at(found->second)) body.is_black_box |= attribute == "blackbox";
      if (const std::string_view drive = text_at(found->second, "unconnectedDrive"); drive != "None")
        body.open_inputs = drive == "Pull1";
    }
    read_members(json, scopes_.emplace_back(Scope{&body, "", &outer}));
  }

  Tree& tree_;
  SourceFiles& files_;
  std::set<Address>& misfolded_;
  TypeReader types_;
  CodeReader code_;
  std::deque<Scope> scopes_;
  std::unordered_map<Address, Json> definitions_;
  std::unordered_map<Address, const Body*> bodies_;
  std::map<std::pair<const Body*, std::string>, Symbol*> signals_;
  std::map<std::pair<const Body*, std::string>, std::size_t> unnamed_blocks_;
  /// These give the symbols their types and constants their values, which all uses need.
  std::vector<Job> declarations_;
  std::vector<Job> uses_;
};

}  // namespace

std::unique_ptr<Tree> read_tree(std::string json, SourceFiles& files, const Budget& budget) {
  json = as_utf8(std::move(json));
  // slang's own limits bound the nesting, and each level takes two bytes at least.
  const std::size_t deepest = std::min<std::size_t>(json.size() / 2 + 2, 1'000'000);
  try {
    simdjson::dom::parser parser;
    if (const simdjson::error_code failure = parser.allocate(json.size(), deepest))
      throw simdjson::simdjson_error(failure);
    const Json document = parser.parse(json);
    json = std::string();
    // A call may be read before its subroutine, so what is found out about one takes another pass.
    for (std::set<Address> misfolded;;) {
      auto tree = std::make_unique<Tree>();
      const std::size_t known = misfolded.size();
      TreeReader(*tree, files, misfolded, budget).read(document);
      if (misfolded.size() == known) return tree;
    }
  } catch (const simdjson::simdjson_error& error) {
    throw Error(
        fmt::format("the tree that slang wrote is cut short, or not in the form of slang 11 ({})", error.what()));
  }
}

}  // namespace hypersafe::verilog
