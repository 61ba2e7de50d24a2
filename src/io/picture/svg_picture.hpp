#pragma once

#include "io/picture/image.hpp"

namespace pliant {

// An SVG element that holds the image itself, in the top left corner.
std::string svg_picture(const Image& image);

}  // namespace pliant
