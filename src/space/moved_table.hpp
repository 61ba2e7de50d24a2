#pragma once

#include "space/shapes.hpp"

// What becomes of tabulated functions when a similarity takes them, with their body, elsewhere.
namespace pliant {

inline bool is_identity(const Eigen::Affine3d& map) { return map.matrix().isIdentity(0); }
inline double scale_of(const Eigen::Affine3d& similarity) {
  return similarity.linear().col(0).norm();
}

inline void move_sites(std::span<Site> sites, const Eigen::Affine3d& similarity, int dimension) {
  if (is_identity(similarity)) return;
  const double growth = std::pow(scale_of(similarity), dimension);
  for (Site& site : sites) {
    site.position = similarity * site.position;
    site.volume *= growth;
  }
}

// Three columns a site.
inline void move_gradients(Matrix& gradients, const Eigen::Affine3d& similarity) {
  if (similarity.linear().isIdentity(0)) return;
  const Mat3 inverse = similarity.linear().inverse();
  for (Eigen::Index column = 0; column < gradients.cols(); column += 3) {
    for (Eigen::Index row = 0; row < gradients.rows(); ++row) {
      auto gradient = gradients.block<1, 3>(row, column);
      gradient = Eigen::RowVector3d(gradient) * inverse;
    }
  }
}

inline void move_table(Table& table, const Eigen::Affine3d& similarity, int dimension) {
  move_sites(table.sites, similarity, dimension);
  move_gradients(table.gradients, similarity);
}

}  // namespace pliant
