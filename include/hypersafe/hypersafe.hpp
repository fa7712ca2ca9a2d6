#pragma once

// This header has the whole library. docs/library.md shows how to use it.
#include "hypersafe/design.hpp"
