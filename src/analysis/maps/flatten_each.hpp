#pragma once

#include "analysis/maps/flatten.hpp"

namespace pliant {

// Collective. Flattens the root's sheets, and returns their maps there. All ranks share a large
// sheet, and the small ones are dealt out. Only the largest has a history. Sheets with starts have
// few steps to go and are never shared, so their maps are the very same on any number of ranks.
std::vector<FlatMap> flatten_each(const Comm& comm, std::span<const Sheet> sheets,
                                  const MapSettings& settings,
                                  std::span<const std::vector<Vec2>> starts = {});

}  // namespace pliant
