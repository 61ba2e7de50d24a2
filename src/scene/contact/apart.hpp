#pragma once

#include "scene/scene.hpp"

namespace pliant {

// Collective. Refuses bodies that start deeper in each other, or in an obstacle, than the contact
// distance. Returns a depth by which their surfaces can be drawn in to be apart.
[[nodiscard]] double require_apart(const Scene& scene);

}  // namespace pliant
