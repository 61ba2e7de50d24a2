#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/types.hpp"
#include "geometry/splats.hpp"
#include "io/picture/texture.hpp"

namespace pliant {

// Its texture is looked up at each pixel, by `corners` or else by `directions`.
struct TexturedSurface {
  Texture texture;
  std::vector<Vec3> points;
  std::vector<std::array<Index, 3>> triangles;
  std::vector<std::array<Eigen::Vector2d, 3>> corners;  // (u, v), for each triangle
  std::vector<Vec3> directions;                         // for each point
};

struct Drawing {
  std::vector<Vec3> points;
  std::vector<double> values;                   // a point each, or none: colours triangles and dots
  std::vector<std::array<Index, 3>> triangles;  // the surfaces of bodies, in either orientation
  std::vector<Index> dots;                      // the points of a plain cloud
  double dot_radius = 0;                        // a dot is never drawn smaller than a pixel
  std::vector<std::array<Vec3, 3>> scenery;     // obstacles, in grey
  std::vector<Splat> splats;                    // in their own colours
  std::vector<TexturedSurface> textured;
};

// A parallel projection. At azimuth 0, x runs to the right (y does, if x is up).
struct View {
  Bounds bounds;  // what must be in sight; scenery may run out of the picture
  Vec3 up = Vec3::UnitZ();
  double azimuth_degrees = 30, elevation_degrees = 20;
  bool flat = false;  // a result in 2D: seen along z with y up, and not shaded
  int width = 960, height = 720;
  double low = 0, high = 0;  // the values at the ends of the colour map
  std::string legend;        // the colour bar's title; no bar if empty
  std::string caption;
};

// The axis that is closest to `up`, so that the ground looks level.
inline Vec3 level_up(const Vec3& up) {
  int axis = 0;
  up.cwiseAbs().maxCoeff(&axis);
  return std::copysign(1.0, up[axis]) * Vec3::Unit(axis);
}

// Antialiased, on white.
Image render(const Drawing& drawing, const View& view);

}  // namespace pliant
