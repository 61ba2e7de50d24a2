#include <Eigen/LU>
#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "analysis/distortion/distortion_views.hpp"
#include "io/picture/camera.hpp"
#include "io/picture/canvas.hpp"
#include "io/picture/label.hpp"
#include "io/picture/svg.hpp"
#include "io/picture/svg_picture.hpp"
#include "material/distortion_law.hpp"

namespace pliant {
namespace {

constexpr int kTissotWidth = 1000, kTissotTop = 42, kTissotFoot = 56, kTissotMargin = 20;
constexpr int kEllipseSpacing = 30, kSitesPerSpacing = 3;
constexpr double kLongestSemiAxis = 100;
constexpr double kLeastEnergySpan = 0.02;  // so that a good map looks good
constexpr double kLeastFacing = 0.35;  // at a flatter angle, the view distorts more than the map
constexpr const char* kEllipseStyle =
    R"(fill="white" fill-opacity="0.55" stroke="#222" stroke-width="0.9")";

// A triangle of the map, in pixels.
class SeenTriangle {
 public:
  SeenTriangle(const TriangleMap& map, Index triangle, const Camera& camera) {
    for (int k = 0; k < 3; ++k) corners_.col(k) = camera(map.images[map.triangles[triangle][k]]);
    to_local_ = sides().inverse();
  }

  Sides sides() const {
    return corners_.topRightCorner<2, 2>().colwise() - corners_.col(0).head<2>();
  }
  Eigen::AlignedBox2d box() const {
    return {corners_.topRows<2>().rowwise().minCoeff(), corners_.topRows<2>().rowwise().maxCoeff()};
  }
  double facing() const {
    const Vec3 a = corners_.col(0);
    return std::abs((corners_.col(1) - a).cross(corners_.col(2) - a).normalized().z());
  }
  float depth(const Vec2& point) const {
    const Vec2 local = to_local_ * (point - corners_.col(0).head<2>());
    const Vec3 weights(1 - local.sum(), local.x(), local.y());
    return (weights.array() > -1e-9).all() ? corners_.row(2).dot(weights) : Canvas::kNothing;
  }

 private:
  Mat3 corners_;
  Eigen::Matrix2d to_local_;
};

struct TissotEllipse {
  Vec2 centre;
  Eigen::Matrix2d shape;  // takes the unit circle to it

  Vec2 semi_axes() const { return signed_stretches(Sides::Identity(), shape).cwiseAbs(); }

  bool crowds(const TissotEllipse& other) const {
    const Vec2 offset = other.centre - centre;
    const double reach =
        (shape.transpose() * offset).norm() + (other.shape.transpose() * offset).norm();
    return offset.norm() < 0.9 * kEllipseSpacing || reach > offset.squaredNorm();
  }

  std::string svg() const {
    const Eigen::Matrix2d square = shape * shape.transpose();
    const double degrees =
        90 / std::numbers::pi * std::atan2(2 * square(0, 1), square(0, 0) - square(1, 1));
    return fmt::format(
        "<ellipse rx=\"{:.2f}\" ry=\"{:.2f}\" transform=\"translate({:.0f} {:.0f}) "
        "rotate({:.1f})\"/>\n",
        std::max(semi_axes()[0], 0.1), std::max(semi_axes()[1], 0.1), centre.x(), centre.y(),
        degrees);
  }
};

class TissotPicture {
 public:
  TissotPicture(const TriangleMap& map, const Distortion& distortion, const View& view)
      : map_(map), distortion_(distortion), at_rest_(rest_value(distortion.law, 2)) {
    const View front = view_onto(map.images, view, false);
    const int panels = front.flat ? 1 : 2;
    const double width = kTissotWidth / static_cast<double>(panels) - 2 * kTissotMargin;
    const Vec3 sizes = front.bounds.sizes();
    const double height =
        front.flat ? std::clamp(width * sizes.y() / sizes.x(), 60.0, 900.0) : width;
    height_ = kTissotTop + static_cast<int>(height) + kTissotFoot;
    for (int panel = 0; panel < panels; ++panel) {
      const Vec2 corner(kTissotMargin + panel * kTissotWidth / 2, kTissotTop);
      cameras_.emplace_back(view_onto(map.images, view, panel == 1),
                            Eigen::AlignedBox2d(corner, corner + Vec2(width, height)));
    }
    const double most =
        distortion.quantiles(std::array{0.95}, [&](Index t) { return distortion.energies[t]; })[0];
    energy_span_ = std::max(most - at_rest_, kLeastEnergySpan);
  }

  std::string svg(const std::string& title) const {
    std::vector<TissotEllipse> candidates = unit_ellipses();
    const double radius = radius_that_fits(candidates);
    std::vector<TissotEllipse> placed;
    std::string ellipses;
    for (TissotEllipse& ellipse : candidates) {
      ellipse.shape *= radius;
      const auto is_in_the_way = [&](const TissotEllipse& other) { return ellipse.crowds(other); };
      if (ellipse.semi_axes()[0] > kLongestSemiAxis || std::ranges::any_of(placed, is_in_the_way))
        continue;
      ellipses += placed.emplace_back(ellipse).svg();
    }
    return svg_document(kTissotWidth, height_,
                        svg_picture(backdrop()) +
                            fmt::format("<g {}>\n{}</g>\n", kEllipseStyle, ellipses) +
                            svg_text(kTissotWidth / 2.0, 26, label_within(title, kTissotWidth, 16),
                                     R"(text-anchor="middle" font-size="16")") +
                            legend(radius * cameras_[0].pixels_per_length() / distortion_.scale));
  }

 private:
  static Colour energy_colour(double fraction) { return 0.3F + 0.7F * colour_map(fraction); }

  // visit(its number, SeenTriangle), with the flipped ones first so that they stay on top.
  template <class Visit>
  void for_seen_triangles(Visit visit) const {
    for (const bool flipped : {true, false}) {
      for (const Camera& camera : cameras_) {
        for (Index t = 0; t < std::ssize(map_.triangles); ++t) {
          if (distortion_.is_flipped(t) == flipped) visit(t, SeenTriangle(map_, t, camera));
        }
      }
    }
  }

  // In pixels, as a million triangles would make too long a text.
  Image backdrop() const {
    Canvas canvas(kTissotWidth, height_);
    for_seen_triangles([&](Index t, const SeenTriangle& seen) {
      const double fraction = (distortion_.energies[t] - at_rest_) / energy_span_;
      Colour colour = distortion_.is_flipped(t)   ? Colour(0.84F, 0.15F, 0.1F)
                      : distortion_.areas[t] == 0 ? Colour::Constant(0.8F)
                                                  : energy_colour(fraction);
      colour *= static_cast<float>(0.7 + 0.3 * seen.facing());
      canvas.paint(
          seen.box(), [&](const Vec2& point) { return seen.depth(point); },
          [&](const Vec2& /*point*/) { return colour; });
    });
    Raster<Colour> picture = canvas.resolve();
    picture.for_pixels_in({Vec2(kBarLeft, height_ - 38), Vec2(kBarLeft + kBarWidth, height_ - 27)},
                          [&](int x, int y) {
                            picture(x, y) =
                                energy_colour(static_cast<double>(x - kBarLeft) / kBarWidth);
                          });
    return to_image(picture);
  }

  // The images of unit circles at the sites of a fine grid. Those of a coarse grid come first, so
  // that the others only fill gaps, such as small charts.
  std::vector<TissotEllipse> unit_ellipses() const {
    constexpr double kStep = static_cast<double>(kEllipseSpacing) / kSitesPerSpacing;
    struct Site {
      float depth = Canvas::kNothing;
      std::optional<TissotEllipse> ellipse;
    };
    Raster<Site> sites(kTissotWidth / kStep, height_ / kStep, {});
    for_seen_triangles([&](Index t, const SeenTriangle& seen) {
      sites.for_pixels_in({seen.box().min() / kStep, seen.box().max() / kStep}, [&](int x, int y) {
        const Vec2 point = kStep * Vec2(x + 0.5, y + 0.5);
        if (!(seen.depth(point) < sites(x, y).depth)) return;
        sites(x, y) = {seen.depth(point)};
        if (distortion_.areas[t] > 0 && seen.facing() > kLeastFacing)
          sites(x, y).ellipse = {point, seen.sides() * map_.rest(t).inverse()};
      });
    });
    std::vector<TissotEllipse> coarse, fine;
    for (int y = 0; y < sites.height(); ++y) {
      for (int x = 0; x < sites.width(); ++x) {
        const bool is_coarse = x % kSitesPerSpacing == 0 && y % kSitesPerSpacing == 0;
        if (sites(x, y).ellipse) (is_coarse ? coarse : fine).push_back(*sites(x, y).ellipse);
      }
    }
    coarse.insert(coarse.end(), fine.begin(), fine.end());
    return coarse;
  }

  // Three quarters of the ellipses then fit between their neighbours.
  static double radius_that_fits(std::span<const TissotEllipse> ellipses) {
    std::vector<double> lengths;
    for (const TissotEllipse& ellipse : ellipses) lengths.push_back(ellipse.semi_axes()[0]);
    std::ranges::sort(lengths);
    return lengths.empty() ? 0 : 0.38 * kEllipseSpacing / lengths[3 * lengths.size() / 4];
  }

  std::string legend(double radius) const {
    const double middle = height_ - 28;
    std::string text;
    if (radius >= 0.5 && radius < 27) {
      text += fmt::format("<circle cx=\"50\" cy=\"{}\" r=\"{:.2f}\" {}/>\n", middle, radius,
                          kEllipseStyle);
      text += svg_text(58 + radius, middle + 4, "no distortion");
    }
    if (const Index flipped = distortion_.score().flipped; flipped > 0) {
      text += svg_path(fmt::format("M260 {}h14v14h-14", middle - 7), R"(fill="#d6261a")");
      text += svg_text(282, middle + 4, fmt::format("{} flipped", flipped));
    }
    const std::string right_aligned = R"(text-anchor="end")";
    return text + svg_text(kBarLeft - 10, middle, "ψ", right_aligned) +
           svg_text(kBarLeft, middle + 17, fmt::format("{:g}", at_rest_)) +
           svg_text(kBarLeft + kBarWidth, middle + 17,
                    fmt::format("{:.4g} or more", at_rest_ + energy_span_), right_aligned);
  }

  static constexpr int kBarWidth = 260, kBarLeft = kTissotWidth - kTissotMargin - kBarWidth;

  const TriangleMap& map_;
  const Distortion& distortion_;
  double at_rest_, energy_span_;  // the colours' range
  int height_;
  std::vector<Camera> cameras_;
};

}  // namespace

std::string tissot_svg(const TriangleMap& map, const Distortion& distortion, const View& view,
                       const std::string& title) {
  return TissotPicture(map, distortion, view).svg(title);
}

}  // namespace pliant
