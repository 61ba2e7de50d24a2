#include "analysis/converge_plan.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "parallel/runtime.hpp"
#include "scene/scene.hpp"
#include "space/elements.hpp"

namespace pliant {
namespace {

constexpr double kMaxStudyCells = 2e8;

double growth_of(const Body& body, int levels) {
  return std::exp2(body.header.cell.dimension * (levels - 1));
}

// Roughly: nodes multiply a little more slowly than cells.
double finest_bytes(const Scene& scene, int levels) {
  constexpr double kBytesPerNode = 3600;
  double nodes = 0;
  for (const auto& body : scene.bodies())
    nodes += body->nodes().layout().total() * growth_of(*body, levels);
  return kBytesPerNode * nodes;
}

int affordable_levels(const Scene& scene, std::optional<int> asked, Progress& progress) {
  const double room = 0.8 * machines_memory_bytes(scene.comm());
  const auto warn_of = [&](int levels, const char* outcome) {
    progress.warn(fmt::format("level {} would take about {:.3g} GB, and there is room for {:.3g}{}",
                              levels, finest_bytes(scene, levels) / 1e9, room / 1e9, outcome));
  };
  int levels = asked.value_or(3);
  if (!asked && finest_bytes(scene, levels) > room)
    warn_of(levels--, ", so two levels are run, and order 1 is assumed");
  if (finest_bytes(scene, levels) > room) warn_of(levels, "; a coarser mesh would fit");
  return levels;
}

void check_bodies(const Scene& scene, int levels) {
  for (const auto& body : scene.bodies()) {
    if (body->spec.thin && !body->spec.file.empty()) {
      throw InputError(
          body->spec.place,
          fmt::format(
              "body '{}' is a {} from a file, which does not tell how it curves between its points",
              body->spec.name, body->header.kind),
          "give it by `box` and `map` or by `curve`, or run finer files yourself");
    }
    if (body->skinning_modes > 0 || body->sites == FieldOn::points) {
      throw InputError(
          body->spec.place,
          fmt::format(
              "body '{}' is reduced or mesh-free, so a finer mesh would not make it converge",
              body->spec.name),
          "use method = \"fem\" with skinning_modes = 0, and score the other run with `pliant "
          "compare`");
    }
    const double cells = body->slice().total_cells * growth_of(*body, levels);
    if (cells > kMaxStudyCells) {
      throw InputError(scene.spec().path,
                       fmt::format("at {} levels, body '{}' would have {:.3g} cells", levels,
                                   body->spec.name, cells),
                       "ask for fewer --levels, or start from a coarser mesh");
    }
  }
}

// Collective. Whether it reaches well beyond its last nodes, so that finer meshes select more.
bool ends_between_nodes(const Body& body, const Selection& selection) {
  if (selection.near) return true;
  const Mesh& mesh = body.elements()->mesh();
  const Region region(body.comm, selection, body.scope, mesh.groups, {});
  if (region.group() != nullptr) return false;
  const auto reaches_toward = [&](Index from, Index to) {
    const Vec3 &near = mesh.nodes[from], &far = mesh.nodes[to];
    return region.contains(near) && !region.contains(far) &&
           region.contains(near + 0.05 * (far - near));
  };
  bool reaches = false;
  body.comm.together([&] {
    for (Index c = 0; c < mesh.cell_count() && !reaches; ++c) {
      const auto corners = mesh.corners(c);
      for (const auto& [a, b] : cell_edges(mesh.dimension))
        reaches |= reaches_toward(corners[a], corners[b]) || reaches_toward(corners[b], corners[a]);
    }
  });
  return body.comm.any(reaches);
}

void warn_of_uncounted_errors(const Scene& scene, Progress& progress) {
  if (scene.spec().modes.is_linear)
    progress.warn("the error of leaving out modes is not counted; compare with a higher count");
  for (const auto& body : scene.bodies()) {
    const auto check = [&](const char* kind, const auto& part) {
      if (body->elements() == nullptr || !ends_between_nodes(*body, part.where)) return;
      progress.warn(
          fmt::format("{} '{}' ends between nodes, so its border moves as the mesh is refined, and "
                      "the errors are rough; end it on a plane of nodes, or use a group",
                      kind, part.name));
    };
    for (const FixSpec& fix : body->spec.fixes) check("fix", fix);
    for (const LoadSpec& load : body->spec.loads) check("load", load);
  }
}

}  // namespace

int plan_levels(const Comm& comm, const Case& spec, std::optional<int> asked, Progress& progress) {
  if (spec.analysis == Analysis::modes) {
    throw InputError(spec.path, "converge studies probes and energies, and modes have none",
                     "use a static or dynamic case");
  }
  const Scene scene(comm, spec, progress);
  const int levels = affordable_levels(scene, asked, progress);
  check_bodies(scene, levels);
  warn_of_uncounted_errors(scene, progress);
  return levels;
}

}  // namespace pliant
