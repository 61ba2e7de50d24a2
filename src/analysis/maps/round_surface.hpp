#pragma once

#include "analysis/maps/sphere_map.hpp"
#include "geometry/surface.hpp"

namespace pliant {

// A file's surface on the unit sphere. All but `run` is on the root alone.
struct RoundSurface {
  struct Image {
    Vec3 direction = Vec3::UnitZ();  // with the outside out
    bool is_inward = false;          // its piece is wound that way, so its faces are flipped there
  };

  // The file's vertices, and where they go. A vertex in which several fans meet can
  // only go with one, so copies for the others follow, and the faces name those.
  std::vector<Vec3> vertices;
  std::vector<Image> images;
  Faces faces;
  std::vector<std::array<Index, 3>> triangles;  // of the faces, as they were mapped
  MapScore score;
  MapRun run;
  double tolerance = 0;  // the largest that a piece ended with
  Index pieces = 0;
  double covered_area = 0;  // signed: 4π for each closed piece
};

enum class Holes { refuse, fill };

// Collective; only the root's surface is read. Each piece gets the whole sphere, with its outside
// out. Throws an InputError at `place` if one has a handle, or a hole that is refused.
RoundSurface round_surface(const Comm& comm, const Surface& surface, const std::string& place,
                           const SphereSettings& settings, Holes holes);

}  // namespace pliant
