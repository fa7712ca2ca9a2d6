#pragma once

#include "formats/read.hpp"
#include "hypersafe/question.hpp"

// The texts of a leak question, before the parser of specs sees their pieces.
namespace hypersafe::query {

/// `a, b[3:0] if condition`
struct ItemList {
  ItemList() = default;
  /// Throws Error if there is no item.
  ItemList(const char* option, const std::string& text);

  std::vector<std::string> items;
  std::optional<std::string> condition;
};

inline constexpr std::size_t kMostResetCycles = 400;

/// Reads a list such as `rst,!rst_n`, which may be empty. Throws Error, also if the cycles are too few or too many.
std::vector<ResetInput> resets_in(const std::string& text, std::size_t cycles);

/// The name as a spec can have it. Throws Error.
std::string protected_name(const std::string& name);
/// The same for a name that may have a slice.
std::string protected_signal(const std::string& item);

/// Gives what an item of `--observe` or `--assume-same` stands for: the names that fit it if it is a pattern, and else
/// itself. Throws Error.
std::vector<std::string> values_named(const Exprs& exprs, const Model& model, const std::string& item);
/// The text of such a value in a spec. What is no name of the model is read as an expression.
std::string text_in_spec(const Model& model, const std::string& value);

/// The lists that a question observes, with patterns spelt out. Throws Error.
std::vector<ItemList> observed_lists(const Exprs& exprs, const Model& model, const LeakQuestion& question);

/// A text with all names that the question reads.
std::string names_read_by(const LeakQuestion& question);

}  // namespace hypersafe::query
