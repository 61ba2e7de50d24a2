#pragma once

#include "scene/contact/body_collider.hpp"

namespace pliant {

// The bodies of a case, read and checked against all that the case asks of them.
class Scene {
 public:
  // Collective. The case must outlive it.
  Scene(const Comm& comm, const Case& spec, Progress& progress);

  const Comm& comm() const { return comm_; }
  const Case& spec() const { return spec_; }
  std::span<const std::unique_ptr<Body>> bodies() const { return bodies_; }
  int dimension() const { return bodies_[0]->dimension(); }
  std::span<const Obstacle> obstacles() const { return obstacles_; }
  // One for each body, if contact is on; empty for a body that only meets planes.
  std::span<const BodyCollider> colliders() const { return colliders_; }
  bool touches_itself(const Body& body) const;
  // Whether a static run leaves it to contact to hold the body.
  bool is_loose(size_t body) const { return is_loose_[body]; }
  bool can_touch_others() const {
    return !obstacles_.empty() || (bodies_.size() > 1 && spec_.contact.bodies);
  }
  // They draw the colliders in, so that those which touch are apart. None if bodies only meet
  // planes.
  const VertexShifts& core_shifts() const { return core_shifts_; }
  double contact_distance() const;
  double creep() const;  // the speed below which friction sticks
  double smallest_size() const;
  Bounds bounds() const;
  Vec3 up() const;  // against gravity, or else off the first plane

  // The case, with the defaults that follow from its files filled in too.
  std::string resolved_case() const;

 private:
  void set_up_contact();
  void check_supports();
  void check_motion(const Body& body) const;
  void check_fields(const Body& body) const;

  Comm comm_;
  const Case& spec_;
  std::vector<std::unique_ptr<Body>> bodies_;
  std::vector<Obstacle> obstacles_;
  std::vector<BodyCollider> colliders_;
  std::vector<bool> is_loose_;
  VertexShifts core_shifts_;
};

}  // namespace pliant
