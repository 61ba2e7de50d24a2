#pragma once

#include "analysis/distortion/distortion.hpp"
#include "analysis/distortion/map_file.hpp"
#include "analysis/summary.hpp"

namespace pliant {

// `energy` is the user's name for the law.
Json distortion_figures(const MapFile& file, const Distortion& distortion,
                        const std::string& energy);

// As is the output of `pliant flatten`, whose map is in its texture coordinates.
bool is_unmoved(const TriangleMap& map);

}  // namespace pliant
