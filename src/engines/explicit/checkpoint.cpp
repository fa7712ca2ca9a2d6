#include "engines/explicit/checkpoint.hpp"

#include <fmt/core.h>

#include "base/collections.hpp"

namespace hypersafe::engines {
namespace {

/// It changes with anything that is saved, or that decides the numbers in it.
constexpr std::uint64_t kCheckpointFormat = 0x68797065'72000004;
constexpr auto kShortestInterval = std::chrono::milliseconds(20);
constexpr int kWorkPerSaving = 5;

/// A hash of expressions by their structure, and of numbers.
class Fingerprint {
 public:
  explicit Fingerprint(const Exprs& exprs) : exprs_(exprs) {}

  void add(std::uint64_t number) { sum_ = hash_of<std::uint64_t>(std::array{sum_, number}); }
  void add_exprs(std::span<const ExprId> roots) {
    std::unordered_map<ExprId, std::uint64_t> hashes;
    for (const ExprId id : exprs_.below(roots)) {
      const Expr node = exprs_[id];
      std::vector<Value> parts{static_cast<Value>(node.op), node.range.low, node.range.high};
      if (is_variable(node.op)) append(parts, node.args);
      for (const ExprId operand : node.operands()) parts.push_back(static_cast<Value>(hashes[operand]));
      if (node.op == Op::Lookup) append(parts, exprs_.table(node.args[1]));
      hashes[id] = hash_of<Value>(parts);
    }
    add(roots.size());
    for (const ExprId root : roots) add(hashes[root]);
  }
  void add_model(const Model& model) {
    for (const Variable& variable : model.variables) {
      add_exprs({&variable.now, 1});
      for (std::uint64_t code = 0; variable.domain.has_gaps() && code <= variable.domain.last_code(); ++code)
        add(variable.domain.value(code));
    }
    for (const Relation* relation : {&model.initial, &model.next}) {
      add_exprs(relation->exprs());
      for (const Assignment& assignment : relation->assignments)
        add(std::uint64_t{assignment.target} << 32 | assignment.choices.size());
    }
    add_exprs(model.fairness_exprs());
  }
  std::uint64_t take() { return std::exchange(sum_, 0); }

 private:
  const Exprs& exprs_;
  std::uint64_t sum_ = 0;
};

}  // namespace

Checkpoint::Checkpoint(const ExplicitSearch& search, const compose::Copies& copies, const std::filesystem::path& file)
    : search_(search), file_(file), identity_{.format = kCheckpointFormat}, due_(Clock::now() + kShortestInterval) {
  std::error_code failure;
  std::filesystem::create_directories(file.parent_path(), failure);
  if (failure)
    throw Error(fmt::format("cannot make the folder {}: {}", file.parent_path().string(), failure.message()));
  DraftFile::remove_abandoned(file);

  Fingerprint print(search.search_context.context.exprs);
  for (const Model* model : search.task.problem->models) print.add_model(*model);
  identity_.models = print.take();
  const Property& property = search.task.problem->property;
  print.add(static_cast<std::uint64_t>(property.kind) * 2 + (property.quantifiers[0].universal ? 1 : 0));
  print.add_exprs(property.body.atoms());
  for (const Formula::Node& node : property.body.nodes)
    print.add(hash_of<std::uint32_t>(node.operands) + static_cast<std::uint64_t>(node.connective));
  identity_.formula = print.take();
  const Reductions& uses = search.search_context.reductions;
  for (const bool is_on : {uses.cone, uses.free_inputs, uses.join, uses.bisimulation, uses.symmetry})
    print.add(is_on ? 1 : 0);
  print.add(static_cast<std::uint64_t>(search.mode.stuttering));
  identity_.options = print.take();
  for (std::size_t trace = 0; trace < copies.size(); ++trace) {
    print.add_exprs(copies.source(trace).observed.on_states);
    print.add_exprs(copies.source(trace).observed.on_edges);
  }
  identity_.observations = print.take();
}

void Checkpoint::resume(const Transfer& transfer) const {
  if (!std::filesystem::exists(file_)) return;
  Archive archive(file_, search_.workspace.budget);
  Identity saved{};
  archive.value(saved);
  const char* const difference = saved.format != identity_.format     ? "by another version of hypersafe"
                                 : saved.models != identity_.models   ? "for another model"
                                 : saved.formula != identity_.formula ? "for another spec"
                                 : saved.options != identity_.options ? "with other options (--deadlock, --no-reduce)"
                                 : saved.observations != identity_.observations ? "with another choice of properties"
                                                                                : nullptr;
  if (difference != nullptr)
    throw Error(
        fmt::format("the checkpoint {} was saved {}; remove it or choose another folder", file_.string(), difference));
  transfer(archive);
  if (search_.workspace.settings.notify)
    search_.workspace.settings.notify(fmt::format("resuming from {} at depth {}", file_.string(), search_.stats.depth));
}

void Checkpoint::offer(const Transfer& transfer, bool is_last) {
  const Clock::time_point started = Clock::now();
  if (started < due_ && !is_last) return;
  try {
    DraftFile draft(file_);
    Archive archive(draft, search_.workspace.budget);
    archive.value(identity_);
    transfer(archive);
    archive.seal();
  } catch (const Error& error) {
    if (!std::exchange(has_failed_, true) && search_.workspace.settings.notify) {
      search_.workspace.settings.notify(
          fmt::format("{}; the search goes on, and any earlier checkpoint is kept", error.what()));
    }
  }
  const Clock::time_point now = Clock::now();
  due_ = now + kShortestInterval + kWorkPerSaving * (now - started);
}

}  // namespace hypersafe::engines
