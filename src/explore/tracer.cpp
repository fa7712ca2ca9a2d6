#include "explore/tracer.hpp"

#include <stdexcept>

namespace hypersafe::explore {
namespace {

Packing packing_of(const Model& model, std::span<const VarId> variables) {
  Packing packing;
  for (const VarId id : variables) packing.add(model.variables[id].now, model.variables[id].domain);
  return packing;
}

}  // namespace

Tracer::Tracer(Context& context, const Slice& slice, const Packing& label, bool stutter, const Budget& budget)
    : slice_(slice),
      stored_(slice.with_role(Slice::Role::Stored)),
      inputs_(slice.with_role(Slice::Role::Input)),
      input_packing_(packing_of(slice.model(), inputs_)),
      label_words_(label.words()),
      stepper_(context.exprs, slice, {label, input_packing_}, stutter),
      worker_(stepper_, budget),
      evaluator_(context) {}

void Tracer::unpack(const Word* state, Valuation& valuation) const {
  for (std::size_t i = 0; i < stored_.size(); ++i) valuation[stored_[i]] = stepper_.state().value(i, state);
}

Valuation Tracer::start(const Word* state) {
  Valuation valuation = plainest_valuation(slice_.model());
  unpack(state, valuation);
  slice_.run_dropped(nullptr, valuation, evaluator_);
  return valuation;
}

Valuation Tracer::faulty_start() {
  std::vector<Word> state(stepper_.state().words());
  const auto take_first = [&](const Rows& rows) {
    rows.copy(0, 0, state.size(), state.data());
    return false;
  };
  worker_.initial(take_first, Yield::Faults);
  return start(state.data());
}

Valuation Tracer::take_step(Valuation& now, Yield yield, const Word* target, std::span<const Word> label) {
  const Packing& state = stepper_.state();
  std::vector<Word> source(state.words());
  for (std::size_t i = 0; i < stored_.size(); ++i)
    state.layout[i].put(source.data(), state.domains[i].code(now[stored_[i]]));
  std::vector<Word> row(state.words() + label_words_ + input_packing_.words());
  bool is_found = false;
  const auto take_first_match = [&](const Rows& rows) {
    for (std::size_t i = 0; i < rows.count && !is_found; ++i) {
      rows.copy(i, 0, row.size(), row.data());
      is_found = (target == nullptr || std::equal(target, target + state.words(), row.data())) &&
                 std::equal(label.begin(), label.end(), row.data() + state.words());
    }
    return !is_found;
  };
  const Status status = worker_.step(source.data(), source.size(), 1, take_first_match, yield)[0];
  if (!is_found) throw std::logic_error("a step of the search is no step of the model");

  for (std::size_t i = 0; i < inputs_.size(); ++i)
    now[inputs_[i]] = input_packing_.value(i, &row[state.words() + label_words_]);
  Valuation next = now;
  if (status == Status::DeadEnd) return next;
  unpack(row.data(), next);
  slice_.run_dropped(&now, next, evaluator_);
  return next;
}

Valuation Tracer::step(Valuation& now, const Word* target, std::span<const Word> label) {
  return take_step(now, Yield::Steps, target, label);
}

Valuation Tracer::faulty_step(Valuation& now) { return take_step(now, Yield::Faults, nullptr, {}); }

bool Tracer::same_state(const Valuation& a, const Valuation& b, bool stored_only) const {
  for (VarId id = 0; id < a.size(); ++id) {
    const bool counts =
        slice_.roles[id] == Slice::Role::Stored || (slice_.roles[id] == Slice::Role::Dropped && !stored_only);
    if (counts && a[id] != b[id]) return false;
  }
  return true;
}

}  // namespace hypersafe::explore
