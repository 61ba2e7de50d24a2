#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace pliant {

struct Image {
  int width = 0, height = 0;
  std::vector<std::uint8_t> rgb;  // rows from the top, three sRGB bytes a pixel
};

// They have one height.
Image side_by_side(const Image& left, const Image& right);

std::string encode_png(const Image& image);
void write_png(const std::filesystem::path& path, const Image& image);

// A looping film of frames of one size. Each is compressed as it comes; `finish` writes the file.
class GifWriter {
 public:
  GifWriter(std::filesystem::path path, double seconds_per_frame);
  GifWriter(GifWriter&&) noexcept;
  GifWriter& operator=(GifWriter&&) noexcept;
  ~GifWriter();

  void add(const Image& frame);
  void finish();

 private:
  class Encoder;
  std::filesystem::path path_;
  int centiseconds_;
  Image previous_;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace pliant
