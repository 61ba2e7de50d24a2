#pragma once

#include "analysis/atlas/tailor.hpp"

namespace pliant::atlas {

// Sews neighbours together, the smallest charts first, wherever the tailor finds that the result
// fits. The charts are all those of the pattern, and have maps.
std::vector<Chart> merge_charts(Pattern& pattern, const Tailor& tailor, std::vector<Chart> charts);

}  // namespace pliant::atlas
