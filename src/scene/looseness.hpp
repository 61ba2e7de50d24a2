#pragma once

#include <optional>

#include "base/error.hpp"
#include "scene/body.hpp"

namespace pliant {

// Collective. What to tell the user if the fixes leave the body some rigid motion, at some time of
// a static run.
std::optional<InputError> find_looseness(const Body& body, double end);

}  // namespace pliant
