#pragma once

#include "geometry/atlas/chart.hpp"
#include "geometry/maps/stitch.hpp"

namespace pliant::atlas {

// The file's faces, with the charts' maps as their texture points. A face that the sheet left out,
// as it repeats another or has no area, lies on the points of that other or of a neighbour.
Faces with_charts(Faces faces, const StitchedSurface& stitched, std::span<const Chart> charts);

}  // namespace pliant::atlas
