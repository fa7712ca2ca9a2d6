#pragma once

#include <unordered_map>

#include "formats/verilog/slang/json.hpp"
#include "formats/verilog/slang/tree.hpp"

namespace hypersafe::verilog {

/// Reads types as slang prints them, such as `logic signed[7:0]$[0:3]`, where a named type is a link. slang's detailed
/// form is twice as large, and does not say whether a struct is signed.
class TypeReader {
 public:
  explicit TypeReader(Tree& tree);

  /// Makes a typedef, an enum or a type parameter known, before any type is read.
  void declare(Json declaration, const Body& body);
  /// A type that has no fixed bits is of the kind Other. Throws NeedsOwnBodies.
  const DataType* read(std::string_view text);
  const DataType* declared_at(Address address) { return resolve(address, ""); }
  const DataType* other() const { return other_; }

  /// The bodies in which a type parameter is looked for by its name, the innermost last.
  std::vector<const Body*> scopes;

 private:
  struct Declaration {
    Json json;
    std::string_view name;
    const Body* body = nullptr;
    const DataType* type = nullptr;
  };

  // Each of these removes what it reads from the front of `rest`.
  const DataType* take_type(std::string_view& rest);
  const DataType* take_base(std::string_view& rest);
  const DataType* take_record(std::string_view& rest, DataType::Kind kind);
  const DataType* take_dimensions(std::string_view& rest, const DataType* element, bool is_packed, bool is_signed);

  Declaration* find(Address address, std::string_view path);
  const DataType* resolve(Address address, std::string_view path);
  const DataType* enum_type(Json declaration);
  const DataType* bit(bool is_signed, bool is_four_state);
  const DataType* array(const DataType* element, Range range, bool is_packed, bool is_signed);
  const DataType* keep(DataType type) { return &tree_.types.emplace_back(std::move(type)); }

  Tree& tree_;
  const DataType* other_;
  const DataType* real_;
  const DataType* string_;
  std::size_t depth_ = 0;
  std::map<Address, Declaration> declarations_;
  std::map<std::pair<const Body*, std::string_view>, Declaration*> by_name_;
  std::unordered_map<std::string_view, const DataType*> by_text_;
  std::map<std::string_view, const DataType*> records_;
  std::map<std::pair<bool, bool>, const DataType*> bits_;
  std::map<std::tuple<const DataType*, Range, bool, bool>, const DataType*> arrays_;
};

/// Reads `[7:0]` from the front of `rest`, if it stands there.
std::optional<Range> take_range(std::string_view& rest);

}  // namespace hypersafe::verilog
