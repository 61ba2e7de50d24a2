#pragma once

#include <filesystem>

#include "analysis/maps/round_surface.hpp"

namespace pliant {

// What is written of a map to the sphere: the map, and with a texture also the surface in it, as a
// file and as a picture. For one rank.
struct SphereFiles {
  std::filesystem::path output, texture;
  Vec3 up;  // the axis that goes to the north pole

  void require_inputs_spared(const std::filesystem::path& surface) const;
  void write(RoundSurface round) const;
};

}  // namespace pliant
