#pragma once

#include "analysis/coat.hpp"
#include "io/picture/render.hpp"

namespace pliant {

// A mapped coat at rest: a surface for each finish, cut finely enough to bend with its body.
// None if no picture is named. For one that a material file names in vain, it shows a checker.
std::vector<TexturedSurface> coat_drawing(const Coat& coat, Progress& progress);

}  // namespace pliant
