#include "formats/dot/dot.hpp"
#include "formats/readers.hpp"

namespace hypersafe {

Reader reader_of(Format format) {
  switch (format) {
    case Format::Aiger: return read_aiger;
    case Format::Dot: return automata::read_dot;
    case Format::ExplicitSystem: return read_explicit_system;
    case Format::BooleanProgram: return read_boolean_program;
    case Format::Smv: break;
  }
  return nullptr;
}

}  // namespace hypersafe
