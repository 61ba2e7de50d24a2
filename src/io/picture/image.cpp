#include "io/picture/image.hpp"

#include <gif_lib.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>

#include "base/error.hpp"
#include "io/files.hpp"
#include "io/picture/palette.hpp"

namespace pliant {
namespace {

constexpr int kGifTransparent = 255;
constexpr int kGifLargestNumber = 65535;

void check_gif(int status) {
  if (status == GIF_ERROR) throw std::runtime_error("giflib could not encode a frame");
}

Rgb pixel_of(const Image& image, size_t p) {
  return {image.rgb[3 * p], image.rgb[3 * p + 1], image.rgb[3 * p + 2]};
}

}  // namespace

Image side_by_side(const Image& left, const Image& right) {
  Image both{left.width + right.width, left.height};
  for (std::ptrdiff_t y = 0; y < both.height; ++y) {
    for (const Image* half : {&left, &right})
      std::copy_n(half->rgb.begin() + 3 * y * half->width, 3 * half->width,
                  std::back_inserter(both.rgb));
  }
  return both;
}

std::string encode_png(const Image& image) {
  png_image header{.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(image.width),
                   .height = static_cast<png_uint_32>(image.height),
                   .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  if (!png_image_write_to_memory(&header, bytes.data(), &size, 0, image.rgb.data(), 0, nullptr)) {
    throw std::runtime_error(std::string("libpng could not encode a picture: ") + header.message);
  }
  bytes.resize(size);
  return bytes;
}

void write_png(const std::filesystem::path& path, const Image& image) {
  write_file(path, encode_png(image));
}

// A GIF stream in memory.
class GifWriter::Encoder {
 public:
  Encoder(int width, int height) : gif_(EGifOpen(&bytes_, append, nullptr)) {
    check_gif(gif_ ? GIF_OK : GIF_ERROR);
    EGifSetGifVersion(gif_.get(), true);
    check_gif(EGifPutScreenDesc(gif_.get(), width, height, 8, 0, nullptr));
    constexpr std::array<GifByteType, 3> kLoopForever{1, 0, 0};
    check_gif(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
    check_gif(EGifPutExtensionBlock(gif_.get(), 11, "NETSCAPE2.0"));
    check_gif(EGifPutExtensionBlock(gif_.get(), kLoopForever.size(), kLoopForever.data()));
    check_gif(EGifPutExtensionTrailer(gif_.get()));
  }

  void put(std::span<const Rgb> colours, std::span<GifPixelType> pixels, int centiseconds) {
    const GraphicsControlBlock control{.DisposalMode = DISPOSE_DO_NOT,
                                       .DelayTime = centiseconds,
                                       .TransparentColor = kGifTransparent};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check_gif(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, 4, extension.data()));

    std::array<GifColorType, 256> table{};
    std::ranges::transform(colours, table.begin(), [](const Rgb& c) {
      return GifColorType{c[0], c[1], c[2]};
    });
    const ColorMapObject map{.ColorCount = 256, .BitsPerPixel = 8, .Colors = table.data()};
    check_gif(EGifPutImageDesc(gif_.get(), 0, 0, gif_->SWidth, gif_->SHeight, false, &map));
    check_gif(EGifPutLine(gif_.get(), pixels.data(), static_cast<int>(pixels.size())));
  }

  const std::string& close() {
    gif_.reset();
    return bytes_;
  }

 private:
  struct Close {
    void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
  };

  static int append(GifFileType* gif, const GifByteType* data, int size) {
    static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(data), size);
    return size;
  }

  std::string bytes_;
  std::unique_ptr<GifFileType, Close> gif_;
};

// Viewers slow down a film whose delay is under two centiseconds.
GifWriter::GifWriter(std::filesystem::path path, double seconds_per_frame)
    : path_(std::move(path)),
      centiseconds_(
          std::lround(std::clamp<double>(100 * seconds_per_frame, 2, kGifLargestNumber))) {}
GifWriter::GifWriter(GifWriter&&) noexcept = default;
GifWriter& GifWriter::operator=(GifWriter&&) noexcept = default;
GifWriter::~GifWriter() = default;

void GifWriter::add(const Image& frame) {
  const bool first = !encoder_;
  if (first ? std::max(frame.width, frame.height) > kGifLargestNumber
            : frame.width != previous_.width || frame.height != previous_.height) {
    throw InputError(path_, "a frame's size does not fit the film",
                     "give all frames one size, of at most 65535 pixels a side");
  }
  if (first) encoder_ = std::make_unique<Encoder>(frame.width, frame.height);

  // What stays the same is left transparent: it costs few bytes, and cannot flicker.
  std::vector<GifPixelType> pixels(frame.rgb.size() / 3, kGifTransparent);
  const auto changed = [&](size_t p) {
    return first || pixel_of(frame, p) != pixel_of(previous_, p);
  };
  std::vector<Rgb> colours;
  for (size_t p = 0; p < pixels.size(); ++p) {
    if (changed(p)) colours.push_back(pixel_of(frame, p));
  }
  const Palette palette(colours, kGifTransparent);
  for (size_t p = 0; p < pixels.size(); ++p) {
    if (changed(p)) pixels[p] = palette.index_of(pixel_of(frame, p));
  }
  encoder_->put(palette.colours(), pixels, centiseconds_);
  previous_ = frame;
}

void GifWriter::finish() {
  if (!encoder_) throw InputError(path_, "the film has no frames", "give it at least one");
  const std::unique_ptr<Encoder> encoder = std::move(encoder_);
  write_file(path_, encoder->close());
}

}  // namespace pliant
