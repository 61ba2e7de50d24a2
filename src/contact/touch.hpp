#pragma once

#include "contact/contact_surface.hpp"

namespace pliant {

// A pair within reach. Its energy is κ A d̂ b(d/d̂), with b(s) = −(s − 1)² log s.
struct Touch {
  Pair pair;
  Closest at;
  double scale;  // κ A; negative where it takes back what neighbouring facets count twice
  // The share of its force that is left once the negative touches of its vertex are taken off.
  double carried = 1;

  double closeness() const { return at.gap / pair.reach; }
  double energy() const {
    const double s = closeness();
    return -scale * pair.reach * (s - 1) * (s - 1) * std::log(s);
  }
  double force() const {
    const double s = closeness();
    return scale * (s - 1) * (2 * std::log(s) + 1 - 1 / s);
  }
  double stiffness() const {
    const double s = closeness();
    return scale / pair.reach * ((1 - s) * (1 + 3 * s) / (s * s) - 2 * std::log(s));
  }
};

// Replaces `touches`. κ is `stiffening` times the softer side's modulus. False if a gap has closed.
bool find_touches(const ContactSurface& surface, std::span<const Pair> pairs,
                  std::span<const Vec3> positions, double stiffening, std::vector<Touch>& touches);

}  // namespace pliant
