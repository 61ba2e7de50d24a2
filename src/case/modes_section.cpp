#include "case/modes_section.hpp"

#include <fmt/format.h>

namespace pliant {
namespace {

std::vector<double> one_or_more(const Section& section, const char* key) {
  return section.has_list(key) ? section.numbers(key) : std::vector{section.number(key)};
}

AnimationSpec read_animation(const Section& animate, const ModesSpec& modes) {
  AnimationSpec animation{.amplitudes = one_or_more(animate, "amplitude"),
                          .frames = static_cast<int>(animate.integer("frames", 2, 100'000)),
                          .has_rotation_strain = animate.has("rotation_strain")
                                                     ? animate.flag("rotation_strain")
                                                     : modes.has_rotation_strain,
                          .has_plot = animate.flag("plot")};
  for (const double mode : one_or_more(animate, "mode")) {
    if (mode < 1 || mode > modes.count) {
      animate.refuse("mode", fmt::format("mode {:g} is not among those computed", mode),
                     fmt::format("pick one from 1 to {}, or raise modes.count", modes.count));
    }
    animation.modes.push_back(static_cast<int>(mode) - 1);
  }
  if (!animate.has_list("amplitude"))
    animation.amplitudes.assign(animation.modes.size(), animate.number("amplitude"));
  if (animation.amplitudes.size() != animation.modes.size()) {
    animate.refuse("amplitude",
                   fmt::format("there are {} amplitudes for {} modes", animation.amplitudes.size(),
                               animation.modes.size()),
                   "give one for each, or one number for all");
  }
  for (const double amplitude : animation.amplitudes) {
    if (std::abs(amplitude) <= 1e20) continue;
    animate.refuse("amplitude", "the amplitude is above 1e20",
                   "it is the largest displacement, in the units of the body");
  }
  return animation;
}

void check_modal_dynamics(const Section& root, const Section& modes) {
  if (modes.text("kind") != "linear") {
    modes.refuse("kind", "the modal integrator steps linear modes",
                 "leave `kind` out; or use another integrator, and the body's skinning_modes");
  }
  if (!root.sections("obstacle").empty()) {
    root.refuse("obstacle", "a body that moves in its linear modes feels no obstacle",
                "leave the obstacles out, or use another time.integrator");
  }
}

}  // namespace

void read_damping(const Section& time, Case& spec) {
  if (spec.analysis != Analysis::dynamics || !time.has("damping")) return;
  const Section damping = time.section("damping");
  for (const char* key : {"mass", "stiffness"}) {
    if (damping.number(key) >= 0) continue;
    damping.refuse(key, fmt::format("time.damping.{} is negative", key),
                   "that would feed the motion; give 0 or more");
  }
  spec.damping = {damping.number("mass"), damping.number("stiffness")};
}

void read_modes(const Section& root, Case& spec) {
  const Section time = root.section("time");
  const bool is_dynamic = spec.analysis == Analysis::dynamics && time.text("integrator") == "modal";
  if (spec.analysis != Analysis::modes && !is_dynamic) return;
  if (!root.has("modes")) {
    (is_dynamic ? time : root)
        .refuse(is_dynamic ? "integrator" : "analysis", "[modes] is missing",
                "add it, with a `count`");
  }
  const Section modes = root.section("modes");
  spec.modes = {.count = static_cast<int>(modes.integer("count", 1, 1000)),
                .place = modes.place("count"),
                .is_linear = modes.text("kind") == "linear",
                .tolerance = *modes.positive("tolerance"),
                .has_rotation_strain = modes.flag("rotation_strain")};
  if (spec.modes.tolerance > 0.01)
    modes.refuse("tolerance", "the tolerance is above 0.01", "it is relative; the default is 1e-6");
  spec.is_mass_lumped |= modes.text("mass") == "lumped";
  if (is_dynamic) return check_modal_dynamics(root, modes);
  if (!modes.has("animate")) return;
  if (!spec.modes.is_linear)
    modes.refuse("animate", "skinning weights cannot be animated", "set kind = \"linear\"");
  spec.modes.animation = read_animation(modes.section("animate"), spec.modes);
}

}  // namespace pliant
