#pragma once

#include <optional>

#include "geometry/atlas/outline.hpp"

namespace pliant::atlas {

struct Packing {
  double scale = 0;                      // of all charts
  std::vector<Eigen::Affine2d> motions;  // of each into the unit square, with that scale
};

// Turns and packs the charts as large as it can. In a texture of `resolution` texels a side, they
// stay `margin` texels apart, and half as far from the border. Nothing if the margins alone do not
// fit.
std::optional<Packing> pack(std::span<const Outline> outlines, int resolution, int margin);

}  // namespace pliant::atlas
