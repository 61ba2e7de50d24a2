#include "scene/contact/obstacle.hpp"

#include <fmt/format.h>

#include <numbers>

#include "base/error.hpp"

namespace pliant {
namespace {

void broadcast_shape(const Comm& comm, ObstacleShape& shape) {
  comm.broadcast_value(shape.collider.dimension);
  comm.broadcast(shape.collider.vertices);
  comm.broadcast(shape.collider.triangles);
  comm.broadcast(shape.collider.segments);
  comm.broadcast_value(shape.collider.radius);
  comm.broadcast_value(shape.collider.is_plane);
  comm.broadcast(shape.shown.nodes);
  comm.broadcast(shape.shown.connectivity);
  comm.broadcast_value(shape.bounds);
}

}  // namespace

Obstacle::Obstacle(const Comm& comm, const Case& whole, const ObstacleSpec& spec,
                   const Bounds& scene, int dimension)
    : spec_(&spec) {
  comm.on_root([&] {
    shape_ = shape_of(spec, scene, dimension);
    if (!spec.poses.empty()) poses_ = read_poses(spec.poses, dimension);
  });
  broadcast_shape(comm, shape_);
  comm.broadcast(poses_);
  comm.together([&] {
    compile_motion(Scope(whole, shape_.bounds, dimension), dimension);
    // What fails at either end of the run is better refused before it.
    for (const double time : {0.0, whole.time.end}) {
      pose(time);
      force(time);
    }
  });
}

void Obstacle::compile_motion(const Scope& scope, int dimension) {
  displacement_ = scope.field(spec_->displacement);
  if (const auto& rotate = spec_->rotate) {
    if (dimension == 2 && !rotate->axis.head<2>().isZero(0)) {
      throw InputError(spec_->place,
                       fmt::format("'{}' turns out of the plane of the 2D bodies", spec_->name),
                       "leave `axis` out");
    }
    turn_centre_ = scope.constant(rotate->center);
    degrees_ = scope.field(rotate->degrees);
  }
  if (const auto& push = spec_->force) {
    if (push->dimension != dimension) {
      throw InputError(push->value.place,
                       fmt::format("the force's axis has {} components, and the bodies are in {}D",
                                   push->dimension, dimension),
                       fmt::format("give {} numbers", dimension));
    }
    force_ = scope.field(push->value);
  }
}

bool Obstacle::moves() const {
  return !poses_.empty() || !spec_->displacement.components.empty() || spec_->rotate ||
         spec_->force;
}

Eigen::Isometry3d Obstacle::pose(double time) const {
  if (!poses_.empty()) return pose_at(poses_, time);
  Eigen::Isometry3d map = Eigen::Isometry3d::Identity();
  if (spec_->rotate) {
    const double angle = degrees_.at(Vec3::Zero(), time) * std::numbers::pi / 180;
    map.rotate(Eigen::AngleAxisd(angle, spec_->rotate->axis));
  }
  map.translation() =
      turn_centre_ - map.linear() * turn_centre_ + displacement_.at(Vec3::Zero(), time);
  return map;
}

double Obstacle::force(double time) const {
  return spec_->force ? force_.at(Vec3::Zero(), time) : 0;
}

}  // namespace pliant
