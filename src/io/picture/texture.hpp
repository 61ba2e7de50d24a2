#pragma once

#include <string_view>

#include "io/picture/colour_map.hpp"
#include "io/picture/image.hpp"

namespace pliant {

// What users type in the place of a picture's file.
inline constexpr std::string_view kChecker = "checker";

// How a picture lies on a surface: by (u, v), or all around a sphere.
enum class Wrapping { flat, spherical };

// A direction's place in an equirectangular picture: +x is in the middle, +y to its right, and +z
// along the top.
Eigen::Vector2d equirectangular(const Vec3& direction);

// A picture to look colours up in. Copies share it.
class Texture {
 public:
  explicit Texture(Image image);
  // A PNG or JPEG file, or `kChecker`: 16 by 16 squares, and 32 by 16 around a sphere.
  Texture(const std::filesystem::path& name, Wrapping wrapping);

  const Image& image() const { return *image_; }

  // The unit square is the picture, with v upwards, and it repeats.
  Colour at(const Eigen::Vector2d& uv) const;
  Colour toward(const Vec3& direction) const;

 private:
  std::shared_ptr<const Image> image_;
};

}  // namespace pliant
