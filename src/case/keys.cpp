#include "case/keys.hpp"

#include "material/law.hpp"

namespace pliant {
namespace {

std::vector<std::string_view> law_names() {
  std::vector<std::string_view> names;
  for (const LawKind& kind : law_kinds()) names.push_back(kind.name);
  return names;
}

}  // namespace

std::span<const Key> case_keys() {
  using enum Key::Type;
  constexpr auto kRequired = Key::kRequired;
  static const std::vector<Key> keys{
      {"format", integer, "1"},
      {"analysis", choice, kRequired, {"static", "dynamic", "modes"}},
      {"gravity", numbers},
      {"parameters", parameters},

      {"time", table, "{}"},
      {"time.step", number},
      {"time.end", number},
      {"time.integrator",
       choice,
       "'backward_euler'",
       {"backward_euler", "bdf2", "newmark", "modal"}},
      {"time.mass", choice, "'consistent'", {"consistent", "lumped"}},
      {"time.damping", table},
      {"time.damping.mass", number, "0"},
      {"time.damping.stiffness", number, "0"},

      {"modes", table},
      {"modes.kind", choice, "'linear'", {"linear", "skinning"}},
      {"modes.count", integer, kRequired},
      {"modes.mass", choice, "'consistent'", {"consistent", "lumped"}},
      {"modes.tolerance", number, "1e-6"},
      {"modes.rotation_strain", flag, "true"},
      {"modes.animate", table},
      {"modes.animate.mode", integer_or_list, kRequired},
      {"modes.animate.amplitude", number_or_list, kRequired},
      {"modes.animate.frames", integer, "61"},
      {"modes.animate.rotation_strain", flag},
      {"modes.animate.plot", flag, "true"},

      {"body", tables, kRequired},
      {"body.name", text},
      {"body.file", text},
      {"body.box", table},
      {"body.box.min", numbers, kRequired},
      {"body.box.max", numbers, kRequired},
      {"body.box.cells", integers, kRequired},
      {"body.method", choice, "", {"fem", "rkpm"}},
      {"body.order", integer},
      {"body.cells", integer, "50000"},
      {"body.skinning_modes", integer},
      {"body.kernels", integer},
      {"body.sampling", choice, "'grid'", {"grid", "random"}},
      {"body.enrich", flag, "true"},
      {"body.basis", text},
      {"body.select", text},
      {"body.hollow", flag, "false"},
      {"body.rest", choice, "'unloaded'", {"unloaded", "under_gravity"}},
      {"body.align", choice, "", {"longest_x", "longest_y", "longest_z"}},
      {"body.scale", number},
      {"body.size", number},
      {"body.rotate", table},
      {"body.rotate.axis", numbers},
      {"body.rotate.degrees", number, kRequired},
      {"body.translate", numbers},
      {"body.center", numbers},
      {"body.velocity", numbers},

      {"body.material", tables, kRequired},
      {"body.material.law", choice, "'stable_neo_hookean'", law_names()},
      {"body.material.young", number, kRequired},
      {"body.material.poisson", number, kRequired},
      {"body.material.density", number},
      {"body.material.in", text},

      {"body.fix", tables},
      {"body.fix.name", text},
      {"body.fix.on", text},
      {"body.fix.near", table},
      {"body.fix.near.point", point, kRequired},
      {"body.fix.near.point.seed", integer},
      {"body.fix.near.point.farthest", integer},
      {"body.fix.near.radius", number, kRequired},
      {"body.fix.axes", text, "'xyz'"},
      {"body.fix.during", numbers},
      {"body.fix.displacement", numbers},
      {"body.fix.rotate", table},
      {"body.fix.rotate.axis", numbers},
      {"body.fix.rotate.center", numbers},
      {"body.fix.rotate.degrees", number, kRequired},

      {"body.load", tables},
      {"body.load.name", text},
      {"body.load.on", text},
      {"body.load.near", table},
      {"body.load.near.point", point, kRequired},
      {"body.load.near.point.seed", integer},
      {"body.load.near.point.farthest", integer},
      {"body.load.near.radius", number, kRequired},
      {"body.load.during", numbers},
      {"body.load.traction", numbers},
      {"body.load.force", numbers},
      {"body.load.pressure", number},
      {"body.load.acceleration", numbers},

      {"body.probe", tables},
      {"body.probe.name", text},
      {"body.probe.at", numbers, kRequired},

      {"obstacle", tables},
      {"obstacle.name", text},
      {"obstacle.plane", table, kRequired},
      {"obstacle.plane.point", numbers, kRequired},
      {"obstacle.plane.normal", numbers, kRequired},
      {"contact", table},
      {"contact.distance", number},

      {"solver", table, "{}"},
      {"solver.hessian", choice, "'auto'", {"auto", "exact", "clamp", "abs"}},
      {"solver.linear", choice, "'auto'", {"auto", "cg", "direct"}},
      {"solver.tolerance", number, "1e-8"},
      {"solver.max_iterations", integer},

      {"output", table, "{}"},
      {"output.every", number},
      {"output.fields",
       choices,
       "['displacement', 'velocity', 'body', 'det_f', 'stretches', 'cauchy_stress', "
       "'principal_stress', 'von_mises']",
       {"displacement",
        "velocity",
        "body",
        "det_f",
        "stretches",
        "cauchy_stress",
        "principal_stress",
        "von_mises",
        "color",
        "radius",
        "rest_position",
        "mass",
        "fixed",
        "young",
        "poisson",
        "elastic_force",
        "external_force",
        "damping_force",
        "contact_force",
        "friction_force",
        "reaction_force"}},
      {"output.max_points", integer, "200000"},
      {"output.precision", choice, "'double'", {"double", "single"}},
  };
  return keys;
}

}  // namespace pliant
