#pragma once

#include "source/source.hpp"

namespace hypersafe {

/// Throws an Error that names the file's format, if its ending or one of its lines shows it to be that of another tool.
/// Call it only on a file that no reader can accept: it improves an error, and never decides that there is one.
void name_foreign_format(const SourceFile& file);

}  // namespace hypersafe
