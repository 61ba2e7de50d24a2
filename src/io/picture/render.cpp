#include "io/picture/render.hpp"

#include <map>
#include <numeric>

#include "io/picture/camera.hpp"
#include "io/picture/canvas.hpp"
#include "io/picture/legend.hpp"
#include "io/picture/splatting.hpp"

namespace pliant {
namespace {

constexpr double kCreaseCosine = 0.8;  // faces that meet more sharply are not blended

// A key light above the left shoulder, a weak one on the right, and a little gloss.
Colour lit(const Colour& colour, const Vec3& normal) {
  static const Vec3 key = Vec3(-0.4, -0.65, -0.65).normalized();
  static const Vec3 side = Vec3(0.8, 0.1, -0.6).normalized();
  static const Vec3 halfway = (key - Vec3::UnitZ()).normalized();
  const float diffuse =
      0.46 + 0.58 * std::max(normal.dot(key), 0.0) + 0.2 * std::max(normal.dot(side), 0.0);
  float gloss = std::max(normal.dot(halfway), 0.0);
  for (int k = 0; k < 5; ++k) gloss *= gloss;
  return colour * diffuse + 0.12F * gloss;
}

// What a pixel sees of a triangle.
struct SeenSpot {
  size_t triangle;
  Vec3 weights;                           // barycentric
  Eigen::Matrix<double, 3, 2> per_pixel;  // how they change to the right and downwards
  Vec3 normal;
};

// Triangles in the camera's coordinates, with the normals that make them look smooth.
class ShadedSkin {
 public:
  ShadedSkin(std::span<const Vec3> points, std::span<const std::array<Index, 3>> triangles,
             const Camera& camera)
      : triangles_(triangles), first_(points.size() + 1) {
    for (const Vec3& point : points) points_.push_back(camera(point));
    for (const auto& [a, b, c] : triangles) {
      const Vec3 normal = (points_[b] - points_[a]).cross(points_[c] - points_[a]).normalized();
      normals_.push_back(normal.z() > 0 ? Vec3(-normal) : normal);
      for (const Index point : {a, b, c}) ++first_[point];
    }
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    around_.resize(first_.back());
    for (size_t t = 0; t < triangles.size(); ++t) {
      for (const Index point : triangles[t]) around_[--first_[point]] = t;
    }
  }

  // colour(SeenSpot)
  template <class Shade>
  void paint(Canvas& canvas, Shade colour) const {
    for (size_t t = 0; t < triangles_.size(); ++t) {
      Mat3 corners, normals;
      for (int k = 0; k < 3; ++k) {
        corners.col(k) = points_[triangles_[t][k]];
        normals.col(k) = corner_normal(t, triangles_[t][k]);
      }
      const Eigen::Vector2d origin = corners.col(0).head<2>();
      const Eigen::Matrix2d to_local =
          (corners.topRightCorner<2, 2>().colwise() - origin).inverse();
      if (!to_local.allFinite()) continue;
      const auto weights = [&](const Eigen::Vector2d& point) {
        const Eigen::Vector2d local = to_local * (point - origin);
        return Vec3(1 - local.sum(), local.x(), local.y());
      };
      Eigen::Matrix<double, 3, 2> per_pixel;
      per_pixel << -to_local.colwise().sum(), to_local;
      canvas.paint(
          {corners.topRows<2>().rowwise().minCoeff(), corners.topRows<2>().rowwise().maxCoeff()},
          [&](const Eigen::Vector2d& point) -> float {
            const Vec3 w = weights(point);
            return w.minCoeff() < -1e-9 ? Canvas::kNothing : corners.row(2).dot(w);
          },
          [&](const Eigen::Vector2d& point) {
            const Vec3 w = weights(point);
            return colour(SeenSpot{t, w, per_pixel, (normals * w).normalized()});
          });
    }
  }

 private:
  Vec3 corner_normal(size_t triangle, Index point) const {
    Vec3 sum = Vec3::Zero();
    for (size_t k = first_[point]; k < first_[point + 1]; ++k) {
      const double cosine = normals_[around_[k]].dot(normals_[triangle]);
      if (std::abs(cosine) > kCreaseCosine) sum += cosine * normals_[around_[k]];
    }
    return sum.normalized();
  }

  std::span<const std::array<Index, 3>> triangles_;
  std::vector<Vec3> points_, normals_;  // a triangle's normal faces the camera
  std::vector<size_t> first_, around_;  // the triangles at each point
};

// Where a point's value lies on the colour map.
double map_fraction(const Drawing& drawing, const View& view, Index point) {
  if (drawing.values.empty()) return 0.3;
  return view.high == view.low ? 0 : (drawing.values[point] - view.low) / (view.high - view.low);
}

void paint_bodies(const Drawing& drawing, const View& view, const Camera& camera, Canvas& canvas) {
  const ShadedSkin skin(drawing.points, drawing.triangles, camera);
  skin.paint(canvas, [&](const SeenSpot& spot) {
    double fraction = 0;
    for (int k = 0; k < 3; ++k)
      fraction +=
          spot.weights[k] * map_fraction(drawing, view, drawing.triangles[spot.triangle][k]);
    return view.flat ? colour_map(fraction) : lit(colour_map(fraction), spot.normal);
  });
}

Colour texture_colour(const TexturedSurface& surface, size_t triangle, const Vec3& weights) {
  const auto blend = [&](const auto& a, const auto& b, const auto& c) {
    return (weights[0] * a + weights[1] * b + weights[2] * c).eval();
  };
  if (!surface.corners.empty())
    return surface.texture.at(std::apply(blend, surface.corners[triangle]));
  const auto& [a, b, c] = surface.triangles[triangle];
  return surface.texture.toward(
      blend(surface.directions[a], surface.directions[b], surface.directions[c]));
}

void paint_textured(const TexturedSurface& surface, const View& view, const Camera& camera,
                    Canvas& canvas) {
  constexpr int kLookups = 8;  // in a pixel, each in a row and a column of its own
  ShadedSkin(surface.points, surface.triangles, camera).paint(canvas, [&](const SeenSpot& spot) {
    Colour colour = Colour::Zero();
    for (int s = 0; s < kLookups; ++s) {
      const Eigen::Vector2d offset = (Eigen::Array2d(s, 3 * s % kLookups) + 0.5) / kLookups - 0.5;
      // Beyond the triangle lies another chart of the atlas, or nothing.
      const Vec3 weights = (spot.weights + spot.per_pixel * offset).cwiseMax(0);
      colour += texture_colour(surface, spot.triangle, weights / weights.sum()) / kLookups;
    }
    return view.flat ? colour : lit(colour, spot.normal);
  });
}

void paint_dots(const Drawing& drawing, const View& view, const Camera& camera, Canvas& canvas) {
  const double radius = std::max(drawing.dot_radius * camera.pixels_per_length(), 0.8);
  for (const Index dot : drawing.dots) {
    const Vec3 centre = camera(drawing.points[dot]);
    const Colour colour = colour_map(map_fraction(drawing, view, dot));
    const auto normal = [&](const Eigen::Vector2d& point) {
      const Eigen::Vector2d offset = (point - centre.head<2>()) / radius;
      return Vec3(offset.x(), offset.y(), -std::sqrt(std::max(1 - offset.squaredNorm(), 0.0)));
    };
    canvas.paint(
        {centre.head<2>().array() - radius, centre.head<2>().array() + radius},
        [&](const Eigen::Vector2d& point) -> float {
          const double bulge = normal(point).z();
          return bulge < 0 ? centre.z() + radius * bulge : Canvas::kNothing;
        },
        [&](const Eigen::Vector2d& point) { return lit(colour, normal(point)); });
  }
}

void paint_scenery(const Drawing& drawing, const Camera& camera, Canvas& canvas) {
  // Equal corners are joined, so that a ball looks round.
  std::map<std::array<double, 3>, Index> index_of;
  std::vector<Vec3> points;
  std::vector<std::array<Index, 3>> triangles(drawing.scenery.size());
  for (size_t t = 0; t < triangles.size(); ++t) {
    for (int k = 0; k < 3; ++k) {
      const Vec3& p = drawing.scenery[t][k];
      const auto [entry, is_new] = index_of.try_emplace({p.x(), p.y(), p.z()}, points.size());
      if (is_new) points.push_back(p);
      triangles[t][k] = entry->second;
    }
  }
  ShadedSkin(points, triangles, camera).paint(canvas, [](const SeenSpot& spot) {
    return Colour(0.36F + lit(Colour::Constant(0.5F), spot.normal));
  });
}

}  // namespace

Image render(const Drawing& drawing, const View& view) {
  const double margin = 0.04 * std::min(view.width, view.height);
  const Camera camera(
      view, {Eigen::Vector2d(margin, margin),
             Eigen::Vector2d(view.width - margin, view.height - margin - legend_height(view))});
  Canvas canvas(view.width, view.height);
  paint_bodies(drawing, view, camera, canvas);
  for (const TexturedSurface& surface : drawing.textured)
    paint_textured(surface, view, camera, canvas);
  paint_dots(drawing, view, camera, canvas);
  paint_scenery(drawing, camera, canvas);  // last, so that in 2D a body lies on top of it

  Raster<Colour> picture = canvas.resolve();
  draw_splats(drawing.splats, camera, canvas, picture);
  draw_legend(view, picture);
  return to_image(picture);
}

}  // namespace pliant
