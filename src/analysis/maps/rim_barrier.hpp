#pragma once

#include "contact/contact.hpp"
#include "space/maps/plane_space.hpp"

namespace pliant {

// Keeps a flat map from overlapping itself: self-contact on its boundary.
class RimBarrier {
 public:
  using Loops = std::span<const std::vector<Index>>;

  // Contact leaves neighbours alone that are close at rest, as the two banks of a cut would be on
  // the sheet. So at rest each loop lies on a circle of its own length, away from the others.
  static std::vector<Vec2> origin_for(const Sheet& sheet, Loops loops);

  // Collective. Only the root's loops and origin are read, and the space has that origin.
  RimBarrier(PlaneSpace& space, Loops loops, std::span<const Vec2> origin);

  Contact& contact() { return *contact_; }

 private:
  ContactSurface surface_;
  std::optional<Contact> contact_;
};

}  // namespace pliant
