#include <gmock/gmock.h>

#include "geometry/meshing/surface_repair.hpp"
#include "geometry/quality.hpp"
#include "geometry/solid/mask.hpp"
#include "geometry/solid/solidify.hpp"
#include "geometry/solid_surface.hpp"
#include "geometry/surface_splats.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/surfaces.hpp"

namespace pliant {
namespace {

using test::on_unit_sphere;
using test::scattered;
using test::sphere_crust;
using test::SplatList;

constexpr double kPi = std::numbers::pi;
constexpr double kSolidBallVolume = 4 * kPi / 3;

Solid solid_from(SplatList splats, bool is_hollow = false) {
  return solids::solidify(std::move(splats), 1, is_hollow).solid;
}

double volume_in(const Solid& solid) {
  return std::accumulate(solid.volumes.begin(), solid.volumes.end(), 0.0);
}

solids::Mask mask_from(const Solid& solid) {
  solids::Mask mask(solid.grid.size());
  for (const Index i : solid.voxels) mask[i] = 1;
  return mask;
}

size_t pieces_in(const Solid& solid) {
  return solids::Pieces(solid.grid, mask_from(solid)).sizes.size();
}

double cavity_volume_in(const Solid& solid) {
  solids::Mask mask = mask_from(solid);
  solids::fill_cavities(solid.grid, mask);
  const auto voxels = std::ranges::count(mask, 1) - std::ssize(solid.voxels);
  return static_cast<double>(voxels) * solid.grid.spacing.prod();
}

bool holds_point(const Solid& solid, const Vec3& point) {
  return std::ranges::binary_search(solid.voxels, solid.grid.index(solid.grid.voxel_of(point)));
}

SplatList operator+(SplatList all, const SplatList& more) {
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

SplatList moved_by(SplatList splats, const Vec3& shift) {
  for (Splat& splat : splats) splat.centre += shift;
  return splats;
}

// So that nothing lines up with the voxels.
Vec3 askew(const Vec3& point) { return Eigen::AngleAxisd(0.7, Vec3(2, 3, 6) / 7) * point; }

SplatList askew(SplatList splats) {
  for (Splat& splat : splats) splat.centre = askew(splat.centre);
  return splats;
}

Vec3 on_unit_square(const Vec3& u) { return {u.x(), u.y(), 0}; }

Vec3 on_unit_cube(Vec3 u) {
  const auto face = static_cast<int>(6 * u.z());
  u.z() = face % 2;
  std::swap(u.z(), u[face / 2]);
  return u;
}

SplatList beam_lattice(const Voxel& counts) {
  SplatList points = scattered(counts.prod(), std::identity());
  for (Index k = 0; k < counts.prod(); ++k) {
    const Eigen::Array3d at = Block3{counts}.at(k).cast<double>() / (counts - 1).cast<double>();
    points[k].centre = at * Eigen::Array3d(5, 1, 1);
  }
  return points;
}

// Keeps one in a hundred of those with x below the bound.
SplatList thinned_below(const SplatList& splats, double bound) {
  SplatList kept;
  for (size_t k = 0; k < splats.size(); ++k) {
    if (splats[k].centre.x() > bound || k % 100 == 0) kept.push_back(splats[k]);
  }
  return kept;
}

Solid solid_of_voxels(const Voxel& counts, const std::function<bool(const Voxel&)>& is_set) {
  Solid solid{.grid = {{counts}}};
  for (Index i = 0; i < solid.grid.size(); ++i) {
    if (!is_set(solid.grid.at(i))) continue;
    solid.voxels.push_back(i);
    solid.centroids.push_back(solid.grid.centre(solid.grid.at(i)));
    solid.volumes.push_back(1);
  }
  return solid;
}

TEST(Solidify, ACrustBoundsTheVolumeThatItsMiddleDoes) {
  const Solid ball = solid_from(sphere_crust(3000));
  EXPECT_NEAR(volume_in(ball) / kSolidBallVolume, 1, 0.03);
  EXPECT_TRUE(std::ranges::is_sorted(ball.voxels));
  EXPECT_NEAR(volume_in(solid_from(scattered(3000, on_unit_cube, 0.02F))), 1, 0.03);
  EXPECT_NEAR(volume_in(solid_from(askew(scattered(3000, on_unit_cube)))), 1, 0.03);
}

TEST(Solidify, FaintSplatsAddUp) {
  const Solid ball = solid_from(scattered(4000, on_unit_sphere, 0.08F, 0.08F));
  EXPECT_NEAR(volume_in(ball) / kSolidBallVolume, 1, 0.03);
}

TEST(Solidify, SamplesOfAVolumeGiveItWithoutVoids) {
  const Solid cube = solid_from(scattered(8192, std::identity()));
  EXPECT_NEAR(volume_in(cube), 1, 0.03);
  EXPECT_EQ(cavity_volume_in(cube), 0);
  EXPECT_NEAR(volume_in(solid_from(beam_lattice({21, 5, 5}))), 5, 0.15);
  EXPECT_NEAR(volume_in(solid_from(beam_lattice({20, 10, 10}))), 5, 0.15);
  EXPECT_NEAR(volume_in(solid_from(askew(beam_lattice({31, 7, 7})))), 5, 0.15);
}

TEST(Solidify, FiftyPointsInABallGiveOneLumpWithinIt) {
  const Solid lump = solid_from(
      scattered(50, [](const Vec3& u) -> Vec3 { return std::cbrt(u.z()) * on_unit_sphere(u); }));
  EXPECT_EQ(surface_facts(surface_of(lump)).genus, 0);
  EXPECT_EQ(pieces_in(lump), 1);
  EXPECT_NEAR(volume_in(lump) / kSolidBallVolume, 0.75, 0.25);
}

TEST(Solidify, ADomeIsFilledDownToItsRimUnlessItIsHollow) {
  SplatList dome = sphere_crust(6000);
  std::erase_if(dome, [](const Splat& s) { return s.centre.z() < 0; });
  const solids::Solidified full = solids::solidify(askew(dome), 1, false);
  EXPECT_NEAR(volume_in(full.solid) / kSolidBallVolume, 0.5, 0.025);
  EXPECT_NEAR(full.guessed_share, 1.0 / 3, 0.07);
  const Solid bowl = solid_from(dome, true);
  EXPECT_FALSE(holds_point(bowl, {0, 0, 0.5}));
  EXPECT_EQ(cavity_volume_in(bowl), 0);
}

TEST(Solidify, ARingKeepsItsHole) {
  const Solid ring = solid_from(askew(scattered(4000, [](const Vec3& u) {
    const double radius = 1 + 0.55 * std::cos(2 * kPi * u.x());
    return Vec3(radius * std::cos(2 * kPi * u.y()), radius * std::sin(2 * kPi * u.y()),
                0.55 * std::sin(2 * kPi * u.x()));
  })));
  EXPECT_NEAR(volume_in(ring) / (2 * kPi * kPi * 0.55 * 0.55), 1, 0.03);
  EXPECT_EQ(surface_facts(surface_of(ring)).genus, 1);
}

TEST(Solidify, AGapOfAFewSpacingsStaysOpen) {
  const SplatList sheet = scattered(2500, on_unit_square);
  const Solid leaves = solid_from(askew(sheet + moved_by(sheet, {0, 0, 0.07})));
  EXPECT_EQ(pieces_in(leaves), 2);
  EXPECT_LT(volume_in(leaves), 0.06);
  const SplatList cube = scattered(3750, on_unit_cube);
  EXPECT_EQ(pieces_in(solid_from(askew(cube + moved_by(cube, {1.16, 0, 0})))), 2);
}

TEST(Solidify, APipeAndTheRoomBetweenTwoPlatesAreNoHollows) {
  const Solid pipe = solid_from(askew(scattered(4000, [](const Vec3& u) {
    return Vec3(std::cos(2 * kPi * u.x()), std::sin(2 * kPi * u.x()), 5 * u.y());
  })));
  EXPECT_FALSE(holds_point(pipe, askew(Vec3(0, 0, 2.5))));
  const SplatList sheet = scattered(2500, on_unit_square);
  EXPECT_EQ(pieces_in(solid_from(askew(sheet + moved_by(sheet, {0, 0, 0.2})))), 2);
}

TEST(Solidify, AFaintStemJoinsWhatIsOtherwiseApart) {
  const SplatList balls = sphere_crust(3000) + moved_by(sphere_crust(3000), {0, 0, 2.6});
  const SplatList stem = scattered(
      30, [](const Vec3& u) { return Vec3(0, 0, 1 + 0.6 * u.x()); }, 0.02F, 0.05F);
  EXPECT_EQ(pieces_in(solid_from(balls)), 2);
  const Solid joined = solid_from(balls + stem);
  EXPECT_EQ(pieces_in(joined), 1);
  EXPECT_NEAR(volume_in(joined) / kSolidBallVolume, 2, 0.06);
}

TEST(Solidify, ACoiledWireIsOneThinPiece) {
  const Solid coil = solid_from(scattered(1500, [](const Vec3& u) {
    return Vec3(std::cos(6 * kPi * u.x()), std::sin(6 * kPi * u.x()), 2 * u.x());
  }));
  EXPECT_EQ(pieces_in(coil), 1);
  EXPECT_LT(volume_in(coil), 19 * 0.1 * 0.1);
  EXPECT_NEAR(bounds_of(coil.centroids).sizes().z(), 2, 0.15);
}

TEST(Solidify, OneHalfMayBeAHundredTimesSparser) {
  const SplatList uneven = thinned_below(scattered(40'000, on_unit_sphere), 0);
  const Solid ball = solid_from(uneven);
  EXPECT_NEAR(volume_in(ball) / kSolidBallVolume, 1, 0.03);
  EXPECT_LT(ball.voxels.size(), 330'000);
  EXPECT_GT(cavity_volume_in(solid_from(uneven, true)), 0.9 * kSolidBallVolume);
}

TEST(Solidify, FloatersHazeAndAGiantChangeNothing) {
  const auto around = [](const Vec3& u) -> Vec3 { return 6 * u.array() - 3; };
  SplatList dirty = sphere_crust(3000) + scattered(60, around, 0.03F) +
                    moved_by(scattered(300, around, 0.3F, 0.02F), {0.1, 0, 0});
  dirty[7].scale *= 1000;
  dirty.back().centre.x() = 1e9;
  const Solid ball = solid_from(dirty);
  EXPECT_EQ(pieces_in(ball), 1);
  EXPECT_NEAR(volume_in(ball) / volume_in(solid_from(sphere_crust(3000))), 1, 0.01);
  EXPECT_LT(bounds_of(ball.centroids).sizes().maxCoeff(), 2.1);
}

TEST(Solidify, AHollowBodyIsAWatertightCrust) {
  const Solid shell = solid_from(scattered(3000, on_unit_sphere), true);
  EXPECT_EQ(pieces_in(shell), 1);
  EXPECT_LT(volume_in(shell), 0.2 * kSolidBallVolume);
  EXPECT_GT(cavity_volume_in(shell), 0.8 * kSolidBallVolume);
}

TEST(Solidify, GivesTheSameVoxelsInOtherUnitsElsewhere) {
  SplatList other = sphere_crust(1000);
  for (Splat& splat : other) {
    splat.centre = 1e-4 * splat.centre + Vec3(3, -20, 100);
    splat.scale *= 1e-4F;
  }
  const Solid original = solid_from(sphere_crust(1000)), copy = solid_from(other);
  EXPECT_EQ(copy.voxels, original.voxels);
  EXPECT_NEAR(volume_in(copy) / volume_in(original), 1e-12, 1e-17);
}

TEST(Solidify, HopelessCloudsGiveNothing) {
  const auto on_line = [](const Vec3& u) -> Vec3 { return u.x() * Vec3(1, 2, 3); };
  const auto at_one_place = [](const Vec3&) { return Vec3(1, 2, 3); };
  for (const SplatList& splats :
       {SplatList(), sphere_crust(8), scattered(500, on_line), scattered(500, at_one_place, 1),
        scattered(500, on_unit_sphere, 0.1F, 0)}) {
    EXPECT_THAT(solid_from(splats).voxels, testing::IsEmpty());
  }
}

TEST(SplatsOn, CoverLargeAndTinyTrianglesAlike) {
  const Splats splats = splats_on(test::together(
      test::box_surface(Vec3::Constant(2), Vec3::Constant(3)), test::ball_surface(1)));
  double on_box = 0;
  for (const Splat& splat : splats.items) on_box += splat.centre.x() > 1.5 ? 1 : 0;
  EXPECT_NEAR(on_box / splats.size(), 6 / (6 + 4 * kPi), 0.002);
  EXPECT_EQ(splats_on(Surface()).size(), 0);
}

TEST(SplatsOn, MakeAnOpenSheetAThinPlateWithoutHoles) {
  const Surface sheet{{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}}, {{0, 1, 2}, {0, 2, 3}}};
  const Solid plate = solid_from(splats_on(sheet).items);
  const Vec3 sizes = bounds_of(plate.centroids).sizes();
  EXPECT_LT((sizes - Vec3(2, 1, 0)).cwiseAbs().maxCoeff(), 0.02);
  EXPECT_EQ(pieces_in(plate), 1);
  for (int k = 0; k < 2000; ++k) {
    const Vec3 u = test::any_point(k);
    EXPECT_TRUE(holds_point(plate, {0.01 + 1.98 * u.x(), 0.01 + 0.98 * u.y(), 0}));
  }
}

TEST(SurfaceOf, ABallOfVoxelsHasNoStairs) {
  const Solid ball = solid_of_voxels(Voxel::Constant(25),
                                     [](const Voxel& v) { return (v - 12).square().sum() < 144; });
  const Surface surface = surface_of(ball);
  EXPECT_NEAR(meshing::enclosed_volume(surface) / volume_in(ball), 1, 0.005);
  EXPECT_NEAR(surface_facts(surface).area / (4 * kPi * 144), 1, 0.03);  // the stairs have 1.5
  EXPECT_EQ(surface_facts(surface).genus, 0);
  EXPECT_THAT(surface_of(Solid()).triangles, testing::IsEmpty());
}

TEST(FillSolid, GivesTheCellsAskedForAndTheVolume) {
  const Solid ball = solid_of_voxels(Voxel::Constant(13),
                                     [](const Voxel& v) { return (v - 6).square().sum() < 36; });
  for (const Index cells : {500, 6000}) {
    const Mesh mesh = fill(ball, cells, "");
    const test::Survey survey(mesh);
    EXPECT_TRUE(survey.is_valid);
    EXPECT_NEAR(mesh.cell_count(), cells, 0.1 * cells);
    EXPECT_NEAR(survey.volume / volume_in(ball), 1, 0.02);
    EXPECT_GE(min_dihedral_degrees(mesh), 10);
  }
  EXPECT_THAT(test::refusal([] { fill(Solid(), 100, "scan.ply"); }),
              testing::StartsWith("scan.ply"));
}

TEST(FillSolid, ALeafOnAStemOfCornersStaysOnAndASeparateBlockOff) {
  const Solid plant = solid_of_voxels({24, 24, 15}, [](const Voxel& v) {
    const bool is_leaf = v.z() == 14 && v.x() >= 14 && v.y() >= 14;
    const bool is_apart = v.x() > 19 && v.y() < 4 && v.z() < 4;
    return (v < 8).all() || (v == v.x()).all() || is_leaf || is_apart;
  });
  const Mesh mesh = fill(plant, 300, "");
  const test::Survey survey(mesh);
  EXPECT_TRUE(survey.is_valid);
  EXPECT_EQ(survey.lumps, 2);
  EXPECT_NEAR(survey.volume / volume_in(plant), 1, 0.03);
  EXPECT_GT(bounds_of(mesh.nodes).max().y(), 23);
  EXPECT_GE(min_dihedral_degrees(mesh), 10);
  EXPECT_EQ(surface_facts(surface_of(plant)).genus, 0);
}

}  // namespace
}  // namespace pliant
