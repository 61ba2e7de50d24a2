#include "space/reduced/cubature.hpp"

#include <numeric>

#include "algebra/dense.hpp"
#include "algebra/greedy_fit.hpp"
#include "base/hash.hpp"
#include "base/quad.hpp"
#include "base/wide.hpp"
#include "geometry/partition.hpp"

namespace pliant {
namespace {

// Eight a function, counted before they are combined. In 2D the tables have unused rows.
Index sites_wanted(const SkinningBasis& basis) {
  return std::clamp<Index>(2 * (basis.dimension() + 1) * basis.table_height(), 1000, 4000);
}

// A body with fewer keeps them all as they are.
Index sites_worth_fitting(const SkinningBasis& basis) {
  return std::min(5 * sites_wanted(basis) / 2, 6000);
}

// A rank's sites are visited in two halves, so that sums are the same if two ranks take one each.
struct Share {
  const SkinningBasis& basis;
  Comm comm;
  std::vector<int> halves{0, 1};

  void visit_half(int half, const std::function<void(Table&)>& visit,
                  const std::function<bool(const Site&)>& is_wanted = {}) const {
    basis.for_each_table(Shapes::Rule::stiffness, visit, is_wanted, half, 2);
  }
  void for_each_table(const std::function<void(Table&)>& visit,
                      const std::function<bool(const Site&)>& is_wanted = {}) const {
    for (const int half : halves) visit_half(half, visit, is_wanted);
  }
};

// A column for each site: a constant, so that gradients are integrated alone too, and then its
// gradients. Single precision needs them near 1, whatever the units.
template <class Real>
class Features {
 public:
  using Columns = Eigen::MatrixX<Real>;

  Features(const SkinningBasis& basis, std::span<const Material> materials)
      : basis_(basis), materials_(materials), scales_(Vector::Ones(size() - 1)) {
    if (std::is_same_v<Real, double>) return;
    const Vector largest = basis.weights().coefficients.cwiseAbs().colwise().maxCoeff();
    for (Index k = 0; k < scales_.size(); ++k) {
      const double unit = largest[weight_of(1 + k)];
      scales_[k] = basis.frame().size / (unit > 0 ? unit : 1);
    }
    stiffness_unit_ = std::pow(basis.frame().size, 3) * materials[0].law.mu;
  }

  Index size() const { return 1 + 3 * basis_.table_height(); }

  // The constant, the vibration modes, and then the others from the smoothest to the roughest.
  std::vector<Index> by_smoothness() const {
    const Index height = basis_.table_height();
    std::vector<Index> order{0};
    for (Index k = 0; k < height; ++k) {
      const Index row = (k + height - basis_.weights().plain) % height;
      for (int axis = 0; axis < 3; ++axis) order.push_back(1 + axis * height + row);
    }
    return order;
  }

  // Some features are zero but for round-off, such as the gradient of a constant weight. Whitening
  // would make that as large as the others, so their rows and columns are cleared.
  Matrix without_noise(Matrix gram) const {
    constexpr double kNoise = 1e-12;  // of the largest square that the same weight has
    Vector largest = Vector::Zero(basis_.weights().coefficients.cols());
    for (Index k = 1; k < size(); ++k)
      largest[weight_of(k)] = std::max(largest[weight_of(k)], gram(k, k));
    for (Index k = 1; k < size(); ++k) {
      if (gram(k, k) >= kNoise * largest[weight_of(k)]) continue;
      gram.row(k).setZero();
      gram.col(k).setZero();
    }
    return gram;
  }

  // Valid until the next call.
  const Columns& of(const Table& table) {
    columns_.resize(size(), std::ssize(table.sites));
    for (Index s = 0; s < columns_.cols(); ++s) {
      const Law& law = materials_[table.sites[s].material].law;
      const double root =
          std::sqrt(table.sites[s].volume * (law.lambda + 2 * law.mu) / stiffness_unit_);
      columns_(0, s) = static_cast<Real>(root);
      run_wide([&] { scale(&table.gradients(0, 3 * s), root, &columns_(1, s)); });
    }
    return columns_;
  }

 private:
  // Of any feature but the constant. A weight has four rows of a table, unless it is plain.
  Index weight_of(Index feature) const {
    const Weights& weights = basis_.weights();
    const Index skinned = static_cast<Index>(weights.coefficients.cols()) - weights.plain;
    const Index row = (feature - 1) % basis_.table_height();
    return row < 4 * skinned ? row / 4 : row - 3 * skinned;
  }

  void scale(const double* gradients, double root, Real* features) const {
    Index k = 0;
    for (; k + 4 <= scales_.size(); k += 4) {
      const Quad scaled = root * quad_at(&scales_[k]) * quad_at(gradients + k);
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) features[k + i] = static_cast<Real>(scaled[i]);
    }
    for (; k < scales_.size(); ++k)
      features[k] = static_cast<Real>(root * scales_[k] * gradients[k]);
  }

  const SkinningBasis& basis_;
  std::span<const Material> materials_;
  Vector scales_;
  double stiffness_unit_ = 1;
  Columns columns_;
};

// The integrals of the features' products, after a map that makes the features orthogonal.
struct Integrals {
  Matrix map;
  Matrix products;
};

template <class Real>
Matrix gram_of(const Share& share, Features<Real>& features) {
  Matrix gram = Matrix::Zero(features.size(), features.size());
  Eigen::MatrixX<Real> sums;
  for (const int half : share.halves) {
    sums.setZero(features.size(), features.size());
    share.visit_half(half, [&](Table& table) {
      sums.template selfadjointView<Eigen::Lower>().rankUpdate(features.of(table));
    });
    gram += sums.template cast<double>();
  }
  share.comm.sum_each(gram);
  return gram.selfadjointView<Eigen::Lower>();
}

// Stress is mostly smooth, so it matters most that smooth features are integrated well against
// all others. Each is made orthogonal to those before it, and weighs less the later it comes.
Integrals whitened(const Matrix& unordered, const std::vector<Index>& order) {
  const Matrix gram = unordered(order, order);
  const Matrix whiten = gram_schmidt(gram, 1e-3);
  const Matrix products = whiten * gram * whiten.transpose();
  std::vector<Index> kept;  // many features add next to nothing to those before them
  for (Index k = 0; k < gram.rows(); ++k) {
    if (products(k, k) > 0.2) kept.push_back(k);
  }
  const Vector importance = Vector::NullaryExpr(
      std::ssize(kept), [&](Index row) { return std::pow(1 + kept[row] / 100.0, -2); });
  Matrix map(kept.size(), gram.cols());
  map(Eigen::all, order) = importance.asDiagonal() * whiten(kept, Eigen::all);
  return {map, importance.asDiagonal() * products(kept, kept) * importance.asDiagonal()};
}

// Some sites from all ranks, in the order of their keys, with a column of numbers for each.
template <class Real>
struct Gathered {
  std::vector<Site> sites;
  Eigen::MatrixX<Real> columns;
};

// The keys ascend. `describe` gives the columns for a table's sites.
template <class Real, class Describe>
Gathered<Real> gathered(const Share& share, std::span<const std::int64_t> keys, Index rows,
                        const Describe& describe) {
  std::vector<Site> sites;
  std::vector<Real> numbers;
  numbers.reserve(rows * keys.size());
  share.for_each_table(
      [&](Table& table) {
        sites.insert(sites.end(), table.sites.begin(), table.sites.end());
        const auto& columns = describe(table);
        numbers.insert(numbers.end(), columns.data(), columns.data() + columns.size());
      },
      [&](const Site& site) { return std::ranges::binary_search(keys, site.key); });
  sites = share.comm.concatenate(sites);
  if (share.comm.size() > 1) numbers = share.comm.concatenate(numbers);
  std::vector<Index> order(sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index s) { return sites[s].key; });
  Gathered<Real> all{.columns = Eigen::MatrixX<Real>::Map(numbers.data(), rows, std::ssize(sites))(
                         Eigen::all, order)};
  for (const Index s : order) all.sites.push_back(sites[s]);
  return all;
}

// Draws sites in proportion to their leverage, their share in the integrals that depend on them
// most, so that a twig or a soft layer is not missed. Their keys ascend.
template <class Real>
std::vector<std::int64_t> draw_candidates(const Share& share, Features<Real>& features,
                                          const Matrix& whiten, size_t wanted) {
  // The leverage is a squared length, which a few random sums of the features estimate.
  const Matrix random = Matrix::NullaryExpr(24, whiten.rows(), [](auto row, auto column) {
    return uniform_from(24 * column + row) - 0.5;
  });
  const Eigen::MatrixX<Real> sums = Matrix(random * whiten).cast<Real>();
  Eigen::MatrixX<Real> at_sites;
  std::vector<std::pair<double, std::int64_t>> tickets;  // the smallest are drawn
  share.for_each_table([&](Table& table) {
    at_sites.noalias() = sums * features.of(table);
    for (Index s = 0; const Site& site : table.sites)
      tickets.emplace_back(uniform_from(site.key) / at_sites.col(s++).squaredNorm(), site.key);
  });
  const auto keep_the_smallest = [&] {
    const auto count = static_cast<std::ptrdiff_t>(std::min(tickets.size(), wanted));
    std::ranges::nth_element(tickets, tickets.begin() + count);
    tickets.resize(count);
  };
  keep_the_smallest();
  tickets = share.comm.concatenate(tickets);
  keep_the_smallest();
  std::vector<std::int64_t> keys;
  for (const auto& [ticket, key] : tickets) keys.push_back(key);
  std::ranges::sort(keys);
  return keys;
}

// `fit` gives the factors on the volumes of the candidates, from their features and the integrals.
template <class Real, class Fit>
Cubature drawn_and_fitted(const Share& share, std::span<const Material> materials, Index candidates,
                          const Fit& fit) {
  Features<Real> features(share.basis, materials);
  const Integrals integrals =
      whitened(features.without_noise(gram_of(share, features)), features.by_smoothness());
  const Eigen::MatrixX<Real> whiten = integrals.map.cast<Real>();
  auto [sites, columns] = gathered<Real>(
      share, draw_candidates(share, features, integrals.map, candidates), whiten.rows(),
      [&](const Table& table) -> Eigen::MatrixX<Real> { return whiten * features.of(table); });

  Vector factors = Vector::Ones(std::ssize(sites));
  if (share.comm.is_root() && factors.size() >= sites_worth_fitting(share.basis))
    factors = fit(std::move(columns), integrals.products);
  share.comm.broadcast(factors);
  Cubature cubature;
  for (Index s = 0; s < factors.size(); ++s) {
    if (factors[s] <= 0) continue;
    cubature.keys.push_back(sites[s].key);
    cubature.volumes.push_back(factors[s] * sites[s].volume);
  }
  return cubature;
}

Cubature picked_greedily(const Share& share, std::span<const Material> materials) {
  const Index wanted = sites_wanted(share.basis);
  const auto pick = [&](Eigen::MatrixXf columns, const Matrix& target) {
    return pick_outer_products(std::move(columns), target, wanted);
  };
  return drawn_and_fitted<float>(share, materials, 4 * wanted, pick);
}

// Scales the volumes and shifts the gradients of each material, so that both sum as over all sites.
// Then a uniform stress is in equilibrium, and linear fields are still met exactly.
void match_sums(const SkinningBasis& basis, Table& few) {
  int materials = 0;
  for (const Site& site : few.sites) materials = std::max(materials, site.material + 1);
  const auto add_sums = [materials](const Table& table, Matrix& sums) {
    for (Index s = 0; s < std::ssize(table.sites); ++s) {
      const Site& site = table.sites[s];
      if (site.material >= materials) continue;
      sums(0, site.material) += site.volume;
      sums.col(site.material).tail(sums.rows() - 1) +=
          site.volume * Eigen::Map<const Vector>(&table.gradients(0, 3 * s), sums.rows() - 1);
    }
  };
  Matrix whole = Matrix::Zero(1 + 3 * basis.table_height(), materials);
  Matrix own = whole;
  basis.for_each_table(Shapes::Rule::stiffness, [&](Table& table) { add_sums(table, whole); });
  basis.comm().sum_each(whole);
  add_sums(few, own);
  for (Index s = 0; Site & site : few.sites) {
    const int m = site.material;
    const Vector shift = whole.col(m) / whole(0, m) - own.col(m) / own(0, m);
    few.gradients.middleCols<3>(3L * s++) +=
        shift.tail(shift.size() - 1).reshaped(few.gradients.rows(), 3);
    site.volume *= whole(0, m) / own(0, m);
  }
}

}  // namespace

Cubature fit_cubature(const SkinningBasis& basis, std::span<const Material> materials) {
  const Share share{basis, basis.comm()};
  if (basis.is_of_kernels()) return picked_greedily(share, materials);
  // A greedy choice would follow the round-off of distributed cells, so they keep all that are
  // drawn.
  return drawn_and_fitted<double>(share, materials, sites_worth_fitting(basis), fit_outer_products);
}

Cubature fit_cubature_in_pair(const Comm& pair, const SkinningBasis& basis,
                              std::span<const Material> materials) {
  return picked_greedily({basis, pair, {pair.rank()}}, materials);
}

Table cubature_table(const SkinningBasis& basis, const Cubature& cubature) {
  const Comm& comm = basis.comm();
  auto [sites, gradients] =
      gathered<double>({basis, comm}, cubature.keys, 3 * basis.table_height(),
                       [](const Table& table) -> const Matrix& { return table.gradients; });
  gradients.resize(basis.table_height(), 3 * std::ssize(sites));  // which keeps the numbers
  Table all{.sites = std::move(sites), .gradients = std::move(gradients)};
  for (size_t s = 0; s < all.sites.size(); ++s) all.sites[s].volume = cubature.volumes[s];
  // The shift reaches all sites of a material, and would tie separate pieces together.
  if (!comm.any(std::ranges::count(basis.pieces(), 0) < std::ssize(basis.pieces())))
    match_sums(basis, all);
  std::vector<Index> order(all.sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index s) { return all.sites[s].material; });
  const Index first = part_start(std::ssize(order), comm.rank(), comm.size());
  const Index count = part_start(std::ssize(order), comm.rank() + 1, comm.size()) - first;
  Table mine{.gradients = Matrix(all.gradients.rows(), 3 * count)};
  for (Index k = 0; k < count; ++k) {
    const Index s = order[first + k];
    mine.sites.push_back(all.sites[s]);
    mine.gradients.middleCols<3>(3 * k) = all.gradients.middleCols<3>(3 * s);
  }
  mine.gradients = basis.table_combinations().transpose() * mine.gradients;
  return mine;
}

}  // namespace pliant
