#pragma once

#include "scene/body.hpp"
#include "scene/contact/obstacle.hpp"

namespace pliant {

// The surface that a body collides with, whole on every rank.
struct BodyCollider {
  Collider collider;
  std::vector<Index> points;  // of each vertex among this rank's points, or −1
};

// For each body, a vector at each vertex of its collider.
using VertexShifts = std::vector<std::vector<Vec3>>;

// Collective.
BodyCollider gather_collider(const Body& body);

// The surface points of a body, less those that are fixed on a still plane or in it.
std::vector<SurfacePoint> points_against_plane(const Body& body, const Obstacle& plane,
                                               double contact_distance);

}  // namespace pliant
