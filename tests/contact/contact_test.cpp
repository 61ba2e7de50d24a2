#include "contact/contact.hpp"

#include <deque>

#include "geometry/boundary.hpp"
#include "support/fixtures.hpp"

namespace pliant {
namespace {

// The vertices of a part are its unknowns, whole on every rank. Stiffness goes to one diagonal.
class OwnVertices : public Points {
 public:
  explicit OwnVertices(size_t count) : diagonal(count, Mat3::Zero()) {}
  std::vector<Vec3> displacements(ConstVectorView /*x*/) const override { return {}; }
  std::vector<Vec3> displacements(ConstVectorView x, std::span<const Index> which) const override {
    std::vector<Vec3> u;
    for (const Index point : which) u.emplace_back(x.segment<3>(3 * point));
    return u;
  }
  void add_forces(std::span<const Index> which, std::span<const Vec3> forces,
                  VectorView gradient) const override {
    for (size_t k = 0; k < which.size(); ++k) gradient.segment<3>(3 * which[k]) += forces[k];
  }
  void add_stiffness(std::span<const Coupling> couplings) const override {
    for (const auto& [row, column, stiffness] : couplings) diagonal[row] += stiffness;
  }
  mutable std::vector<Mat3> diagonal;
};

Collider brick(int dimension, const Vec3& low, const Vec3& high, int cells) {
  const Mesh mesh =
      box_mesh(Bounds(low, high), Eigen::Vector3i(cells, dimension == 3 ? cells : 1, 1), dimension);
  const Facets facets = boundary_facets(mesh);
  Collider collider{dimension, mesh.nodes};
  for (Index f = 0; f < facets.size(); ++f) {
    if (dimension == 3) collider.triangles.push_back({facets[f][0], facets[f][1], facets[f][2]});
    if (dimension == 2) collider.segments.push_back({facets[f][0], facets[f][1]});
  }
  return collider;
}

// Parts whose vertices are dealt to the ranks in turn, so that nearly every pair spans ranks.
struct Parts {
  Parts(const Comm& ranks, const std::vector<Collider>& colliders)
      : comm(ranks), surface(ranks, colliders[0].dimension) {
    for (const Collider& collider : colliders) {
      const auto count = static_cast<Index>(collider.vertices.size());
      std::vector<Index> mine(count);
      for (Index v = 0; v < count; ++v) mine[v] = v % comm.size() == comm.rank() ? v : -1;
      const int part = surface.add({.points = &points.emplace_back(count),
                                    .offset = size,
                                    .unknowns = 3 * count,
                                    .touches_itself = true,
                                    .modulus = 2},
                                   collider, mine);
      size += 3 * count;
      if (!collider.is_plane) continue;
      std::vector<SurfacePoint> against;
      for (Index v = comm.rank(); v < std::ssize(colliders[0].vertices); v += comm.size())
        against.push_back({v, colliders[0].vertices[v], 0.1});
      surface.add_plane_pairs(part, 0, against);
    }
  }

  Vector noise(std::uint64_t key, double amount) const {
    return Vector::NullaryExpr(size, [&](auto i) {
      return i % 3 < surface.dimension() ? amount * (uniform_from(key * size + i) - 0.5) : 0;
    });
  }
  test::Sum sum(Contact& contact, const Vector& x) const {
    test::Sum at{0, Vector::Zero(size)};
    at.value = comm.sum(contact.evaluate(x, at.gradient));
    comm.sum_each(at.gradient);
    return at;
  }
  Vector hessian_times(Contact& contact, const Vector& x, Hessian kind, const Vector& v) {
    contact.add_hessian(x, kind);
    Vector product = Vector::Zero(size);
    contact.add_rest_times(v, product);
    for (Index i = 0; OwnVertices & part : points) {
      for (Mat3& block : part.diagonal) {
        product.segment<3>(i) += std::exchange(block, Mat3::Zero()) * v.segment<3>(i);
        i += 3;
      }
    }
    comm.sum_each(product);
    return product;
  }

  Comm comm;
  ContactSurface surface;
  std::deque<OwnVertices> points;
  Index size = 0;
};

// A slab with a smaller one just above, and round things and a plane around.
std::vector<Collider> crowd(int dimension) {
  const auto at = [&](double x, double y, double z) {
    return dimension == 3 ? Vec3(x, y, z) : Vec3(x, z, 0);
  };
  std::vector<Collider> parts{
      brick(dimension, at(0, 0, 0), at(1, 1, 0.4), 3),
      brick(dimension, at(0.21, 0.13, 0.44), at(1.02, 0.8, 0.7), 2),
      {.dimension = dimension, .vertices = {at(-0.24, 0.4, 0.23)}, .radius = 0.2},
      {.dimension = dimension,
       .vertices = {at(0.3, 0.2, 0.85), at(0.8, 0.7, 0.86)},
       .segments = {{0, 1}},
       .radius = 0.1},
      {.dimension = dimension,
       .vertices = {at(2, 0, -0.05), at(-1, 0, -0.04), at(0, -2, -0.05)},
       .is_plane = true}};
  if (dimension == 3) parts.back().triangles = {{0, 1, 2}};
  if (dimension == 2) parts.back().segments = {{0, 1}};
  return parts;
}

class ContactIn : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Dimension, ContactIn, testing::Values(2, 3));

TEST_P(ContactIn, MatchesFiniteDifferences) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Parts parts(Runtime::world(), crowd(GetParam()));
    Contact contact(
        parts.surface,
        {.distance = 0.08, .edge_reach = 1, .friction = 0.4 * (seed % 2), .creep = 0.004});
    const Vector start = parts.noise(seed, 0.02);
    const Vector x = start + parts.noise(seed + 10, 0.008);
    const Vector d = parts.noise(seed + 20, 1);
    contact.begin_step(start, 1);
    ASSERT_EQ(parts.comm.min(contact.safe_step(x, 1e-3 * d, 1)), 1);
    contact.refresh(x, false);
    const double h = 1e-7;
    const test::Sum ahead = parts.sum(contact, x + h * d);
    const test::Sum behind = parts.sum(contact, x - h * d);
    const double slope = parts.sum(contact, x).gradient.dot(d);
    EXPECT_NEAR((ahead.value - behind.value) / (2 * h), slope, 1e-6 * std::abs(slope));
    const Vector change = (ahead.gradient - behind.gradient) / (2 * h);

    EXPECT_LT((parts.hessian_times(contact, x, Hessian::exact, d) - change).norm(),
              1e-6 * change.norm());
    EXPECT_GT(d.dot(parts.hessian_times(contact, x, Hessian::clamp, d)), 0);
  }
}

TEST_P(ContactIn, CountsEachPairOnceOnAnyNumberOfRanks) {
  Parts shared(Runtime::world(), crowd(GetParam()));
  Parts alone(Comm(MPI_COMM_SELF), crowd(GetParam()));
  const Vector x = alone.noise(1, 0.02);
  const Vector d = alone.noise(2, 0.5);
  std::vector<double> steps;
  std::vector<test::Sum> sums;
  for (Parts* parts : {&shared, &alone}) {
    Contact contact(parts->surface, {.distance = 0.08, .edge_reach = 1});
    steps.push_back(parts->comm.min(contact.safe_step(x, d, 1)));
    sums.push_back(parts->sum(contact, x + steps.back() * d));
  }
  EXPECT_LT(steps[1], 1);
  EXPECT_NEAR(steps[0], steps[1], 1e-12);
  EXPECT_NEAR(sums[0].value, sums[1].value, 1e-9 * sums[1].value);
  EXPECT_LT((sums[0].gradient - sums[1].gradient).norm(), 1e-9 * sums[1].gradient.norm());
}

TEST_P(ContactIn, KeptCandidatesFindWhatNewOnesDo) {
  Parts parts(Runtime::world(), crowd(GetParam()));
  const ContactSettings settings{.distance = 0.03};
  Contact kept(parts.surface, settings);
  Vector x = Vector::Zero(parts.size);
  for (std::uint64_t k = 0; k < 12; ++k) {
    const Vector d = parts.noise(k, k % 4 == 0 ? 0.1 : 0.015);
    Contact fresh(parts.surface, settings);
    const double step = parts.comm.min(kept.safe_step(x, d, 1));
    EXPECT_NEAR(parts.comm.min(fresh.safe_step(x, d, 1)), step, 1e-12);
    x += step * d;
    const double energy = parts.sum(fresh, x).value;
    EXPECT_NEAR(parts.sum(kept, x).value, energy, 1e-9 * energy);
  }
}

TEST_P(ContactIn, AFlatSurfaceHasNoBumps) {
  const int dimension = GetParam();
  const auto at = [&](double x, double y, double z) {
    return dimension == 3 ? Vec3(x, y, z) : Vec3(x, z, 0);
  };
  // A tall, thin spike, whose tip alone is within reach.
  Collider spike{dimension, {at(0, 0, 0.05), at(0.01, 0, 9), at(-0.01, 0.01, 9), at(0, -0.01, 9)}};
  if (dimension == 3) spike.triangles = {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}, {1, 3, 2}};
  if (dimension == 2) spike.segments = {{0, 1}, {1, 2}, {2, 0}};
  std::vector<double> energies;
  for (const Vec3& place :
       {at(0.13, 0.3, 0), at(0.12, 0.12, 0), at(0.25, 0.13, 0), at(0.09, 0.01, 0)}) {
    Parts parts(Runtime::world(), {spike, brick(dimension, at(-1, -1, -1), at(1, 1, 0), 4)});
    Contact contact(parts.surface, {.distance = 0.08, .within_bodies = false});
    Vector x = Vector::Zero(parts.size);
    x.head(12) = place.replicate(4, 1);
    contact.gather_candidates(x);
    const test::Sum sum = parts.sum(contact, x);
    energies.push_back(sum.value);
    EXPECT_NEAR(sum.gradient[0], 0, 1e-12);
  }
  EXPECT_GT(energies[0], 0);
  for (const double energy : energies) EXPECT_NEAR(energy, energies[0], 1e-12 * energies[0]);
}

}  // namespace
}  // namespace pliant
