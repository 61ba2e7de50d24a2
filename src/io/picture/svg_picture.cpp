#include "io/picture/svg_picture.hpp"

#include <fmt/format.h>

namespace pliant {
namespace {

std::string in_base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (size_t k = 0; k < group.size(); ++k)
      bits |= static_cast<std::uint8_t>(group[k]) << (16 - 8 * k);
    for (size_t k = 0; k < 4; ++k)
      text += k > group.size() ? '=' : kDigits[bits >> (18 - 6 * k) & 63];
  }
  return text;
}

}  // namespace

std::string svg_picture(const Image& image) {
  return fmt::format(
      "<image width=\"{}\" height=\"{}\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
      "xlink:href=\"data:image/png;base64,{}\"/>\n",
      image.width, image.height, in_base64(encode_png(image)));
}

}  // namespace pliant
