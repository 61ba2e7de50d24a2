#include "scene/scene.hpp"

#include "base/error.hpp"
#include "scene/contact/apart.hpp"
#include "scene/looseness.hpp"
#include "scene/modal_body.hpp"
#include "scene/read_body.hpp"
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

// A column of the body's size and stiffest material shortens by about ρ g L / E under its weight.
void warn_of_units(const Case& spec, const Body& body, Progress& progress) {
  const TimeField gravity = body.scope.field(spec.gravity);
  if (!gravity.is_uniform || !(body.volume > 0)) return;
  double young = 0;
  for (const Material& material : body.materials) young = std::max(young, material.law.young());
  const double density = body.mass / body.volume;
  const double sag = density * gravity.at(Vec3::Zero(), spec.time.end).norm() * body.size() / young;
  if (sag < 10) return;
  progress.warn(fmt::format(
      "{}: body '{}' is {:.3g} across, and would sag by about {:.2g} times that under its weight; "
      "check the units: a file in millimetres needs scale = 0.001, and young is in Pa, not MPa",
      body.spec.place, body.spec.name, body.size(), sag));
}

}  // namespace

Scene::Scene(const Comm& comm, const Case& spec, Progress& progress) : comm_(comm), spec_(spec) {
  for (const BodySpec& described : spec.bodies) {
    const Body& body = *bodies_.emplace_back(read_body(comm, spec, described, bodies_, progress));
    if (body.dimension() != dimension()) {
      throw InputError(described.place,
                       fmt::format("body '{}' is in {}D, and the first body in {}D", described.name,
                                   body.dimension(), dimension()),
                       "put them in separate cases");
    }
  }
  for (const ObstacleSpec& obstacle : spec.obstacles)
    obstacles_.emplace_back(comm, spec, obstacle, bounds(), dimension());
  for (const auto& body : bodies_) {
    if (spec.modes.is_linear) check_modal(spec, *body);
  }
  if (spec.analysis == Analysis::modes) {
    for (const auto& body : bodies_)
      spec.modes.is_linear ? warn_of_locking(*body, progress) : check_reducible(*body, {});
    return;
  }
  check_supports();
  for (const auto& body : bodies_) {
    check_motion(*body);
    check_fields(*body);
  }
  if (spec.contact.is_on) set_up_contact();
  if (spec.modes.is_linear && bodies_.size() > 1)
    progress.say("bodies that move in their linear modes do not collide");
  for (const auto& body : bodies_) {
    warn_of_locking(*body, progress);
    warn_of_units(spec, *body, progress);
  }
}

void Scene::set_up_contact() {
  for (const auto& body : bodies_) {
    colliders_.push_back(spec_.needs_collider || touches_itself(*body) ? gather_collider(*body)
                                                                       : BodyCollider());
  }
  for (const Obstacle& obstacle : obstacles_) {
    for (const double share : {0.0, 0.236, 0.618, 1.0}) {
      obstacle.pose(share * spec_.time.end);
      obstacle.force(share * spec_.time.end);
    }
  }
  core_shifts_ = require_apart(*this);
}

// Contact can hold a body, if something in the scene is held.
void Scene::check_supports() {
  is_loose_.assign(bodies_.size(), false);
  for (size_t b = 0; b < bodies_.size() && spec_.analysis == Analysis::statics; ++b) {
    const std::optional<InputError> looseness = find_looseness(*bodies_[b], spec_.time.end);
    if (!looseness) continue;
    const bool may_rest_on_others =
        !obstacles_.empty() ||
        (spec_.contact.bodies && std::ranges::any_of(bodies_, [&](const auto& other) {
           return other != bodies_[b] && !other->spec.fixes.empty();
         }));
    if (!may_rest_on_others) throw InputError(*looseness);
    is_loose_[b] = true;
  }
}

bool Scene::touches_itself(const Body& body) const {
  return spec_.contact.self.value_or(body.skinning_modes == 0 &&
                                     (body.sites == FieldOn::cells || spec_.needs_collider));
}

double Scene::smallest_size() const {
  double smallest = std::numeric_limits<double>::infinity();
  for (const auto& body : bodies_) smallest = std::min(smallest, body->size());
  return smallest;
}

double Scene::contact_distance() const {
  return spec_.contact.distance.value_or(1e-3 * smallest_size());
}

double Scene::creep() const { return spec_.contact.creep.value_or(1e-3 * bounds().sizes().norm()); }

// Tries the case's expressions at a few times, so that most faults show before anything is written.
void Scene::check_motion(const Body& body) const {
  Supports supports(body);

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
    if ((body.skinning_modes == 0 && body.elements() != nullptr) || name == "contact_force" ||
        name == "friction_force" || (name != "mass" && !name.ends_with("_force")))
      continue;
    throw InputError(
        spec_.output.fields_place,
        fmt::format("body '{}' is {}, so its points have no {}", body.spec.name,
                    body.spec.thin ? "a " + body.header.kind : "reduced or mesh-free", name),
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
  const auto plane =
      std::ranges::find(spec_.obstacles, ObstacleSpec::Shape::plane, &ObstacleSpec::shape);
  return plane == spec_.obstacles.end() ? Vec3::UnitZ() : plane->normal;
}

std::string Scene::resolved_case() const {
  std::vector<std::string> settings;
  for (size_t b = 0; b < bodies_.size(); ++b) {
    const Body& body = *bodies_[b];
    settings.push_back(fmt::format("body.{}.method={}", b, body.header.kind));
    if (body.spec.thin) continue;
    settings.push_back(fmt::format("body.{}.skinning_modes={}", b, body.skinning_modes));
    settings.push_back(body.elements() != nullptr
                           ? fmt::format("body.{}.order={}", b, body.header.cell.order)
                           : fmt::format("body.{}.kernels={}", b, body.kernels_asked));
  }
  if (spec_.contact.is_on) {
    settings.push_back(fmt::format("contact.distance={}", contact_distance()));
    settings.push_back(fmt::format("contact.creep={}", creep()));
  }
  return with_settings(spec_, settings);
}

}  // namespace pliant
