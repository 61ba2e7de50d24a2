#include "scene/scene.hpp"

#include "base/error.hpp"
#include "scene/modal_body.hpp"
#include "scene/obstacles.hpp"
#include "scene/reduction.hpp"
#include "scene/supports.hpp"

namespace pliant {
namespace {

void warn_of_locking(const Body& body, Progress& progress) {
  if (body.elements() == nullptr || body.header.cell.order != 1) return;
  for (const auto& [material, in] : body.spec.materials) {
    if (material.law.poisson() < 0.4501) continue;
    progress.warn(fmt::format(
        "{}: linear cells lock at poisson = {:g}, so body '{}' will be too stiff; set order = 2",
        in.place, material.law.poisson(), body.spec.name));
  }
}

}  // namespace

Scene::Scene(const Comm& comm, const Case& spec, Progress& progress) : comm_(comm), spec_(spec) {
  for (const BodySpec& described : spec.bodies) {
    const Body& body = *bodies_.emplace_back(read_body(comm, spec, described, progress));
    if (body.dimension() != dimension()) {
      throw InputError(described.place,
                       fmt::format("body '{}' is in {}D, and the first body in {}D", described.name,
                                   body.dimension(), dimension()),
                       "put them in separate cases");
    }
    contact_distance_ =
        spec.contact_distance.value_or(std::min(contact_distance_, 1e-3 * body.size()));
  }
  for (const auto& body : bodies_) {
    if (spec.modes.is_linear) check_modal(spec, *body);
  }
  if (spec.analysis == Analysis::modes) {
    for (const auto& body : bodies_)
      spec.modes.is_linear ? warn_of_locking(*body, progress) : check_reducible(*body, {});
    return;
  }
  for (const auto& body : bodies_) {
    check_motion(*body);
    check_fields(*body);
    for (const ObstacleSpec& obstacle : spec.obstacles)
      require_outside(*body, obstacle, contact_distance_);
  }
  for (const auto& body : bodies_) warn_of_locking(*body, progress);
  if (bodies_.size() > 1)
    progress.say("bodies do not collide with each other, only with obstacles");
}

// Tries the case's expressions at a few times, so that most faults show before anything is written.
void Scene::check_motion(const Body& body) const {
  Supports supports(body);
  if (spec_.analysis == Analysis::statics) supports.require_held(spec_.time.end);
  std::vector<double> times{spec_.time.end, 0.618 * spec_.time.end, 0.236 * spec_.time.end, 0};
  for (const FixSpec& fix : body.spec.fixes) {
    for (const double bound : {fix.during.start, fix.during.end})
      times.push_back(std::clamp(bound, 0.0, spec_.time.end));
  }
  Vector targets(body.dimension() * std::ssize(body.points));
  for (const double time : times) supports.hold(time, targets);
  if (body.skinning_modes > 0) check_reducible(body, times);

  const auto try_out = [&](const auto& field) {
    for (const double time : times) {
      if (field.is_uniform) field.at(Vec3::Zero(), time);
    }
  };
  try_out(body.scope.field(spec_.gravity));
  body.scope.field(body.spec.velocity);
  for (const LoadSpec& load : body.spec.loads) {
    try_out(body.scope.field(load.vector, load.during));
    try_out(body.scope.field(load.pressure, load.during));
  }
}

void Scene::check_fields(const Body& body) const {
  for (const std::string& name : spec_.output.fields) {
    if ((body.skinning_modes == 0 && body.elements() != nullptr) ||
        (name != "mass" && !name.ends_with("_force")))
      continue;
    throw InputError(spec_.output.fields_place,
                     fmt::format("body '{}' is reduced or mesh-free, so its points have no {}",
                                 body.spec.name, name),
                     "leave that field out, or use method = \"fem\" with skinning_modes = 0");
  }
}

Bounds Scene::bounds() const {
  Bounds all;
  for (const auto& body : bodies_) all.extend(body->bounds);
  return all;
}

Vec3 Scene::up() const {
  const TimeField gravity = bodies_[0]->scope.field(spec_.gravity);
  const Vec3 down = gravity.is_uniform ? gravity.at(Vec3::Zero(), spec_.time.end) : Vec3::Zero();
  if (!down.isZero(0)) return -down;
  return spec_.obstacles.empty() ? Vec3::UnitZ() : spec_.obstacles[0].normal;
}

std::string Scene::resolved_case() const {
  std::vector<std::string> settings;
  for (size_t b = 0; b < bodies_.size(); ++b) {
    const Body& body = *bodies_[b];
    settings.push_back(fmt::format("body.{}.method={}", b, body.header.kind));
    settings.push_back(fmt::format("body.{}.skinning_modes={}", b, body.skinning_modes));
    settings.push_back(body.elements() != nullptr
                           ? fmt::format("body.{}.order={}", b, body.header.cell.order)
                           : fmt::format("body.{}.kernels={}", b, body.kernels_asked));
  }
  if (!spec_.obstacles.empty())
    settings.push_back(fmt::format("contact.distance={}", contact_distance_));
  return with_settings(spec_, settings);
}

}  // namespace pliant
