#include "io/picture/plot_frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/picture/label.hpp"

namespace pliant {
namespace {

constexpr int kPlotLeft = 70, kPlotTop = 45;
constexpr int kLegendRows = 18, kLegendWidth = 170, kWidestLabel = 400;
constexpr double kTickSlack = 1e-9;

// Told apart by those who confuse red and green, too.
constexpr const char* kCurveColours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                         "#e69f00", "#56b4e9", "#6a3d9a", "#555555"};

// 1, 2 or 5 times a power of ten, and at most eight to the span.
double tick_spacing(double span) {
  const double rough = span / 8;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  return decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
}

// Round numbers, of which the first is at most `low` and the last at least `high`.
std::vector<double> ticks_around(double low, double high, bool is_log) {
  std::vector<double> ticks;
  if (!is_log || high < 5 * low) {
    const double spacing = tick_spacing(high - low);
    const double first = std::floor(low / spacing + kTickSlack);
    const int intervals = static_cast<int>(std::ceil(high / spacing - kTickSlack) - first);
    for (int k = 0; k <= intervals; ++k) ticks.push_back((first + k) * spacing);
    if (!is_log || ticks.front() > 0) return ticks;
    ticks.clear();
  }
  const double decades = std::log10(high) - std::log10(low);
  const int stride = static_cast<int>(decades / 9) + 1;
  const std::vector<double> factors =
      decades <= 3 ? std::vector<double>{1, 2, 5} : std::vector<double>{1};
  for (int power = stride * static_cast<int>(std::floor(std::log10(low) / stride));;
       power += stride) {
    for (const double factor : factors) {
      const double tick = factor * std::pow(10, power);
      if (tick <= low * (1 + kTickSlack)) ticks.clear();
      ticks.push_back(tick);
      if (tick >= high * (1 - kTickSlack)) return ticks;
    }
  }
}

}  // namespace

double PlotAxis::fraction(double value) const {
  return is_log ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

double PlotAxis::value(double fraction) const {
  return is_log ? low * std::pow(high / low, fraction) : std::lerp(low, high, fraction);
}

std::vector<double> PlotAxis::ticks() const {
  std::vector<double> inside = ticks_around(low, high, is_log);
  std::erase_if(inside, [&](double tick) { return std::abs(fraction(tick) - 0.5) > 0.5 + 1e-6; });
  return inside;
}

PlotAxis PlotAxis::widened_to_ticks() const {
  const bool is_a_point = high - low <= 1e-5 * std::abs(high) + 1e-300;
  const double end = is_a_point ? low + (low == 0 ? 1 : std::abs(low)) : high;
  const std::vector<double> around = ticks_around(low, end, is_log);
  return {label, around.front(), around.back(), is_log};
}

PlotFrame::PlotFrame(std::string title, PlotAxis x, PlotAxis y, int width, int height)
    : title_(std::move(title)),
      x_(std::move(x)),
      y_(std::move(y)),
      right_(kPlotLeft + width),
      bottom_(kPlotTop + height) {}

PlanePoint PlotFrame::pixel(const PlanePoint& point) const {
  return {kPlotLeft + (right_ - kPlotLeft) * x_.fraction(point[0]),
          bottom_ - (bottom_ - kPlotTop) * y_.fraction(point[1])};
}

std::string PlotFrame::steps(std::vector<PlanePoint> points) const {
  for (PlanePoint& point : points) point = pixel(point);
  return svg_steps(points);
}

void PlotFrame::draw(const PlotCurve& curve) {
  const char* colour = kCurveColours[curve.colour % std::size(kCurveColours)];
  if (curve.is_scattered) {
    const std::string dots = fmt::format(
        R"(stroke="{}" stroke-width="5" stroke-linecap="round" stroke-dasharray="0.1 9" opacity="0.6")",
        colour);
    std::string strokes;
    for (const PlanePoint& point : curve.points) {
      if (const std::string move = steps({point}); !move.empty()) strokes += move + "h0.1";
    }
    draw(svg_path(strokes, dots));
    return add_to_legend(curve.label, dots);
  }
  const std::string style = fmt::format(R"(fill="none" stroke="{}" stroke-width="2"{})", colour,
                                        curve.is_dashed ? R"( stroke-dasharray="7 4")" : "");
  draw(svg_path(steps(curve.points), style));
  add_to_legend(curve.label, style);
}

void PlotFrame::draw_grid() {
  std::string lines;
  for (const double tick : x_.ticks()) lines += steps({{tick, y_.low}, {tick, y_.high}});
  for (const double tick : y_.ticks()) lines += steps({{x_.low, tick}, {x_.high, tick}});
  lines += fmt::format("M{0} {1}H{2}V{3}H{0}Z", kPlotLeft, kPlotTop, right_, bottom_);
  draw(svg_path(lines, R"(fill="none" stroke="#ddd")"));
}

void PlotFrame::add_to_legend(const std::string& label, const std::string& style) {
  if (label.empty()) return;
  if (legend_entries_ % kLegendRows == 0) legend_left_ = legend_right_;
  const std::string shown = label_within(label, kWidestLabel);
  const int width = std::max(kLegendWidth, 35 + static_cast<int>(label_width(shown)));
  legend_right_ = std::max(legend_right_, legend_left_ + width);
  const int left = right_ + 16 + legend_left_;
  const int top = kPlotTop + 8 + legend_entries_ % kLegendRows * 19;
  legend_ += svg_path(fmt::format("M{} {}h29", left, top), style);
  legend_ += svg_text(left + 35, top + 4, shown);
  ++legend_entries_;
}

std::string PlotFrame::svg() const {
  const std::string centred = R"(text-anchor="middle")";
  // An inner <svg> clips; its margin of a pixel keeps the strokes on the frame whole.
  std::string body = fmt::format(
      "<svg x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{3}\" viewBox=\"{0} {1} {2} {3}\">\n"
      "{4}</svg>\n",
      kPlotLeft - 1, kPlotTop - 1, right_ - kPlotLeft + 2, bottom_ - kPlotTop + 2, drawn_);
  for (const double tick : x_.ticks())
    body += svg_text(pixel({tick, y_.low})[0], bottom_ + 18, fmt::format("{:.7g}", tick), centred);
  for (const double tick : y_.ticks()) {
    body += svg_text(kPlotLeft - 7, pixel({x_.low, tick})[1] + 4, fmt::format("{:.7g}", tick),
                     R"(text-anchor="end")");
  }
  const int width = right_ + 25 + legend_right_;
  const double middle = 0.5 * (kPlotLeft + right_);
  const double title_room = 2 * std::min(middle, width - middle);
  body +=
      svg_text(middle, 26, label_within(title_, title_room, 16), centred + R"( font-size="16")");
  body += svg_text(middle, bottom_ + 42, x_.label, centred);
  body +=
      svg_text(-0.5 * (kPlotTop + bottom_), 18, y_.label, centred + " transform=\"rotate(-90)\"");
  return svg_document(width, bottom_ + 55, body + legend_);
}

}  // namespace pliant
