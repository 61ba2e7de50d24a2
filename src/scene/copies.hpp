#pragma once

#include "scene/body.hpp"

// A copy is an earlier body, moved by a similarity. It shares what was built for that one.
namespace pliant {

// Whether a later body of the case may be a copy of this one.
bool is_repeated(const Case& whole, const BodySpec& spec);

// Collective. Null if the body must be read and built on its own.
std::unique_ptr<Body> copy_of_earlier(const Case& whole, const BodySpec& spec,
                                      std::span<const std::unique_ptr<Body>> earlier,
                                      Progress& progress);

}  // namespace pliant
