#include "io/picture/texture.hpp"

#include <numbers>

#include "io/picture/canvas.hpp"
#include "io/picture/image_reader.hpp"

namespace pliant {
namespace {

// The dark squares change colour from foot to top, which shows what has turned.
Image checker_image(Wrapping wrapping) {
  constexpr int kSide = 64, kRows = 16;
  const int columns = wrapping == Wrapping::flat ? kRows : 2 * kRows;
  Raster<Colour> picture(columns * kSide, kRows * kSide, Colour::Constant(0.93F));
  for (int y = 0; y < picture.height(); ++y) {
    const int row = y / kSide;
    const Colour dark = colour_map(0.75 * (kRows - 1 - row) / kRows);
    for (int x = 0; x < picture.width(); ++x) {
      if ((x / kSide + row) % 2 == 1) picture(x, y) = dark;
    }
  }
  return to_image(picture);
}

}  // namespace

Eigen::Vector2d equirectangular(const Vec3& direction) {
  const double longitude = std::atan2(direction.y(), direction.x());
  const double latitude = std::atan2(direction.z(), direction.head<2>().norm());
  return {0.5 + longitude / (2 * std::numbers::pi), 0.5 + latitude / std::numbers::pi};
}

Texture::Texture(Image image) : image_(std::make_shared<Image>(std::move(image))) {}

Texture::Texture(const std::filesystem::path& name, Wrapping wrapping)
    : Texture(name == kChecker ? checker_image(wrapping) : read_image(name)) {}

Colour Texture::at(const Eigen::Vector2d& uv) const {
  if (!uv.allFinite()) return Colour::Ones();
  const int width = image_->width, height = image_->height;
  const Eigen::Array2d inside = uv.array() - uv.array().floor();
  const double x = inside.x() * width - 0.5, y = (1 - inside.y()) * height - 0.5;
  const int left = static_cast<int>(std::floor(x)), top = static_cast<int>(std::floor(y));
  Colour blend = Colour::Zero();
  for (const int row : {top, top + 1}) {
    for (const int column : {left, left + 1}) {
      const size_t pixel =
          static_cast<size_t>((row + height) % height) * width + (column + width) % width;
      const std::uint8_t* rgb = &image_->rgb[3 * pixel];
      const double weight = (1 - std::abs(x - column)) * (1 - std::abs(y - row));
      blend += static_cast<float>(weight / 255) * Colour(rgb[0], rgb[1], rgb[2]);
    }
  }
  return blend;
}

Colour Texture::toward(const Vec3& direction) const {
  const Eigen::Vector2d uv = equirectangular(direction);
  const double half_row = 0.5 / image_->height;  // one pole must not blend with the other
  return at({uv.x(), std::clamp(uv.y(), half_row, 1 - half_row)});
}

}  // namespace pliant
