#pragma once

#include "scene/scene.hpp"

namespace pliant {

// Collective. Refuses bodies that start deeper in each other, or in an obstacle, than the contact
// distance. Returns the shifts that draw their colliders in until they are apart.
[[nodiscard]] VertexShifts require_apart(const Scene& scene);

}  // namespace pliant
