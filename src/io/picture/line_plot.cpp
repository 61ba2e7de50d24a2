#include "io/picture/line_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace pliant {
namespace {

constexpr int kPlotLeft = 70, kPlotRight = 590, kPlotTop = 45, kPlotBottom = 385;
constexpr int kLegendRows = 18, kLegendWidth = 170;

// Told apart by those who confuse red and green, too.
constexpr const char* kCurveColours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                         "#e69f00", "#56b4e9", "#6a3d9a", "#555555"};

std::string xml_text(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '<' || c == '>' || c == '&') {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return escaped;
}

std::string svg_text(double x, double y, const std::string& text, const char* style = "") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, style, xml_text(text));
}

std::string svg_curve(const std::string& path, const LinePlot::Curve& curve) {
  return fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\"{}/>\n", path,
                     kCurveColours[curve.colour % std::size(kCurveColours)],
                     curve.is_dashed ? " stroke-dasharray=\"7 4\"" : "");
}

bool is_drawn(const std::array<double, 2>& point) { return std::isfinite(point[0] + point[1]); }

// It spans whole ticks, which are 1, 2 or 5 times a power of ten apart.
struct PlotAxis {
  PlotAxis(const LinePlot& plot, int coordinate, int from_pixel, int to_pixel)
      : from(from_pixel), to(to_pixel) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const LinePlot::Curve& curve : plot.curves) {
      for (const auto& point : curve.points) {
        if (!is_drawn(point)) continue;
        low = std::min(low, point[coordinate]);
        high = std::max(high, point[coordinate]);
      }
    }
    if (low > high) low = high = 0;
    if (high - low <= 1e-5 * std::abs(high) + 1e-300) high = low + (low == 0 ? 1 : std::abs(low));
    const double rough = (high - low) / 8;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    spacing = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    first = std::floor(low / spacing + 1e-9);
    intervals = static_cast<int>(std::ceil(high / spacing - 1e-9) - first);
  }

  double tick(int k) const { return (first + k) * spacing; }
  double pixel(double value) const {
    return from + (to - from) * (value / spacing - first) / intervals;
  }

  double from, to, spacing, first;
  int intervals;
};

std::string svg_grid(const PlotAxis& x, const PlotAxis& y) {
  std::string lines;
  std::string labels;
  for (int k = 0; k <= x.intervals; ++k) {
    const double at = x.pixel(x.tick(k));
    lines += fmt::format("M{:.1f} {}V{}", at, kPlotTop, kPlotBottom);
    labels +=
        svg_text(at, kPlotBottom + 18, fmt::format("{:.7g}", x.tick(k)), "text-anchor=\"middle\"");
  }
  for (int k = 0; k <= y.intervals; ++k) {
    const double at = y.pixel(y.tick(k));
    lines += fmt::format("M{} {:.1f}H{}", kPlotLeft, at, kPlotRight);
    labels +=
        svg_text(kPlotLeft - 7, at + 4, fmt::format("{:.7g}", y.tick(k)), "text-anchor=\"end\"");
  }
  return fmt::format("<path d=\"{}\" stroke=\"#ddd\"/>\n{}", lines, labels);
}

}  // namespace

std::string to_svg(const LinePlot& plot) {
  const PlotAxis x(plot, 0, kPlotLeft, kPlotRight);
  const PlotAxis y(plot, 1, kPlotBottom, kPlotTop);
  constexpr int kMiddle = (kPlotLeft + kPlotRight) / 2;
  std::string body = svg_grid(x, y);
  body += svg_text(kMiddle, 26, plot.title, R"svg(text-anchor="middle" font-size="16")svg");
  body += svg_text(kMiddle, kPlotBottom + 42, plot.x_label, R"svg(text-anchor="middle")svg");
  body += svg_text(-0.5 * (kPlotTop + kPlotBottom), 18, plot.y_label,
                   R"svg(text-anchor="middle" transform="rotate(-90)")svg");
  int entries = 0;
  for (const LinePlot::Curve& curve : plot.curves) {
    std::string path;
    for (bool was_drawn = false; const auto& point : curve.points) {
      const char move = std::exchange(was_drawn, is_drawn(point)) ? 'L' : 'M';
      if (was_drawn)
        path += fmt::format("{}{:.1f} {:.1f}", move, x.pixel(point[0]), y.pixel(point[1]));
    }
    body += svg_curve(path, curve);
    if (curve.label.empty()) continue;
    const int left = kPlotRight + 16 + entries / kLegendRows * kLegendWidth;
    const int top = kPlotTop + 8 + entries % kLegendRows * 19;
    body += svg_curve(fmt::format("M{} {}h29", left, top), curve) +
            svg_text(left + 35, top + 4, curve.label);
    ++entries;
  }
  const int columns = (entries + kLegendRows - 1) / kLegendRows;
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" "
      "font-family=\"sans-serif\" font-size=\"13\">\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n{2}</svg>\n",
      kPlotRight + 25 + columns * kLegendWidth, kPlotBottom + 55, body);
}

}  // namespace pliant
