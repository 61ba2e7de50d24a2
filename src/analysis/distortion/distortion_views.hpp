#pragma once

#include "analysis/distortion/distortion.hpp"
#include "io/grid.hpp"
#include "io/picture/render.hpp"

// Ways to see a map's distortion. No picture's size grows with the mesh. A title may be a user's
// text, and of a `View` only the direction counts.
namespace pliant {

// The surface with a cell for each triangle, for ParaView.
Grid stretch_grid(const TriangleMap& map, const Distortion& distortion);

// The map in the colours of its energy, under the ellipses that small equal circles become. One
// that is not flat is seen from two sides.
std::string tissot_svg(const TriangleMap& map, const Distortion& distortion, const View& view,
                       const std::string& title);

// The triangles as points on the folded plane of their stretches, over the law's contours.
std::string sigma_plane_svg(const Distortion& distortion, const std::string& title);

// The surface from two sides, in a checker that is regular on the map. Where the map is another
// surface, the two are side by side in a checker that is regular on the first.
Image checker_picture(const TriangleMap& map, const View& view);

// `view` fitted to the points, and from above if they have one z. `is_back` turns it around.
View view_onto(std::span<const Vec3> points, View view, bool is_back);

}  // namespace pliant
