#pragma once

#include "search/stores.hpp"

namespace hypersafe::search {

// A product is often sparse as a whole, but dense where the ids of both copies are close. A tile is 32 keys that differ
// only in the low bits of the last two ids, and a table of tiles has a slot and a small bitmap for each.

/// How many keys of a table of single keys, or of tiles, share a tile on average. No insert may run meanwhile.
double keys_per_tile(Store& table, const KeyLayout& layout);

bool has_tiles(const Store& store);

/// Nothing if the layout's keys do not fit.
std::unique_ptr<Store> make_tile_table(const KeyLayout& layout, std::size_t tiles);

}  // namespace hypersafe::search
