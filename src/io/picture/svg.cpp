#include "io/picture/svg.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "io/picture/colour_map.hpp"
#include "io/utf8.hpp"

namespace pliant {
namespace {

// XML has no way to write the other control characters.
std::string xml_text(const std::string& text) {
  std::string escaped;
  for (const char c : valid_utf8(text)) {
    if (std::string_view("<>&\t\n\r").find(c) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return escaped;
}

}  // namespace

std::string svg_text(double x, double y, const std::string& text, const std::string& style) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, style, xml_text(text));
}

std::string svg_steps(std::span<const PlanePoint> pixels) {
  std::string steps;
  for (bool is_drawn = false; const auto& [x, y] : pixels) {
    const char move = std::exchange(is_drawn, std::isfinite(x + y)) ? 'L' : 'M';
    if (is_drawn) steps += fmt::format("{}{:.1f} {:.1f}", move, x, y);
  }
  return steps;
}

std::string svg_path(const std::string& steps, const std::string& style) {
  return steps.empty() ? "" : fmt::format("<path d=\"{}\" {}/>\n", steps, style);
}

std::string svg_colour(double fraction) {
  const Eigen::Array3i bytes = (255 * colour_map(fraction)).round().cast<int>();
  return fmt::format("#{:02x}{:02x}{:02x}", bytes[0], bytes[1], bytes[2]);
}

std::string svg_document(int width, int height, const std::string& body) {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
      "viewBox=\"0 0 {0} {1}\" font-family=\"sans-serif\" font-size=\"13\">\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n{2}</svg>\n",
      width, height, body);
}

}  // namespace pliant
