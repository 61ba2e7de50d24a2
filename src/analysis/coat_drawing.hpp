#pragma once

#include "analysis/coat.hpp"
#include "io/picture/render.hpp"

namespace pliant {

// A mapped coat at rest: a surface for each finish, cut finely enough to bend with its body.
// Where no picture is named, or one that a material file names cannot be read, it shows a checker.
std::vector<TexturedSurface> coat_drawing(const Coat& coat, Progress& progress);

}  // namespace pliant
