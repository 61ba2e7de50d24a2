#include "io/picture/line_plot.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <string>

namespace pliant {
namespace {

TEST(LinePlot, SpansItsFrameAndLeavesGapsForWhatIsNotFinite) {
  const LinePlot plot{.curves = {{"", {{0, -1}, {1, 0}, {2, NAN}, {3, 1}, {4, 1}}}}};
  EXPECT_THAT(to_svg(plot), testing::HasSubstr("M70.0 385.0L200.0 215.0M460.0 45.0L590.0 45.0"));
}

TEST(LinePlot, SpacesDecadesEvenlyOnLogAxesAndLeavesAGapForZero) {
  const LinePlot plot{.curves = {{"", {{1, 1e-8}, {10, 1e-4}, {20, 0}, {100, 1}}}},
                      .is_x_log = true,
                      .is_y_log = true};
  EXPECT_THAT(to_svg(plot), testing::HasSubstr("M70.0 385.0L330.0 215.0M590.0 45.0"));
  EXPECT_THAT(to_svg(plot), testing::HasSubstr(">1e-05<"));
}

TEST(LinePlot, KeepsLabelsAsText) {
  const std::string svg = to_svg(LinePlot{.title = "<b>", .curves = {{"a & b", {{0, 0}, {1, 1}}}}});
  EXPECT_THAT(svg, testing::HasSubstr(">&#60;b&#62;<"));
  EXPECT_THAT(svg, testing::HasSubstr(">a &#38; b<"));
}

TEST(LinePlot, ReplacesWhatIsNotUtf8) {
  const std::string svg = to_svg(LinePlot{.title = "Pr\374fung σ₁ 🙂 \355\240\200 \342\202"});
  EXPECT_THAT(svg, testing::HasSubstr(">Pr\uFFFDfung σ₁ 🙂 \uFFFD\uFFFD\uFFFD \uFFFD\uFFFD<"));
}

TEST(LinePlot, WidensForALongLabelAndShortensAnEndlessOne) {
  const auto plot_of = [](const std::string& text) {
    return to_svg(LinePlot{.title = text, .curves = {{text, {{0, 0}, {1, 1}}}}});
  };
  const auto width_of = [](const std::string& svg) {
    return std::stoi(svg.substr(svg.find("width=") + 7));
  };
  // The label starts at 641, and a digit of DejaVu Sans is 8.27 wide.
  EXPECT_GT(width_of(plot_of(std::string(40, '0'))), 641 + 40 * 8.27);
  const std::string endless = plot_of("first" + std::string(500, '0') + "last");
  EXPECT_LT(width_of(endless), 1100);
  EXPECT_THAT(endless, testing::ContainsRegex(">first0+…0+last<"));
  EXPECT_THAT(endless, testing::Not(testing::HasSubstr(std::string(40, '0'))));
}

TEST(LinePlot, DrawsNothingAndASinglePoint) {
  for (const LinePlot& plot :
       {LinePlot{}, LinePlot{.is_y_log = true}, LinePlot{.curves = {{"", {{-3, 0}}}}}})
    EXPECT_THAT(to_svg(plot), testing::Not(testing::ContainsRegex("nan|inf")));
}

}  // namespace
}  // namespace pliant
