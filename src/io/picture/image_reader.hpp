#pragma once

#include "io/picture/image.hpp"

namespace pliant {

// A PNG or a JPEG, told apart by content. What is transparent comes out white.
Image read_image(const std::filesystem::path& path);

}  // namespace pliant
