#pragma once

#include <optional>

#include "geometry/maps/sheet.hpp"

namespace pliant {

// The triangles around one vertex of a map to the unit sphere, for moving that vertex alone. Their
// energy is symmetric Dirichlet in its plane form, |F|² (1 + J⁻²), with the cone's volume for J.
class Fan {
 public:
  struct Rest {
    std::span<const Vec3> vertices;
    double scale = 1;      // that gives their sheet the sphere's area
    double thickness = 0;  // by which slivers are `thickened`
  };

  // The ring of neighbours runs anticlockwise.
  void gather(Index v, std::span<const Index> ring, const Rest& rest, std::span<const Vec3> points);

  // A place near the ring's first vertex that flips nothing, if all triangles but the two at that
  // vertex would be sound on it. None if round-off leaves no room.
  std::optional<Vec3> place_beside_first() const;
  // From a place that flips nothing to a better one.
  Vec3 relaxed(Vec3 p, int steps) const;

 private:
  struct Wedge {
    Vec3 a, b;
    Vec3 normal;               // a × b
    double pull_a, pull_b;     // the Dirichlet energy's weights on |p − a|² and |p − b|²
    double rest_of_dirichlet;  // and its part from |a − b|²
    double twice_area;         // at rest

    double dirichlet(const Vec3& p) const {
      return pull_a * (p - a).squaredNorm() + pull_b * (p - b).squaredNorm() + rest_of_dirichlet;
    }
    double volume(const Vec3& p) const { return normal.dot(p - a); }
  };

  double energy_at(const Vec3& p) const;
  Vec3 newton_step(const Vec3& p) const;

  std::vector<Wedge> wedges_;
};

}  // namespace pliant
