#include "query/leak/secrets.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "base/collections.hpp"
#include "formats/circuit/signals.hpp"
#include "model/freedom.hpp"
#include "query/leak/declassification.hpp"
#include "query/leak/secret_constraints.hpp"
#include "query/leak/secret_memory.hpp"
#include "query/leak/secret_parts.hpp"
#include "query/leak/secret_state.hpp"
#include "query/leak/secret_views.hpp"
#include "spec/trace_names.hpp"

namespace hypersafe::query {
namespace {

/// Rewrites a model so that its secrets are free.
class SecretMaker {
 public:
  SecretMaker(Context& context, Model& model, Declassifier& declassifier)
      : context_(context), exprs_(context.exprs), model_(model), freedom_(exprs_, model), declassifier_(declassifier) {
    for (std::size_t i = 0; i < model.cuts.size(); ++i) cut_of_[model.cuts[i].variable] = i;
  }

  void add(const smv::Tree& tree, const smv::SecretSyntax& syntax) {
    const SecretName name = secret_name_at(tree, syntax.target);
    const Span& span = tree[syntax.target].span;
    const std::vector<SecretPart> parts = parts_of(exprs_, model_, name, span);
    Secret secret{text_of(name)};
    if (syntax.condition != smv::kNoNode)
      secret.condition = spec::condition_on(context_, model_, tree, syntax.condition);
    bool has_state = false;
    for (const SecretPart& part : parts) {
      const bool is_whole = secret.condition == kTrue && part.mask == -1;
      has_state |= is_whole && add_whole(secret, part.variable, span);
      if (!is_whole) add_layer(secret, part, span);
    }
    if (name.indices) name_slice(secret, name);
    const std::string when = syntax.condition != smv::kNoNode ? "while " + tree[syntax.condition].span.summary(100)
                             : has_state                      ? "at the start and whenever it would change"
                             : is_frozen(parts[0].variable)   ? "at the start"
                                                              : "at every step";
    freed_.push_back(fmt::format("'{}' {}{}", secret.name, when,
                                 !has_state && cut_of_.contains(parts[0].variable) ? ", cut from its driver" : ""));
    model_.secrets.push_back(std::move(secret));
  }

  /// Gives whether a constraint on a secret has a second reading.
  bool finish(ConstraintReading reading) {
    view_registers();
    declassifier_.cover(views_);
    declassifier_.finish(apply_views(exprs_, model_, views_));
    free_memories();
    std::vector<bool> is_secret(model_.variables.size());
    for (const VarId id : wholes_) is_secret[id] = true;
    for (auto& [id, state] : states_)
      state.shown =
          state.free ? model_.names.at(model_.variables[*state.free].name).term.value : model_.variables[id].now;
    const bool has_second_reading = release_from_constraints(exprs_, model_, is_secret, reading);
    std::erase_if(model_.initial.assignments, [&](const Assignment& own) -> bool { return is_secret[own.target]; });
    free_changes(exprs_, model_, states_);
    // What a secret black box answers depends on its secret inside, and not on its inputs alone.
    for (BlackBoxInstance& box : model_.black_boxes)
      std::erase_if(box.outputs, [&](ExprId output) -> bool { return is_secret[exprs_[output].variable()]; });
    for (Secret& secret : model_.secrets) {
      for (const VarId id : std::vector(secret.variables)) {
        const auto state = states_.find(id);
        if (const std::optional<VarId> free = state != states_.end() ? state->second.free : std::nullopt)
          secret.variables.push_back(*free);
      }
    }
    // They were read before the rewrite.
    model_.properties.clear();
    model_.notes.push_back(fmt::format("Made free: {}.", fmt::join(freed_, "; ")));
    return has_second_reading;
  }

 private:
  bool is_frozen(VarId id) const { return model_.variables[id].kind == Variable::Kind::Frozen; }

  /// True if it is stored, and may change.
  bool add_whole(Secret& secret, VarId id, const Span& span) {
    const auto cut = cut_of_.find(id);
    const std::optional<VarId> stored = cut != cut_of_.end() ? model_.cuts[cut->second].stored : std::nullopt;
    const VarId holder = stored.value_or(id);
    secret.variables.push_back(holder);
    secret.values.push_back(model_.variables[holder].now);
    wholes_.push_back(holder);
    if (stored) {
      states_[*stored].free = id;
      views_[id].span = span;
    } else if (cut != cut_of_.end()) {
      whole_wires_.push_back(id);
    } else if (!freedom_.is_input[id] && !is_frozen(id)) {
      states_.try_emplace(id);
    }
    return states_.contains(holder);
  }

  void add_layer(Secret& secret, const SecretPart& part, const Span& span) {
    for (const Action& action : model_.actions) {
      if (action.taken == part.variable)
        throw Error(span, "an action is secret always or never; only its arguments can be so under a condition");
    }
    View& view = views_[part.variable];
    view.span = span;
    const auto cut = cut_of_.find(part.variable);
    if (cut != cut_of_.end()) view.driver = model_.cuts[cut->second].driver;
    const VarId free = cut != cut_of_.end()   ? part.variable
                       : !view.layers.empty() ? view.layers[0].free
                                              : stand_in_for(part.variable);
    view.layers.push_back({secret.condition, free, part.mask});
    secret.variables.push_back(free);
    const ExprId value = model_.variables[free].now;
    secret.values.push_back(part.mask == -1 ? value : exprs_.make(Op::BitAnd, value, exprs_.constant(part.mask)));
  }

  /// The variable itself stays, as the public value.
  VarId stand_in_for(VarId id) {
    const Variable own = model_.variables[id];
    const VarId free = model_.declare_stand_in(
        exprs_, own.name, {.kind = own.kind, .type = own.type, .domain = own.domain, .span = own.span});
    if (is_frozen(id))
      model_.next.assignments.insert(model_.next.assignments.begin(),
                                     {free, {Choice::of(model_.variables[free].now)}, own.span});
    for (Action& action : model_.actions) {
      if (contains(action.arguments, id)) action.arguments.push_back(free);
    }
    model_.variables[id].stands_for = own.name;
    model_.variables[id].name += "$public";
    return free;
  }

  /// A register shows any value while a reset or an open latch makes it show another than it stores.
  void view_registers() {
    std::map<std::string, ExprId> is_overridden;
    for (const auto& [id, state] : states_) {
      if (!state.free) continue;
      ExprId& any = is_overridden.try_emplace(model_.signal_of(id), kFalse).first->second;
      const ExprId driver = model_.cuts[cut_of_.at(*state.free)].driver;
      any = exprs_.either(any, exprs_.negate(exprs_.equal(driver, model_.variables[id].now)));
    }
    for (const auto& [id, state] : states_) {
      if (!state.free) continue;
      View& view = views_[*state.free];
      view.driver = model_.variables[id].now;
      view.layers.push_back({is_overridden.at(model_.signal_of(id)), *state.free});
    }
    for (const VarId id : whole_wires_) views_.erase(id);
  }

  /// A memory that is secret in any other way is no plain array any more.
  void free_memories() {
    std::vector<MemoryArray> plain;
    for (MemoryArray& memory : std::exchange(model_.memories, {})) {
      const auto count_in = [&](const auto& secrets) {
        return std::count_if(memory.words.begin(), memory.words.end(),
                             [&](const std::vector<VarId>& word) { return secrets.contains(word[0]); });
      };
      const std::ptrdiff_t secret_words = count_in(states_);
      if (count_in(views_) != 0 || (secret_words != 0 && secret_words != std::ssize(memory.words))) continue;
      if (secret_words != 0) free_memory(memory);
      plain.push_back(std::move(memory));
    }
    model_.memories = std::move(plain);
  }

  void free_memory(MemoryArray& memory) {
    const std::vector<VarId> inputs = free_writes(exprs_, model_, memory);
    std::unordered_set<ExprId> words;
    for (const std::vector<VarId>& word : memory.words) {
      states_.erase(word[0]);
      words.insert(model_.variables[word[0]].now);
    }
    const std::vector<ExprId> outer_bits = read_outer_words(exprs_, model_, memory);
    for (Secret& secret : model_.secrets) {
      if (std::erase_if(secret.values, [&](ExprId value) { return words.contains(value); }) == 0) continue;
      append(secret.variables, inputs);
      append(secret.values, outer_bits);
    }
  }

  /// So that reports can show it under the name that it was given.
  void name_slice(const Secret& secret, const SecretName& name) {
    const Named* const vector = spec::find_in(model_, name.name);
    if (vector == nullptr || vector->bits.empty()) return;
    const Interval indices = name.indices.value();
    const Interval positions = vector->positions_at(indices).value();
    std::vector<ExprId> bits(vector->bits.begin() + positions.low, vector->bits.begin() + positions.high + 1);
    for (const ExprId bit : bits) model_.variables[exprs_[bit].variable()].stands_for = secret.name;
    for (const VarId id : secret.variables) model_.variables[id].stands_for = secret.name;
    circuit::name_bus(exprs_, model_, secret.name, std::move(bits), positions);
  }

  Context& context_;
  Exprs& exprs_;
  Model& model_;
  const Freedom freedom_;
  Declassifier& declassifier_;
  std::unordered_map<VarId, std::size_t> cut_of_;
  std::map<VarId, View> views_;
  std::map<VarId, SecretState> states_;
  /// The variables that are secret in all their bits, and always.
  std::vector<VarId> wholes_;
  std::vector<VarId> whole_wires_;
  std::vector<std::string> freed_;
};

}  // namespace

std::vector<SecretName> secret_names(const smv::SpecSyntax& spec) {
  std::vector<SecretName> names;
  names.reserve(spec.secrets.size());
  for (const smv::SecretSyntax& secret : spec.secrets) names.push_back(secret_name_at(spec.tree, secret.target));
  return names;
}

bool declare_secrets(Context& context, const smv::SpecSyntax& spec, Model& model, ConstraintReading reading) {
  Declassifier declassifier(context, model);
  SecretMaker maker(context, model, declassifier);
  for (const smv::SecretSyntax& secret : spec.secrets) {
    if (secret.is_declassified) declassifier.add(spec.tree, secret);
  }
  for (const smv::SecretSyntax& secret : spec.secrets) {
    if (!secret.is_declassified) maker.add(spec.tree, secret);
  }
  if (model.secrets.empty()) throw Error(spec.tree[spec.secrets.at(0).target].span, "'declassify' needs a secret");
  return maker.finish(reading);
}

}  // namespace hypersafe::query
