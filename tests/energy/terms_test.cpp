#include <numeric>

#include "energy/damping.hpp"
#include "energy/elastic.hpp"
#include "energy/inertia.hpp"
#include "energy/pressure.hpp"
#include "space/reduced/skinning.hpp"
#include "support/fixtures.hpp"

namespace pliant {
namespace {

constexpr std::pair<int, int> kDimensionsAndOrders[] = {{2, 1}, {2, 2}, {3, 1}, {3, 2}};

// Inertia makes the Hessian of a free body definite. Over a closed surface, pressure has an energy.
void expect_all_terms_consistent(const Elements& elements, Space& space, const Points& points) {
  Elastic elastic(space, test::two_materials());
  Inertia inertia(space);
  inertia.aim(space.interpolate(test::wave(0.05, 2)), 20);
  Damping damping(space, test::two_materials(), 0.3, 0.1);
  const Vector last = space.interpolate(test::wave(0.05, 3));
  damping.aim(last, space.interpolate(test::wave(0.05, 4)), last, 10);
  std::vector<Index> all(elements.piece().boundary.size());
  std::iota(all.begin(), all.end(), 0);
  Pressure pressure(points, SurfacePatch(elements, all), [](const Vec3&, double) { return -0.05; });
  pressure.set_time(0);
  test::expect_derivatives(space, {&elastic, &inertia, &damping, &pressure},
                           space.interpolate(test::wave(0.05, 0)),
                           space.interpolate(test::wave(1, 1)));
}

TEST(Terms, MatchFiniteDifferencesOnEveryKindOfCellWithEverySolver) {
  for (const auto& [dimension, order] : kDimensionsAndOrders) {
    for (const LinearMethod method : {LinearMethod::direct, LinearMethod::cg}) {
      const Elements elements = test::distorted_block(dimension, order);
      LagrangeSpace space(elements, test::two_materials(), {.linear = method});
      expect_all_terms_consistent(elements, space, space);
    }
  }
}

TEST(Terms, MatchFiniteDifferencesOnAReducedBody) {
  for (const auto& [dimension, order] : kDimensionsAndOrders) {
    const Elements elements = test::distorted_block(dimension, order);
    const auto materials = test::two_materials();
    const Weights weights =
        skinning_weights(elements, materials, {3, std::vector(elements.layout().size(), -1)});
    const SkinningBasis basis(elements, weights, materials, dimension,
                              Bounds(Vec3::Zero(), Vec3(2, 1, 1)));
    SkinningSpace space(basis, fit_cubature(basis, materials), materials);
    const auto nodes = elements.nodes();
    const SkinnedPoints points(space, {space.basis().frame(),
                                       nodes,
                                       {nodes.begin(), nodes.end()},
                                       weights.coefficients.transpose()});
    expect_all_terms_consistent(elements, space, points);
  }
}

TEST(Damping, HasNoStressInABodyThatTurnsWhileStretched) {
  const Elements elements = test::distorted_block(3, 2);
  LagrangeSpace space(elements, test::two_materials(), {});
  const auto turned = [&](double angle) {
    return space.interpolate([=](const Vec3& p) -> Vec3 {
      return Eigen::AngleAxisd(angle, Vec3(0.6, 0, 0.8)) * Vec3(1.5 * p.x(), p.y(), p.z()) - p;
    });
  };
  Damping damping(space, test::two_materials(), 0, 1);
  damping.aim(turned(0.3), turned(0.3), turned(0.3), 1);
  EXPECT_LT(test::summed(space, std::array<Term*, 1>{&damping}, turned(2)).gradient.norm(), 1e-12);
}

TEST(Elastic, TunedTetrahedraAssembleWhatTheGeneralScalarPathDoes) {
  const Elements elements = test::distorted_block(3, 1);
  std::vector<Vector> steps;
  for (const bool tuned : {false, true}) {
    LagrangeSpace space(elements, test::two_materials(), {.tuned = tuned});
    Elastic elastic(space, test::two_materials(), tuned ? fastest_stages(3) : scalar_stages(3));
    const Vector x = space.interpolate(test::wave(0.2, 0));
    const Vector gradient = test::summed(space, std::array<Term*, 1>{&elastic}, x).gradient;
    space.block().clear_hessian(x);
    elastic.add_hessian(x, Hessian::clamp);
    space.add_mass_to_hessian(1);
    ASSERT_TRUE(space.block().solve(gradient, 1e-14, steps.emplace_back(Vector::Zero(x.size()))));
  }
  EXPECT_TRUE(steps[0].isApprox(steps[1], 1e-10));
}

TEST(Elastic, StopsShortOfFlatteningACell) {
  const Elements elements = test::distorted_block(3, 2);
  LagrangeSpace space(elements, test::two_materials(), {});
  Elastic elastic(space, test::two_materials());
  const Vector squash = space.interpolate([](const Vec3& p) { return Vec3(p.y(), 0, -4 * p.z()); });
  EXPECT_NEAR(elements.layout().comm().min(elastic.safe_step(0 * squash, squash)), 0.9 / 4, 1e-8);
  EXPECT_EQ(elastic.safe_step(0 * squash, -squash), 1);
}

}  // namespace
}  // namespace pliant
