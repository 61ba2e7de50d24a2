#include "io/picture/contour_plot.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <sstream>

namespace pliant {
namespace {

TEST(ContourPlot, DrawsALevelOfTheDistanceAsOneClosedCircle) {
  const std::string svg =
      to_svg(ContourPlot{.x = {"x", -2, 2},
                         .y = {"y", -2, 2},
                         .function = [](double x, double y) { return std::hypot(x, y); },
                         .levels = {1}});
  std::istringstream steps(svg.substr(svg.rfind("d=\"M", svg.find(svg_colour(0))) + 3));
  std::vector<PlanePoint> pixels;
  char move = 0;
  double x = 0, y = 0;
  while (steps >> move >> x >> y) {
    EXPECT_EQ(move, pixels.empty() ? 'M' : 'L');
    EXPECT_NEAR(std::hypot(x - 290, y - 265), 110, 0.15);
    pixels.push_back({x, y});
  }
  ASSERT_GT(pixels.size(), 100);
  EXPECT_EQ(pixels.front(), pixels.back());
}

TEST(ContourPlot, MirrorsTheCloudIntoTheFoldedHalf) {
  const PlotAxis axis{"", 0.1, 10, true};
  EXPECT_THAT(to_svg(ContourPlot{.x = axis, .y = axis, .is_folded = true, .cloud = {{{0.1, 1}}}}),
              testing::HasSubstr(R"(<circle cx="290.0" cy="485.0")"));
}

TEST(ContourPlot, StaysSmallAndFiniteWithAWallAndManyPoints) {
  ContourPlot plot{.title = "<b>",
                   .x = {"x", -1, 3},
                   .y = {"y", -1, 3},
                   .is_folded = true,
                   .function = [](double x, double y) { return x * x + y * y - std::log(x * y); },
                   .function_label = "ψ",
                   .is_shaded = [](double x, double y) { return x * y < 0.3; },
                   .shaded_label = "crushed",
                   .cloud = {{{NAN, 1}}, {{1, 1}, 0}},
                   .cloud_label = "points",
                   .curves = {{"line", {{0, 0}, {9, 2}}}}};
  std::mt19937 random(1);
  std::normal_distribution<double> stretch(1, 0.3);
  for (int k = 0; k < 100'000; ++k) plot.cloud.push_back({{stretch(random), stretch(random)}});
  const std::string svg = to_svg(plot);
  EXPECT_LT(svg.size(), 300'000);
  EXPECT_THAT(svg, testing::Not(testing::ContainsRegex("nan|inf|<b>")));
}

}  // namespace
}  // namespace pliant
