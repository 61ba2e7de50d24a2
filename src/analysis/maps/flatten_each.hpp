#pragma once

#include "analysis/maps/flatten.hpp"

namespace pliant {

// Collective. Flattens the root's sheets, and returns their maps there. All ranks share a large
// sheet, and the small ones are dealt out. Only the largest has a history.
std::vector<FlatMap> flatten_each(const Comm& comm, std::span<const Sheet> sheets,
                                  const MapSettings& settings);

}  // namespace pliant
