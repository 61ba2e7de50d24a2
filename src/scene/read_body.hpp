#pragma once

#include "scene/body.hpp"

namespace pliant {

// Collective. It may be a copy of an earlier body, which must then outlive it.
std::unique_ptr<Body> read_body(const Comm& comm, const Case& whole, const BodySpec& spec,
                                std::span<const std::unique_ptr<Body>> earlier, Progress& progress);

}  // namespace pliant
