#pragma once

#include "formats/verilog/slang/data_type.hpp"
#include "formats/verilog/slang/place.hpp"

namespace hypersafe::verilog {

/// A call of `$readmemh` or `$readmemb`.
struct MemoryLoad {
  std::string file;
  bool is_hexadecimal = true;
  /// It is an unpacked array.
  const DataType* type = nullptr;
  std::optional<Value> start;
  std::optional<Value> finish;
  Place place;
};

/// Each word has its position in the array, and its digits as in `Expression::digits`.
using MemoryWords = std::vector<std::pair<Width, std::string>>;

/// The file is looked for in the working folder, and then beside the call. Nothing if it is in neither. Throws Error.
std::optional<MemoryWords> words_in_file(Context& context, const MemoryLoad& load);

}  // namespace hypersafe::verilog
