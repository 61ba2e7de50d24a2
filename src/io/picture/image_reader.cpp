#include "io/picture/image_reader.hpp"

#include <fmt/format.h>
#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>

// These need FILE and size_t, and the messages need the library's configuration.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "base/error.hpp"
#include "io/files.hpp"

namespace pliant {
namespace {

[[noreturn]] void refuse_picture(const std::filesystem::path& path, std::string_view reason) {
  throw InputError(path, fmt::format("this picture cannot be read: {}", reason),
                   "save it again, as a PNG or a JPEG in RGB");
}

Image white_image(const std::filesystem::path& path, std::uint32_t width, std::uint32_t height) {
  constexpr std::uint64_t kMostPixels = 1 << 28;
  if (std::uint64_t{width} * height > kMostPixels)
    throw InputError(path, fmt::format("a picture of {} by {} pixels is too large", width, height),
                     "scale it down to 16384 by 16384, or less");
  constexpr std::uint64_t kMostPixelsInByte = 10'000;  // neither format packs better
  if (std::uint64_t{width} * height > kMostPixelsInByte * size_of(path))
    refuse_picture(path, "it is cut off");
  return {static_cast<int>(width), static_cast<int>(height),
          std::vector<std::uint8_t>(size_t{3} * width * height, 255)};
}

Image decode_png(const std::filesystem::path& path, std::string_view bytes) {
  png_image header{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&header, png_image_free);
  if (!png_image_begin_read_from_memory(&header, bytes.data(), bytes.size()))
    refuse_picture(path, header.message);
  header.format = PNG_FORMAT_RGB;
  header.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Image image = white_image(path, header.width, header.height);
  if (!png_image_finish_read(&header, nullptr, image.rgb.data(), 0, nullptr))
    refuse_picture(path, header.message);
  return image;
}

// libjpeg leaves by a long jump when it fails, so all that has a destructor is a member.
class JpegDecoder {
 public:
  JpegDecoder() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = &escape_;
    errors_.error_exit = [](j_common_ptr jpeg) {
      std::longjmp(*static_cast<std::jmp_buf*>(jpeg->client_data), 1);
    };
    errors_.emit_message = [](j_common_ptr jpeg, int /*level*/) {
      if (jpeg->err->msg_code == JWRN_JPEG_EOF) jpeg->err->error_exit(jpeg);
    };
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

  Image decode(const std::filesystem::path& path, std::string_view bytes) {
    if (setjmp(escape_) != 0) {
      std::array<char, JMSG_LENGTH_MAX> reason{};
      errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), reason.data());
      refuse_picture(path, reason.data());
    }
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&jpeg_, TRUE);
    jpeg_.out_color_space = JCS_RGB;
    image_ = white_image(path, jpeg_.image_width, jpeg_.image_height);
    jpeg_start_decompress(&jpeg_);
    while (jpeg_.output_scanline < jpeg_.output_height) {
      JSAMPROW row = &image_.rgb[size_t{3} * image_.width * jpeg_.output_scanline];
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
    return std::move(image_);
  }

 private:
  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
  Image image_;
};

}  // namespace

Image read_image(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  if (bytes.starts_with("\x89PNG")) return decode_png(path, bytes);
  if (bytes.starts_with("\xff\xd8")) return JpegDecoder().decode(path, bytes);
  refuse_picture(path, "it is neither a PNG nor a JPEG");
}

}  // namespace pliant
