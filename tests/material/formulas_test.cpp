#include "material/formulas.hpp"

#include <Eigen/Eigenvalues>
#include <gtest/gtest.h>

#include <random>

#include "base/types.hpp"
#include "material/eigensystem.hpp"

namespace pliant {
namespace {

constexpr double kMu = 0.8;
constexpr double kLambda = 1.7;

Matrix random_matrix(int d, std::mt19937& random) {
  std::normal_distribution<double> normal;
  return Matrix::NullaryExpr(d, d, [&] { return normal(random); });
}

Matrix random_rotation(int d, std::mt19937& random) {
  Matrix q = random_matrix(d, random);
  for (int i = 0; i < d; ++i) {
    for (int pass = 0; pass < 2; ++pass) {
      for (int j = 0; j < i; ++j) q.col(i) -= q.col(i).dot(q.col(j)) * q.col(j);
    }
    q.col(i).normalize();
  }
  if (q.determinant() < 0) q.col(0) *= -1;
  return q;
}

template <int D>
Square<double, D> gradient_of(const Matrix& f) {
  Square<double, D> h;
  for (int i = 0; i < D; ++i) {
    for (int j = 0; j < D; ++j) h[i][j] = f(i, j) - (i == j ? 1 : 0);
  }
  return h;
}

template <int D>
Matrix as_matrix(const Square<double, D>& m) {
  return Matrix::NullaryExpr(D, D, [&](auto i, auto j) { return m[i][j]; });
}

struct Response {
  double energy;
  Matrix stress;
  Matrix hessian;  // over the entries of F, column by column
};

template <class Law, int D>
Response respond_in(const Matrix& f, Hessian kind) {
  Law law;
  law.mu = kMu;
  law.lambda = kLambda;
  const auto h = gradient_of<D>(f);
  const auto svd =
      Law::is_small_strain ? small_strain_axes<double, D>(h) : signed_svd<double, D>(h);
  const Psi<double, D> psi = law(svd.stretches);
  auto modes = eigensystem<double, D>(svd.stretches.sigma, psi);
  if (Law::is_small_strain) modes.twist = {};
  project(modes, kind);
  Response response{psi.value, as_matrix<D>(compose<double, D>(svd.u, psi.first, svd.v)),
                    Matrix(D * D, D * D)};
  for (int k = 0; k < D; ++k) {
    for (int l = 0; l < D; ++l) {
      response.hessian.block(k * D, l * D, D, D) =
          as_matrix<D>(stiffness_block<double, D>(modes, svd.u, svd.v[k], svd.v[l]));
    }
  }
  return response;
}

template <class Law>
Response respond(const Matrix& f, Hessian kind) {
  if (f.rows() == 2) return respond_in<Law, 2>(f, kind);
  return f.rows() == 3 ? respond_in<Law, 3>(f, kind) : respond_in<Law, 4>(f, kind);
}

struct Subject {
  std::string name;
  bool has_wall;
  Response (*respond)(const Matrix&, Hessian);
};

template <class... Laws>
std::vector<Subject> subjects(FormulaList<Laws...> /*list*/) {
  return {{Laws::name, Laws::has_wall, respond<Laws>}...};
}

class EveryLaw : public testing::TestWithParam<Subject> {
 protected:
  std::mt19937 random{7};

  Matrix with_stretches(const Vector& sigma) {
    const int d = static_cast<int>(sigma.size());
    return random_rotation(d, random) * sigma.asDiagonal() * random_rotation(d, random);
  }
  Vector random_stretches(int d) {
    std::uniform_real_distribution<double> stretch(0.5, 1.8);
    return Vector::NullaryExpr(d, [&] { return stretch(random); });
  }

  // Central differences of fourth order.
  static void expect_finite_differences(const Matrix& f) {
    const auto respond = GetParam().respond;
    const Response exact = respond(f, Hessian::exact);
    const double h = 2e-4;
    Matrix stress = Matrix::Zero(f.rows(), f.cols());
    Matrix hessian = Matrix::Zero(f.size(), f.size());
    for (int entry = 0; entry < f.size(); ++entry) {
      for (const auto& [steps, weight] : {std::pair{-2, 1.0}, {-1, -8.0}, {1, 8.0}, {2, -1.0}}) {
        Matrix moved = f;
        moved(entry) += steps * h;
        const Response there = respond(moved, Hessian::exact);
        stress(entry) += weight / (12 * h) * there.energy;
        hessian.col(entry) += weight / (12 * h) * there.stress.reshaped();
      }
    }
    EXPECT_LT((stress - exact.stress).norm(), 1e-8 * std::max(exact.stress.norm(), kMu)) << f;
    EXPECT_LT((hessian - exact.hessian).norm(), 1e-8 * exact.hessian.norm()) << f;
  }
};

TEST_P(EveryLaw, MatchesFiniteDifferencesAtRestAndTurned) {
  for (const int d : {2, 3, 4}) {
    expect_finite_differences(Matrix::Identity(d, d));
    expect_finite_differences(random_rotation(d, random));
  }
}

TEST_P(EveryLaw, MatchesFiniteDifferencesAtAndNearRepeatedStretches) {
  for (const int d : {2, 3, 4}) {
    expect_finite_differences(with_stretches(Vector::Constant(d, 1.3)));
    for (const double gap : {0.0, 1e-13, 1e-9, 1e-7, 5e-6, 2e-5, 1e-3}) {
      Vector sigma = random_stretches(d);
      sigma[1] = sigma[0] + gap;
      expect_finite_differences(with_stretches(sigma));
    }
  }
}

TEST_P(EveryLaw, MatchesFiniteDifferencesAtRandom) {
  for (const int d : {2, 3, 4}) {
    for (int k = 0; k < 20; ++k) expect_finite_differences(with_stretches(random_stretches(d)));
  }
}

TEST_P(EveryLaw, MatchesFiniteDifferencesInvertedAndFlatUnlessItHasAWall) {
  if (GetParam().has_wall) return;
  for (const int d : {2, 3, 4}) {
    for (const double last : {-0.3, -0.05, 0.0}) {
      Vector sigma = random_stretches(d);
      sigma[d - 1] = last;
      expect_finite_differences(with_stretches(sigma));
    }
  }
}

TEST_P(EveryLaw, HasItsLimitOrStaysFiniteAtOppositeStretches) {
  if (GetParam().has_wall) return;
  const bool has_cusp = GetParam().name == "arap" || GetParam().name == "corotated";
  for (const int d : {2, 3, 4}) {
    for (const double gap : {0.0, 1e-9, 1e-6}) {
      Vector sigma = random_stretches(d);
      sigma.tail(2) << 0.4, gap - 0.4;
      const Matrix f = with_stretches(sigma);
      EXPECT_TRUE(GetParam().respond(f, Hessian::exact).hessian.allFinite());
      if (!has_cusp) expect_finite_differences(f);
    }
    EXPECT_TRUE(GetParam().respond(Matrix::Zero(d, d), Hessian::clamp).hessian.allFinite());
  }
}

TEST_P(EveryLaw, IsHookesLawAtTheStrainOfSteelAndFarBelow) {
  for (const int d : {2, 3, 4}) {
    for (const double size : {0x1p-20, 0x1p-30}) {
      const Matrix h = size * (8 * random_matrix(d, random)).array().round().matrix() / 8;
      const Matrix strain = (h + h.transpose()) / 2;
      const Matrix hooke = 2 * kMu * strain + kLambda * strain.trace() * Matrix::Identity(d, d);
      const Response response = GetParam().respond(Matrix::Identity(d, d) + h, Hessian::exact);
      EXPECT_LT((response.stress - hooke).norm(), 20 * size * hooke.norm());
      EXPECT_NEAR(response.energy / (0.5 * hooke.cwiseProduct(strain).sum()), 1, 2e-5);
    }
  }
}

TEST_P(EveryLaw, ProjectsAsANumericalEigensolverWould) {
  for (const int d : {2, 3, 4}) {
    for (int k = 0; k < 10; ++k) {
      const Matrix f = with_stretches(random_stretches(d));
      const Eigen::SelfAdjointEigenSolver<Matrix> eigen(
          GetParam().respond(f, Hessian::exact).hessian);
      for (const Hessian kind : {Hessian::clamp, Hessian::abs}) {
        const Vector values = kind == Hessian::abs ? Vector(eigen.eigenvalues().cwiseAbs())
                                                   : Vector(eigen.eigenvalues().cwiseMax(0));
        const Matrix& q = eigen.eigenvectors();
        EXPECT_LT(
            (GetParam().respond(f, kind).hessian - q * values.asDiagonal() * q.transpose()).norm(),
            1e-11 * values.norm());
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryLaw, testing::ValuesIn(subjects(Catalogue{})),
                         [](const auto& subject) { return subject.param.name; });

TEST(Formulas, HaveTheirTextbookEnergies) {
  Matrix f(3, 3);
  f << 1.2, 0.3, -0.1, 0.1, 0.7, 0.2, -0.2, 0.4, 1.5;
  const Matrix c = f.transpose() * f;
  const Matrix one = Matrix::Identity(3, 3);
  const double j = f.determinant();
  const Matrix green = (c - one) / 2;
  const Matrix stretch = Eigen::SelfAdjointEigenSolver<Matrix>(c).operatorSqrt() - one;
  const Matrix small = (f + f.transpose()) / 2 - one;
  const auto hooke = [](const Matrix& e) {
    return kMu * e.squaredNorm() + kLambda / 2 * e.trace() * e.trace();
  };
  const double log_term = kLambda / 2 * std::log(j) * std::log(j);
  const std::map<std::string, double> expected{
      {"neo_hookean", kMu / 2 * (c.trace() - 3) - kMu * std::log(j) + log_term},
      {"stable_neo_hookean",
       kMu / 2 * (c.trace() - 3) - kMu * (j - 1) + (kLambda + kMu) / 2 * (j - 1) * (j - 1)},
      {"stvk", hooke(green)},
      {"linear", hooke(small)},
      {"corotated", hooke(stretch)},
      {"arap", kMu * stretch.squaredNorm() + kLambda / 2 * (j - 1) * (j - 1)},
      {"symmetric_dirichlet", kMu / 4 * (c.trace() + c.inverse().trace() - 6) + log_term},
      {"symmetric_arap",
       kMu / 2 * (stretch.squaredNorm() + ((stretch + one).inverse() - one).squaredNorm()) +
           log_term},
      {"hencky",
       kMu / 4 * c.selfadjointView<Eigen::Lower>().eigenvalues().array().log().square().sum() +
           log_term},
      {"conformal",
       kMu / 2 * (c.trace() / std::cbrt(j * j) - 3) + (1 + 2 * kMu / (3 * kLambda)) * log_term}};
  for (const Subject& law : subjects(Catalogue{})) {
    EXPECT_NEAR(law.respond(f, Hessian::exact).energy, expected.at(law.name), 1e-13) << law.name;
  }
}

template <int D>
void expect_signed_svd(std::mt19937& random) {
  for (int k = 0; k < 200; ++k) {
    Matrix f = random_matrix(D, random);
    if (k % 4 == 1) f.col(0) = f.col(1);
    if (k % 4 == 2) f.row(0) *= 1e-9;
    const auto svd = signed_svd<double, D>(gradient_of<D>(f));
    const auto& sigma = svd.stretches.sigma;
    EXPECT_LT((as_matrix<D>(compose<double, D>(svd.u, sigma, svd.v)) - f).norm(), 1e-12);
    for (const Matrix& q : {as_matrix<D>(svd.u), as_matrix<D>(svd.v)}) {
      EXPECT_TRUE((q.transpose() * q).isIdentity(1e-14));
      EXPECT_GT(q.determinant(), 0);
    }
    for (int i = 0; i + 1 < D; ++i) EXPECT_GE(sigma[i], std::abs(sigma[i + 1]));
  }
}

TEST(SignedSvd, RebuildsAnyMatrixFromRotationsAndSortedStretches) {
  std::mt19937 random(3);
  expect_signed_svd<2>(random);
  expect_signed_svd<3>(random);
  expect_signed_svd<4>(random);
}

}  // namespace
}  // namespace pliant
