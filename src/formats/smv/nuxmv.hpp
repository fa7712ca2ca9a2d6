#pragma once

#include "formats/scanner.hpp"

// What nuXmv adds to SMV. None of it is read, and an error about it says whose it is.
namespace hypersafe::smv {

/// Each throws Error if nuXmv has a type or a function of this name.
void refuse_nuxmv_type(const Span& name);
void refuse_nuxmv_function(const Span& name);

/// Throws Error if the scanner, which has just taken `array`, is at an index type other than a range.
void refuse_nuxmv_array(const Scanner& scanner);
/// Throws Error if the digits that the scanner has just taken go on as a real number.
void refuse_real_number(const Scanner& scanner);
/// What a syntax error at the scanner's next token is due to, if that is a feature of nuXmv.
std::optional<Error> nuxmv_syntax_at(const Scanner& scanner);

}  // namespace hypersafe::smv
