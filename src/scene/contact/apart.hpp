#pragma once

#include "scene/scene.hpp"

namespace pliant {

// Collective. Refuses bodies that start deeper in each other, or in an obstacle, than the contact
// distance.
void require_apart(const Scene& scene);

}  // namespace pliant
