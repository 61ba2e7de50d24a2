#include "analysis/earth/earth_picture.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/picture/label.hpp"
#include "io/picture/svg.hpp"

namespace pliant {
namespace {

constexpr int kEarthWidth = 1000, kEarthHeight = 800, kEarthMargin = 20, kEarthTop = 46;
constexpr int kRegionRow = 22;
constexpr double kUnseenPixels = 0.15;
constexpr const char* kRegionColours[] = {"#e69f00", "#009e73", "#cc79a7",
                                          "#0072b2", "#d55e00", "#6a3d9a"};

// Douglas and Peucker's: the file's size then follows the picture's, and not the coasts' detail.
std::vector<PlanePoint> visible_corners(std::span<const Vec2> path) {
  std::vector<PlanePoint> kept{{path[0].x(), path[0].y()}};
  std::vector<size_t> ends{path.size() - 1};
  for (size_t start = 0; !ends.empty();) {
    const Vec2 chord = path[ends.back()] - path[start];
    std::pair<double, size_t> farthest{0, 0};
    for (size_t k = start + 1; k < ends.back(); ++k) {
      const Vec2 offset = path[k] - path[start];
      const double along = std::clamp(offset.dot(chord) / (chord.squaredNorm() + 1e-12), 0.0, 1.0);
      farthest = std::max(farthest, {(offset - along * chord).norm(), k});
    }
    if (farthest.first > kUnseenPixels) {
      ends.push_back(farthest.second);
    } else {
      start = ends.back();
      ends.pop_back();
      kept.push_back({path[start].x(), path[start].y()});
    }
  }
  return kept;
}

// Turns what is on the Earth into the steps of SVG paths.
class EarthPage {
 public:
  explicit EarthPage(const EarthMap& map) : map_(map) {
    for (const Vec2& point : map.points) box_.extend(point);
    scale_ = std::min((kEarthWidth - 2 * kEarthMargin) / box_.sizes().x(),
                      kEarthHeight / box_.sizes().y());
  }

  int bottom() const { return kEarthTop + static_cast<int>(scale_ * box_.sizes().y()); }

  std::string rim() const {
    EarthMap::Path path;
    const auto loops = boundary_loops(map_.globe);
    for (const Index v : loops[0]) path.push_back(map_.points[v]);
    return steps_of(path) + 'Z';
  }
  std::string rings(std::span<const Course> courses) const {
    std::string steps;
    for (const Course& ring : courses) {
      for (const EarthMap::Path& path : map_.image_of_ring(ring)) steps += steps_of(path);
    }
    return steps;
  }
  std::string lines(std::span<const Course> courses) const {
    std::string steps;
    for (const Course& line : courses) {
      for (const EarthMap::Path& path : map_.image_of_line(line)) steps += steps_of(path);
    }
    return steps;
  }

 private:
  std::string steps_of(EarthMap::Path path) const {
    Eigen::AlignedBox2d extent;
    for (Vec2& point : path) {
      point = {kEarthWidth / 2.0 + scale_ * (point.x() - box_.center().x()),
               kEarthTop + scale_ * (box_.max().y() - point.y())};
      extent.extend(point);
    }
    return extent.sizes().norm() < kUnseenPixels ? "" : svg_steps(visible_corners(path));
  }

  const EarthMap& map_;
  Eigen::AlignedBox2d box_;
  double scale_;
};

std::vector<Course> parallels_and_meridians() {
  std::vector<Course> lines;
  for (int degrees = -180; degrees < 180; degrees += 30) {
    lines.push_back({LonLat(degrees, -90), LonLat(degrees, 90)});
    if (std::abs(degrees) < 90) lines.push_back({LonLat(-180, degrees), LonLat(180, degrees)});
  }
  return lines;
}

// Of one size on the globe, and small enough not to meet.
EarthOutline tissot_circles(double spacing, double centre) {
  constexpr int kCorners = 48;
  const double radius = 0.13 * spacing * kRadiansPerDegree;
  const auto rows = static_cast<int>(70 / spacing), columns = static_cast<int>(360 / spacing);
  EarthOutline circles;
  for (int row = -rows; row <= rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Vec3 middle =
          direction_of({centre - 180 + 360 * (column + 0.5) / columns, row * spacing});
      const Vec3 first = Eigen::AngleAxisd(radius, middle.unitOrthogonal()) * middle;
      Course ring;
      for (int k = 0; k < kCorners; ++k)
        ring.push_back(
            place_toward(Eigen::AngleAxisd(2 * std::numbers::pi * k / kCorners, middle) * first));
      circles.add_polygon({ring});
    }
  }
  return circles;
}

std::string title_of_map(const EarthCase& earth) {
  switch (earth.map) {
    case EarthCase::Map::mercator:
      return "Mercator";
    case EarthCase::Map::gall_peters:
      return "Gall-Peters";
    case EarthCase::Map::icosahedral:
      return "The globe on an icosahedron";
    case EarthCase::Map::relaxed:
      break;
  }
  return fmt::format("The globe cut at {:g}°, relaxed by {}",
                     earth.center > 0 ? earth.center - 180 : earth.center + 180, earth.energy);
}

std::string region_label(const EarthRegion& region, const EarthRegion& first, const EarthMap& map) {
  const auto name = [](const EarthRegion& of) { return label_within(of.name, 0.28 * kEarthWidth); };
  if (&region == &first) return name(region);
  const double shown = first.area_on(map) / region.area_on(map);
  return fmt::format("{} : {} is {:.3g} on the globe{}", name(first), name(region),
                     first.area_on_globe() / region.area_on_globe(),
                     std::isnormal(shown) ? fmt::format(", and {:.3g} on this map", shown) : "");
}

}  // namespace

std::string earth_svg(const EarthCase& earth, const MappedEarth& mapped) {
  const EarthPage page(mapped.map);
  const auto stroke = [](const char* colour, double width) {
    return fmt::format(R"(fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round")",
                       colour, width);
  };
  std::string body = svg_text(kEarthWidth / 2.0, 28, title_of_map(earth),
                              R"(text-anchor="middle" font-size="16")");
  body += svg_path(page.rim(), R"(id="sea" fill="#dcebf5")");
  body += svg_path(page.rings(mapped.land.rings), R"(id="land" fill="#f3eedd")");
  int bottom = page.bottom();
  for (size_t k = 0; const EarthRegion& region : mapped.regions) {
    const std::string fill =
        fmt::format(R"(fill="{}" opacity="0.75")", kRegionColours[k++ % std::size(kRegionColours)]);
    bottom += kRegionRow;
    body += svg_path(page.rings(region.rings), fill);
    body += svg_path(fmt::format("M{} {}h14v14h-14", kEarthMargin, bottom - 6), fill);
    body += svg_text(kEarthMargin + 22, bottom + 6,
                     region_label(region, mapped.regions[0], mapped.map));
  }
  body += svg_path(page.lines(parallels_and_meridians()), stroke("#a9bfd0", 0.6));
  body += svg_path(page.lines(mapped.land.lines), R"(id="coasts" )" + stroke("#6b6552", 0.5));
  if (earth.tissot > 0) {
    const EarthOutline circles = tissot_circles(earth.tissot, earth.center);
    body += svg_path(page.rings(circles.rings), R"(id="tissot" fill="#b5005b" opacity="0.25")");
    body += svg_path(page.lines(circles.lines), stroke("#b5005b", 0.6));
  }
  body += svg_path(page.rim(), stroke("#444", 1));
  return svg_document(kEarthWidth, bottom + kEarthMargin, body);
}

}  // namespace pliant
