#include "contact/springs.hpp"

namespace pliant {

Springs::Springs(const ContactSurface& surface)
    : surface_(surface),
      vertices_(surface, {}),
      junction_(surface),
      motions_(surface.size(), Vec3::Zero()),
      forces_(surface.size(), Vec3::Zero()),
      blocks_(surface.size(), Mat3::Zero()) {}

void Springs::clear() {
  springs.clear();
  tilts.clear();
  knots.clear();
}

// A firm spring from one vertex to a prescribed obstacle is all in D.
bool Springs::joins_unknowns() const {
  if (!knots.empty()) return true;
  return std::ranges::any_of(springs, [&](const Spring& spring) {
    int free = 0;
    for (int i = 0; i < 4; ++i) {
      const ContactPart& part = surface_.part_of(spring.vertices[i]);
      if (spring.weights[i] != 0) free += part.is_pushed ? 2 : part.is_rigid ? 0 : 1;
    }
    return free > (spring.is_firm ? 1 : 0);
  });
}

void Springs::add_diagonal_to_bodies() {
  vertices_ = VertexSet::of(surface_, springs);  // each tilt and knot has a spring's vertices
  couples_ = surface_.comm().any(joins_unknowns());
  joining_ = junction_.choose(springs);
  for (const auto& [vertices, weights, stiffness, is_firm] :
       std::span(springs).subspan(joining_.size())) {
    for (int i = 0; i < 4 && is_firm; ++i) {
      if (!surface_.part_of(vertices[i]).is_rigid)
        blocks_[vertices[i]] += std::abs(weights[i]) * stiffness;
    }
  }
  vertices_.sum_onto_owners(std::span(blocks_));
  diagonal_.clear();
  for (const Index v : vertices_.vertices()) {
    if (!blocks_[v].isZero(0)) diagonal_.emplace_back(v, blocks_[v]);
  }
  vertices_.add_stiffness(blocks_);
}

void Springs::add_rest_times(const Vector& v, Vector& product) {
  vertices_.get_displacements(v, motions_);
  const auto stretch = [&](const auto& item) -> Vec3 {
    const auto& [a, b, c, d] = item.vertices;
    const auto& w = item.weights;
    return w[0] * motions_[a] + w[1] * motions_[b] + w[2] * motions_[c] + w[3] * motions_[d];
  };
  for (const Spring& spring : springs) {
    const Vec3 force = spring.stiffness * stretch(spring);
    for (int i = 0; i < 4; ++i) forces_[spring.vertices[i]] += spring.weights[i] * force;
  }
  for (const Tilt& tilt : tilts) {
    Vec3 slope = Vec3::Zero();
    for (int i = 0; i < 4; ++i)
      slope += tilt.direction.dot(motions_[tilt.vertices[i]]) * tilt.slopes.col(i);
    const Vec3 torque = tilt.cross * stretch(tilt) + tilt.bend * slope;
    for (int i = 0; i < 4; ++i) {
      forces_[tilt.vertices[i]] +=
          tilt.cross * tilt.weights[i] * slope + tilt.slopes.col(i).dot(torque) * tilt.direction;
    }
  }
  for (const auto& [vertices, stiffness] : knots) {
    Eigen::Vector<double, 12> force = Eigen::Vector<double, 12>::Zero();
    for (int i = 0; i < 4; ++i)
      force += stiffness.middleCols<3>(3 * i).lazyProduct(motions_[vertices[i]]);
    for (int i = 0; i < 4; ++i) forces_[vertices[i]] += force.segment<3>(3 * i);
  }
  for (const auto& [vertex, block] : diagonal_) forces_[vertex] -= block * motions_[vertex];
  vertices_.add_forces(forces_, product);
}

}  // namespace pliant
