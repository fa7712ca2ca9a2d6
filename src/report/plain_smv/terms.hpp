#pragma once

#include <map>
#include <set>

#include "model/model.hpp"

namespace hypersafe::report {

/// Writes expressions that cannot fault in NuSMV's language. Ours are all integers, so it gives each the sort that
/// NuSMV's typing rules want there. Parts that are shared or long become DEFINEs.
class SmvTerms {
 public:
  /// `roots` are all expressions that will be written.
  SmvTerms(Context& context, const Model& model, std::span<const ExprId> roots);

  /// A name of the model or a symbol, as NuSMV reads it.
  const std::string& name(const std::string& own);
  /// Offers the name of one of the user's DEFINEs for its value. It comes before all calls of `text`.
  void offer_name(const std::string& own, ExprId value, const Type& type);
  std::string text(ExprId id, const Type& type);
  /// The DEFINEs that the texts so far need, and those that were offered.
  std::vector<std::string> definitions();

 private:
  /// A Word is signed, and wide enough for every value that is computed in one.
  enum class Sort { Truth, Number, Symbol, Word };
  struct Offer {
    std::string name;
    ExprId value;
    Type type;
  };

  static Sort sort_of(const Type& type);
  Sort own_sort(ExprId id);
  Sort common_sort(const Expr& node);
  std::string text(ExprId id, Sort sort);
  std::string constant(Value value, Sort sort);
  std::string converted(ExprId id, Sort sort);
  std::string operation(ExprId id, Sort sort);
  std::string division(const Expr& node, Sort sort);
  std::string shift(const Expr& node);
  std::string variable(const Expr& node);
  std::string word_of_number(ExprId id);

  Context& context_;
  Exprs& exprs_;
  const Model& model_;
  unsigned width_ = 8;
  std::map<Value, std::string> symbols_;
  std::unordered_map<ExprId, std::size_t> readers_;
  std::unordered_map<ExprId, Sort> sorts_;
  std::map<std::pair<ExprId, Sort>, std::string> texts_;
  std::map<std::pair<ExprId, Sort>, std::string> offered_;
  std::vector<Offer> offers_;
  std::unordered_map<std::string, std::string> names_;
  std::set<std::string> taken_names_;
  std::vector<std::string> definitions_;
};

}  // namespace hypersafe::report
