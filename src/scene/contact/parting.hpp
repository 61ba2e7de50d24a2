#pragma once

#include <deque>

#include "contact/rigid_parts.hpp"
#include "scene/model.hpp"
#include "scene/scene.hpp"

namespace pliant {

// Collective. A barrier cannot start from a gap of zero, and flings a body away from a small one.
// This moves the bodies in x, at the least cost in strain, until their gaps are about the contact
// distance. Where fixes do not let a gap open, the surface stays drawn into the body instead.
void part_touching_bodies(const Scene& scene, std::deque<Model>& models, RigidBlock& obstacles,
                          ContactSurface& surface, Vector& x, Progress& progress);

}  // namespace pliant
