#pragma once

#include "io/poses.hpp"
#include "parallel/comm.hpp"
#include "scene/contact/obstacle_shape.hpp"
#include "scene/scope.hpp"

namespace pliant {

// A rigid shape and what moves it, whole on every rank. It refers to its spec.
class Obstacle {
 public:
  // Collective. `scene` and `dimension` are those of the bodies.
  Obstacle(const Comm& comm, const Case& whole, const ObstacleSpec& spec, const Bounds& scene,
           int dimension);

  const ObstacleSpec& spec() const { return *spec_; }
  // Both are where it is placed, before any pose.
  const Collider& collider() const { return shape_.collider; }
  const Mesh& shown() const { return shape_.shown; }

  // By its motion, its poses or a force.
  bool moves() const;
  // These throw an InputError where an expression is not finite.
  Eigen::Isometry3d pose(double time) const;  // without the travel that a force adds
  Eigen::Hyperplane<double, 3> plane_at_start() const {
    const Eigen::Isometry3d start = pose(0);
    return {start.linear() * spec_->normal, start * spec_->point};
  }
  double force(double time) const;  // along its axis; zero if it has none

 private:
  void compile_motion(const Scope& scope, int dimension);

  const ObstacleSpec* spec_;
  ObstacleShape shape_;
  std::vector<Pose> poses_;
  TimeField displacement_;
  Vec3 turn_centre_ = Vec3::Zero();
  ScalarField degrees_, force_;
};

}  // namespace pliant
