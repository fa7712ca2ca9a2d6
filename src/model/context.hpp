#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/expr.hpp"
#include "source/error.hpp"

namespace hypersafe {

/// Symbols are numbered from the bottom of the 32-bit range, so that models with enums still run on 32-bit lanes.
inline constexpr Interval kSymbolValues{INT32_MIN, INT32_MIN + Value{1 << 24}};

/// What went wrong where an expression reaches a fault.
struct FaultSite {
  Span span;
  std::string message;
  /// In a loop or a function, it goes on with the values of the indices, as in ", where i = 2".
  std::string where;
};

/// What the models and specs of one run share. It must outlive them and every result.
class Context {
 public:
  Context() = default;
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// A copy for another thread, in which the same ids, symbols and faults are valid. This one must outlive it.
  std::unique_ptr<Context> fork() const;

  Exprs exprs;
  std::vector<Remark> warnings;

  const SourceFile& keep(SourceFile file) { return files_.emplace_back(std::move(file)); }
  const std::deque<SourceFile>& files() const { return files_; }

  /// One name is one value in every model and type.
  Value symbol(std::string_view name);
  const std::string& symbol_name(Value symbol) const { return symbol_names_[symbol - kSymbolValues.low]; }

  ExprId fault(const Span& span, std::string message, std::string where = {});
  const FaultSite& site_of(ExprId fault) const { return sites_[exprs[fault].args[0]]; }
  Error error_at(ExprId fault) const;

 private:
  std::deque<SourceFile> files_;
  std::map<std::string, Value, std::less<>> symbols_;
  std::vector<std::string> symbol_names_;
  std::vector<FaultSite> sites_;
};

}  // namespace hypersafe
