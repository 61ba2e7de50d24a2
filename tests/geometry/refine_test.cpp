#include "geometry/refine.hpp"

#include <gtest/gtest.h>

#include <random>

#include "geometry/quality.hpp"
#include "support/surfaces.hpp"

namespace pliant {
namespace {

// The unit square or cube in 2 or 6 cells with straight edges.
Mesh unit_brick(int dimension, int order) {
  const Mesh linear = box_mesh(Bounds(Vec3::Zero(), Vec3::Ones()), {1, 1, 1}, dimension);
  Mesh mesh{.dimension = dimension, .order = order, .nodes = linear.nodes};
  for (Index c = 0; c < linear.cell_count(); ++c) {
    const auto corners = linear.corners(c);
    mesh.connectivity.insert(mesh.connectivity.end(), corners.begin(), corners.end());
    if (order == 1) continue;
    for (const auto& [a, b] : cell_edges(dimension)) {
      const Vec3 middle = (mesh.nodes[corners[a]] + mesh.nodes[corners[b]]) / 2;
      mesh.connectivity.push_back(std::ranges::find(mesh.nodes, middle) - mesh.nodes.begin());
      if (mesh.connectivity.back() == std::ssize(mesh.nodes)) mesh.nodes.push_back(middle);
    }
  }
  return mesh;
}

std::vector<Index> nodes_on_left_wall(const Mesh& mesh) {
  std::vector<Index> nodes;
  for (Index n = 0; n < std::ssize(mesh.nodes); ++n) {
    if (mesh.nodes[n].x() == 0) nodes.push_back(n);
  }
  return nodes;
}

class RefineBrick : public testing::TestWithParam<std::tuple<int, int>> {
 protected:
  const int dimension = std::get<0>(GetParam()), order = std::get<1>(GetParam());
  Mesh coarse = unit_brick(dimension, order);
};

TEST_P(RefineBrick, GivesAConformingGridOfEqualCellsWithTheOldNodesFirst) {
  const Mesh fine = refine(coarse);
  const test::Survey survey(fine);
  EXPECT_TRUE(survey.is_valid);
  EXPECT_NEAR(survey.boundary, 2 * dimension, 1e-13);
  EXPECT_EQ(fine.nodes.size(), std::pow(2 * order + 1, dimension));
  EXPECT_TRUE(std::equal(coarse.nodes.begin(), coarse.nodes.end(), fine.nodes.begin()));
  for (Index c = 0; c < fine.cell_count(); ++c) {
    EXPECT_DOUBLE_EQ(signed_volume(fine, c), dimension == 3 ? 1.0 / 48 : 1.0 / 8);
  }
}

TEST_P(RefineBrick, CarriesGroupsOfNodesFacetsAndCells) {
  const std::vector<Index> wall = nodes_on_left_wall(coarse);
  std::vector<Index> of_cell(coarse.cell(1).begin(), coarse.cell(1).end());
  std::ranges::sort(of_cell);
  coarse.groups = {
      {"nodes", wall},
      {"facets", wall, {}, dimension == 2 ? std::vector{0, 2} : std::vector{0, 2, 6, 0, 4, 6}},
      {"cell", of_cell, {1}}};
  const Mesh fine = refine(coarse);
  EXPECT_EQ(fine.groups[0].nodes, nodes_on_left_wall(fine));
  EXPECT_EQ(fine.groups[1].nodes, nodes_on_left_wall(fine));
  EXPECT_EQ(fine.groups[1].facets.size(), dimension == 2 ? 4 : 24);
  EXPECT_EQ(fine.groups[2].cells.size(), 1 << dimension);
  EXPECT_EQ(fine.groups[2].cells.front(), 1 << dimension);
  const int n = 2 * order + 1;  // triangular and tetrahedral numbers
  EXPECT_EQ(fine.groups[2].nodes.size(),
            dimension == 2 ? n * (n + 1) / 2 : n * (n + 1) * (n + 2) / 6);
}

INSTANTIATE_TEST_SUITE_P(DimensionsAndOrders, RefineBrick,
                         testing::Combine(testing::Values(2, 3), testing::Values(1, 2)));

TEST(Refine, PutsNewNodesOnTheCurvedMap) {
  for (const int dimension : {2, 3}) {
    Mesh bent = unit_brick(dimension, 2);
    const auto bend = [](const Vec3& p) { return 0.1 * p.x() * (p.x() + p.z()); };
    for (Vec3& p : bent.nodes) p.y() += bend(p);
    const Mesh fine = refine(bent);
    for (Index c = 0; c < fine.cell_count(); ++c) {
      const auto unbent = [&](int k) -> Vec3 {
        const Vec3& p = fine.nodes[fine.cell(c)[k]];
        return p - bend(p) * Vec3::UnitY();
      };
      int k = fine.corners_per_cell();
      for (const auto& [a, b] : cell_edges(dimension)) {
        EXPECT_LT((unbent(k++) - (unbent(a) + unbent(b)) / 2).norm(), 1e-14);
      }
    }
  }
}

TEST(Refine, CutsALatticeAlikeInOtherUnitsElsewhere) {
  const Mesh here = box_mesh(Bounds(Vec3::Zero(), Vec3::Ones()), {3, 3, 3});
  Mesh there = here;
  for (Vec3& node : there.nodes) node = 0.7 * node + Vec3(1000.1, -300.3, 20.7);
  EXPECT_EQ(refine(there).connectivity, refine(here).connectivity);
}

TEST(Refine, DoesNotLetShapesDecay) {
  std::mt19937 random(4);
  std::uniform_real_distribution<double> uniform(-0.3, 0.3);
  for (int trial = 0; trial < 10; ++trial) {
    Mesh mesh{.nodes = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .connectivity = {0, 1, 2, 3}};
    for (Vec3& p : mesh.nodes) p += Vec3{uniform(random), uniform(random), uniform(random)};
    mesh = refine(refine(mesh));
    EXPECT_GE(min_dihedral_degrees(refine(refine(mesh))), min_dihedral_degrees(mesh) - 1e-9);
  }
}

}  // namespace
}  // namespace pliant
