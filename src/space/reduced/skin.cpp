#include "space/reduced/skin.hpp"

#include <numeric>

namespace pliant {
namespace {

constexpr Eigen::Index kBlendRun = 512;

// Calls use(column, Σj weights(j, column) Zj) for every column, in runs that stay in the cache.
template <class Use>
void blend(const Matrix& handles, const Matrix& weights, Use&& use) {
  const Eigen::Map<const Matrix> flat(handles.data(), 12, weights.rows());
  Matrix blended;
  for (Eigen::Index first = 0; first < weights.cols(); first += kBlendRun) {
    blended.noalias() =
        flat * weights.middleCols(first, std::min(kBlendRun, weights.cols() - first));
    for (Eigen::Index k = 0; k < blended.cols(); ++k) {
      use(first + k, Eigen::Map<const Eigen::Matrix<double, 3, 4>>(&blended(0, k)));
    }
  }
}

}  // namespace

Skin::Skin(const AffineFrame& frame, std::span<const Vec3> points, std::vector<Vec3> anchors,
           Matrix weights, Matrix gradients)
    : frame_(frame), size_(static_cast<Index>(anchors.size())) {
  Tables tables{std::move(anchors), {}, std::move(weights), std::move(gradients)};
  tables.offsets.reserve(size_);
  for (Index p = 0; p < size_; ++p) tables.offsets.emplace_back(points[p] - tables.anchors[p]);
  tables_ = std::make_shared<const Tables>(std::move(tables));
}

Skin Skin::moved(const Eigen::Affine3d& similarity, Index count) const {
  Skin skin = *this;
  skin.size_ = count;
  skin.to_tables_ = similarity.linear().inverse();
  return skin;
}

std::vector<Vec3> Skin::displacements(const Matrix& handles) const {
  std::vector<Index> all(size());
  std::iota(all.begin(), all.end(), 0);
  return displacements(handles, all);
}

std::vector<Vec3> Skin::displacements(const Matrix& handles, std::span<const Index> which) const {
  const Tables& t = *tables_;
  std::vector<Vec3> u;
  u.reserve(which.size());
  for (size_t first = 0; first < which.size(); first += kBlendRun) {
    const auto run = which.subspan(first, std::min<size_t>(kBlendRun, which.size() - first));
    blend(handles, t.weights(Eigen::all, run), [&](auto k, const auto& z) {
      const Index p = run[k];
      u.emplace_back(z * frame_(t.anchors[p] + t.offsets[p]));
      if (t.offsets[p].isZero(0)) return;
      const Vector change = t.gradients.middleCols<3>(3 * p).lazyProduct(t.offsets[p]);
      const Eigen::Vector<double, 12> carried =
          handles.reshaped(12, change.size()).lazyProduct(change);
      u.back() += carried.reshaped(3, 4) * frame_(t.anchors[p]);
    });
  }
  return u;
}

std::vector<Mat3> Skin::displacement_gradients(const Matrix& handles) const {
  const Tables& t = *tables_;
  std::vector<Mat3> h(t.anchors.size());
  blend(handles, t.weights,
        [&](auto p, const auto& z) { h[p] = z.template rightCols<3>() / frame_.size; });
  blend(handles, t.gradients,
        [&](auto k, const auto& z) { h[k / 3].col(k % 3) += z * frame_(t.anchors[k / 3]); });
  h.resize(size_);
  for (Mat3& gradient : h) gradient *= to_tables_;
  return h;
}

Matrix Skin::functions(std::span<const Index> which) const {
  const Tables& t = *tables_;
  Matrix table(4 * t.weights.rows(), which.size());
  for (Index k = 0; const Index p : which) {
    Eigen::Map<Eigen::Matrix4Xd> column(&table(0, k++), 4, t.weights.rows());
    column = frame_(t.anchors[p] + t.offsets[p]).lazyProduct(t.weights.col(p).transpose());
    if (t.offsets[p].isZero(0)) continue;
    const Vector change = t.gradients.middleCols<3>(3 * p).lazyProduct(t.offsets[p]);
    column += frame_(t.anchors[p]).lazyProduct(change.transpose());
  }
  return table;
}

}  // namespace pliant
