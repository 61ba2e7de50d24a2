#include <Eigen/LU>
#include <gtest/gtest.h>

#include <random>

#include "geometry/earth/graticule.hpp"
#include "geometry/earth/icosahedral_map.hpp"
#include "geometry/maps/crossing.hpp"
#include "geometry/maps/stretches.hpp"

namespace pliant {
namespace {

constexpr double kGlobeArea = 4 * std::numbers::pi;

double sine_of_degrees(double degrees) { return std::sin(degrees * kRadiansPerDegree); }

double area_of_degree_box(double width, double south, double north) {
  return width * kRadiansPerDegree * (sine_of_degrees(north) - sine_of_degrees(south));
}

Course degree_box(double west, double east, double south, double north) {
  return {{west, south}, {east, south}, {east, north}, {west, north}, {west, south}};
}

Course circle_on_globe(const LonLat& centre, double degrees, int corners = 720) {
  const Vec3 middle = direction_of(centre);
  const Vec3 first =
      Eigen::AngleAxisd(degrees * kRadiansPerDegree, middle.unitOrthogonal()) * middle;
  Course ring;
  for (int k = 0; k < corners; ++k)
    ring.push_back(
        place_toward(Eigen::AngleAxisd(2 * std::numbers::pi * k / corners, middle) * first));
  return ring;
}

// On a map, or without one on the globe.
double polygon_area_on(const std::vector<Course>& polygon, const EarthMap* map = nullptr) {
  EarthOutline outline;
  outline.add_polygon(polygon);
  double area = 0;
  for (const Course& ring : outline.rings) area += map ? map->area_of(ring) : globe_area(ring);
  return area;
}

const CutIcosahedron& icosahedron_of_no_land() {
  static const CutIcosahedron icosahedron = cut_through_oceans(LandMask({}));
  return icosahedron;
}

TEST(EarthOutline, GivesBoxesTheirAreaHoweverTheyAreWritten) {
  const double box = area_of_degree_box(20, 10, 40);
  const Course with_stops{{170, 10},  {180, 10},  {-180, 10}, {-170, 10},
                          {-170, 40}, {-180, 40}, {180, 40},  {170, 40}};
  for (const Course& ring :
       {degree_box(0, 20, 10, 40), degree_box(20, 0, 10, 40), degree_box(170, -170, 10, 40),
        degree_box(170, 190, 10, 40), degree_box(350, 10, 10, 40), with_stops})
    EXPECT_NEAR(polygon_area_on({ring}), box, 1e-14);
  EXPECT_NEAR(polygon_area_on({degree_box(0, 20, 10, 40), degree_box(5, 10, 20, 30)}),
              box - area_of_degree_box(5, 20, 30), 1e-14);
  EXPECT_NEAR(polygon_area_on({degree_box(-100, 100, 10, 40)}), 10 * box, 1e-14);
  EXPECT_NEAR(polygon_area_on({degree_box(-180, 180, 10, 40)}), 18 * box, 1e-14);
  EXPECT_NEAR(polygon_area_on({degree_box(-180, 180, -90, 90)}), kGlobeArea, 1e-14);
  EXPECT_NEAR(polygon_area_on({degree_box(170, -170, -20, 90)}), area_of_degree_box(20, -20, 90),
              1e-14);
}

TEST(EarthOutline, ClosesRingsAroundAPole) {
  const auto parallel = [](double y) { return Course{{-180, y}, {-60, y}, {60, y}, {180, y}}; };
  const double cap = area_of_degree_box(360, 60, 90);
  Course to_the_pole = parallel(-60);
  to_the_pole.insert(to_the_pole.end(), {{180, -90}, {-180, -90}});
  for (const Course& ring :
       {parallel(60), parallel(-60), to_the_pole, Course{{90, 60}, {0, 60}, {-90, 60}, {180, 60}}})
    EXPECT_NEAR(polygon_area_on({ring}), cap, 1e-14);
  EXPECT_NEAR(polygon_area_on({parallel(-20), parallel(60)}), area_of_degree_box(360, -20, 60),
              1e-14);

  EarthOutline outline;
  outline.add_polygon({to_the_pole});
  EXPECT_EQ(outline.lines, std::vector<Course>{parallel(-60)});  // the way to the pole is no coast
}

TEST(EarthMap, GallPetersKeepsTheAreaOfCapsAnywhere) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> share(-1, 1);
  for (int trial = 0; trial < 20; ++trial) {
    const EarthMap map = gall_peters_map({.spacing = 30, .centre = 180 * share(random)});
    const double degrees = 41 + 40 * share(random);
    const Course cap = circle_on_globe({180 * share(random), 90 * share(random)}, degrees);
    const double area = polygon_area_on({cap});
    EXPECT_NEAR(area / area_of_degree_box(360, 90 - degrees, 90), 1, 1e-4);
    EXPECT_NEAR(polygon_area_on({cap}, &map) / area, 1, 1e-5);
  }
}

TEST(EarthMap, MercatorStretchesByTheSecantAndStopsShortOfThePoles) {
  const EarthMap map = mercator_map({.spacing = 30, .reach = 80});
  for (const double latitude : {0, 45, -70}) {
    const Course dot = circle_on_globe({180, latitude}, 0.01, 16);
    EXPECT_NEAR(polygon_area_on({dot}, &map) / polygon_area_on({dot}) *
                    std::pow(sine_of_degrees(90 - latitude), 2),
                1, 1e-5);
  }
  const auto y = [](double degrees) {
    return std::log(std::tan((45 + degrees / 2) * kRadiansPerDegree));
  };
  EXPECT_NEAR(polygon_area_on({degree_box(-180, 180, 60, 90)}, &map),
              2 * std::numbers::pi * (y(80) - y(60)), 1e-12);
}

TEST(EarthMap, CutsALineWhereItLeavesTheMap) {
  EarthOutline outline;
  outline.add_line({{170, 0}, {-170, 20}});
  const auto pieces = mercator_map({.spacing = 30, .reach = 80}).image_of_line(outline.lines[0]);
  ASSERT_EQ(pieces.size(), 2);
  const Vec2 exit(std::numbers::pi, std::atanh(sine_of_degrees(10)));
  EXPECT_LT((pieces[1].back() - exit).norm(), 1e-12);
  EXPECT_LT((pieces[0].front() - Vec2(-exit.x(), exit.y())).norm(), 1e-12);
}

TEST(IcosahedralMap, ShowsEachPlaceOnceAtTheScaleOfTheCentralProjection) {
  const Sheet& solid = icosahedron_of_no_land().solid;
  const EarthMap map = icosahedral_map(icosahedron_of_no_land(), 20);
  EXPECT_NEAR(polygon_area_on({degree_box(-180, 180, -90, 90)}, &map), kGlobeArea, 1e-9);
  // A cap of angle θ about a face's normal becomes a disc of radius d tan θ.
  for (Index face = 0; face < 20; face += 3) {
    const auto [a, b, c] = solid.corners(face);
    const Vec3 middle = (a + b + c) / 3;
    const double disc =
        std::numbers::pi * std::pow(middle.norm() * std::tan(15 * kRadiansPerDegree), 2);
    EXPECT_NEAR(polygon_area_on({circle_on_globe(place_toward(middle), 15)}, &map) / disc,
                kGlobeArea / solid.area(), 1e-4);
  }
}

TEST(IcosahedralMap, AnyTreeOfCutsUnfoldsToADiscWithNoFlipOrOverlap) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 10; ++trial) {
    CutIcosahedron icosahedron{icosahedron_of_no_land().solid};
    for (std::vector<Index> reached{0}; reached.size() < 12;) {
      const auto& face = icosahedron.solid.triangles[random() % 20];
      const Index from = face[random() % 3], to = face[random() % 3];
      if (std::ranges::count(reached, from) == 0 || std::ranges::count(reached, to) > 0) continue;
      reached.push_back(to);
      icosahedron.cuts.push_back({std::min(from, to), std::max(from, to)});
    }
    const EarthMap map = icosahedral_map(icosahedron, 30);
    const auto loops = boundary_loops(map.globe);
    ASSERT_EQ(loops.size(), 1);
    EXPECT_FALSE(boundary_crosses_itself(loops, map.points));
    for (const auto& [a, b, c] : map.globe.triangles) {
      EXPECT_NEAR(sides_of(map.points[a], map.points[b], map.points[c]).determinant() / 2,
                  kGlobeArea / 80, 1e-12);
      EXPECT_GT(map.globe.vertices[a].cross(map.globe.vertices[b]).dot(map.globe.vertices[c]), 0);
    }
  }
}

TEST(LandMask, MeasuresTheLandUnderAnArc) {
  EarthOutline land;
  land.add_polygon({degree_box(160, -160, -30, 30), degree_box(170, 175, -5, 5)});
  const LandMask mask(land);
  EXPECT_NEAR(mask.share_of_arc(direction_of({130, 0}), direction_of({-130, 0}), 1000), 0.35,
              0.011);
  EXPECT_NEAR(mask.share_of_arc(direction_of({-170, 10}), direction_of({-170, 90}), 1000), 0.25,
              0.005);
}

}  // namespace
}  // namespace pliant
