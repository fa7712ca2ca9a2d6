#include "model/context.hpp"

namespace hypersafe {

std::unique_ptr<Context> Context::fork() const {
  auto copy = std::make_unique<Context>();
  copy->exprs = exprs;
  copy->symbols_ = symbols_;
  copy->symbol_names_ = symbol_names_;
  copy->sites_ = sites_;
  return copy;
}

Value Context::symbol(std::string_view name) {
  if (const auto known = symbols_.find(name); known != symbols_.end()) return known->second;
  const Value value = kSymbolValues.low + static_cast<Value>(symbol_names_.size());
  if (!kSymbolValues.contains(value)) throw Error("the models declare too many symbolic constants");
  symbols_.emplace(symbol_names_.emplace_back(name), value);
  return value;
}

ExprId Context::fault(const Span& span, std::string message, std::string where) {
  sites_.push_back({span, std::move(message), std::move(where)});
  return exprs.fault(static_cast<std::uint32_t>(sites_.size() - 1));
}

Error Context::error_at(ExprId fault) const {
  const FaultSite& site = site_of(fault);
  return {site.span, site.message + site.where};
}

}  // namespace hypersafe
