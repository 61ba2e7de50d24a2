#include "analysis/memory.hpp"

#include <algorithm>

#include "algebra/factor_size.hpp"
#include "algebra/solver_choice.hpp"
#include "energy/linear_modes.hpp"
#include "parallel/runtime.hpp"

namespace pliant {
namespace {

// What a body keeps through a run, and the largest of the stages that come and go.
struct MemoryNeed {
  double kept = 0;
  double passing = 0;

  void pass(double bytes) { passing = std::max(passing, bytes); }
  void add(const MemoryNeed& other) {
    kept += other.kept;
    pass(other.passing);
  }
};

std::int64_t full_unknowns(const Body& body) {
  return std::int64_t{body.dimension()} * body.shapes().layout().total();
}

// Collective. Quadratic cells go by their corners, as a cut through edge nodes would be too thick.
double factor_bytes(const Elements& elements) {
  const Mesh& mesh = elements.mesh();
  const Layout& layout = elements.layout();
  const Comm& comm = layout.comm();
  const Graph corners(layout.owned(), layout.size(), mesh.cell_count(),
                      [&](Index c) { return mesh.corners(c); });
  const double blocks = factor_entries(layout, corners);
  if (mesh.dimension == 3) {
    const double bytes = 68 * blocks * (mesh.order == 1 ? 1 : 22);
    return comm.size() == 1 ? bytes : 1.5 * bytes / comm.size();  // MUMPS takes more
  }
  const double bytes = 46 * blocks * (mesh.order == 1 ? 1 : 7);
  if (!fronts_win(comm, 2, std::int64_t{2} * layout.total())) return bytes / comm.size();
  return comm.is_root() ? bytes : 0;
}

// Collective. With the matrix and its preconditioner, and a frame that is being written.
double element_bytes(const Elements& elements, bool has_factor) {
  // For a node, by the dimension and then the order.
  constexpr double kWithMultigrid[2][2] = {{1550, 1550}, {4600, 4400}};
  constexpr double kBesideAFactor[2][2] = {{2000, 1700}, {5100, 5700}};
  const Mesh& mesh = elements.mesh();
  const double nodes = elements.layout().size();
  if (!has_factor) return nodes * kWithMultigrid[mesh.dimension - 2][mesh.order - 1];
  return nodes * kBesideAFactor[mesh.dimension - 2][mesh.order - 1] + factor_bytes(elements);
}

// Every rank holds the candidates, and the root fits their volumes by a dense system.
double cubature_bytes(const Body& body) {
  const double functions = (body.dimension() + 1) * (body.skinning_modes + 1);
  const double wanted = std::clamp(8 * functions, 1000.0, 4000.0);
  const bool has_cells = body.elements() != nullptr;
  const double drawn = has_cells ? std::min(2.5 * wanted, 6000.0) : 4 * wanted;
  const double fitted = has_cells ? drawn : wanted;
  return (has_cells ? 72 : 40) * drawn * functions +
         (body.comm.is_root() ? 16 * fitted * fitted : 0);
}

// Collective.
MemoryNeed need_of_mesh(const Case& spec, const Body& body) {
  const Elements& elements = *body.elements();
  const auto has_factor = [&](LinearMethod method) {
    return is_factored(method, body.dimension(), full_unknowns(body));
  };
  if (spec.modes.is_linear && spec.solver.linear == LinearMethod::automatic)
    return {element_bytes(elements, modes_are_factored(body.dimension(), full_unknowns(body)))};
  const bool seeks_weights = spec.analysis == Analysis::modes && !spec.modes.is_linear;
  if (body.skinning_modes == 0 && !seeks_weights)
    return {element_bytes(elements, has_factor(spec.solver.linear))};

  const double nodes = elements.layout().size();
  const int weights = seeks_weights ? spec.modes.count : body.skinning_modes;
  MemoryNeed need{nodes * (700 + 40 * weights), nodes * 2200};
  if (body.first != nullptr) return need;
  if (!seeks_weights) need.passing += cubature_bytes(body);
  need.pass(1500 * nodes + factor_bytes(elements) / (body.dimension() * body.dimension()));
  if (body.spec.enriches && !seeks_weights)
    need.pass(element_bytes(elements, has_factor(LinearMethod::automatic)));
  return need;
}

// The first rank finds the weights and the second the vibration modes, each with all the tables.
double basis_bytes_per_pair(const Body& body, const Kernels& kernels) {
  const Comm& comm = body.comm;
  if (comm.rank() > 1) return 0;
  const bool has_band =
      (comm.size() == 1 ? band_of(kernels) : band_of(*body.whole_kernels())).has_value();
  const bool vibrates = body.spec.enriches && (comm.size() == 1 || !comm.is_root());
  return (vibrates ? 3 : 1) * (has_band ? 45 : 150) + (comm.size() > 1 ? 110 : 0);
}

// Collective. Tables, matrices and factors all go by how many pairs of kernels meet.
MemoryNeed need_of_kernels(const Body& body, const Kernels& kernels) {
  const Graph graph(kernels.layout().owned(), kernels.layout().size(),
                    kernels.patch_count_with_ghosts(),
                    [&](Index patch) { return kernels.functions(patch); });
  const double pairs = graph.entries();
  const double all_pairs = body.comm.sum(pairs);
  const double points = body.points.size();
  MemoryNeed need{body.first != nullptr ? 100 * points : 110 * pairs + 150 * all_pairs,
                  400 * points};
  if (body.skinning_modes == 0) {
    need.kept += 550 * pairs + 2100 * points;
  } else if (body.first == nullptr) {
    const double skin = (80 + 32 * body.skinning_modes) * points;  // which comes after the basis
    need.kept += skin;
    need.pass(cubature_bytes(body) + basis_bytes_per_pair(body, kernels) * all_pairs - skin);
  }
  return need;
}

// The factor of a shell grows as n log n.
MemoryNeed need_of_thin(const Body& body) {
  const Layout& layout = body.nodes().layout();
  const double factor = body.header.kind == "rod" ? 0 : 250 * std::log2(layout.total());
  return {layout.size() * (5000 + (body.comm.size() == 1 ? 1 : 1.5) * factor)};
}

// They are kept as floats, and go to the result as doubles.
MemoryNeed need_of_splats(const Original& original) {
  if (!original.splats) return {};
  const double count = original.splats->size() + original.scenery.size();
  const int harmonics = original.splats->harmonics_per_splat();
  return {count * (90 + 4 * harmonics), count * (120 + 8 * harmonics)};
}

}  // namespace

double expected_peak_bytes(const Scene& scene) {
  const double peak_of_reading = peak_memory_bytes();
  const Case& spec = scene.spec();
  MemoryNeed need{scene.comm().size() == 1 ? 64e6 : 71e6};  // the program and its libraries
  for (const auto& body : scene.bodies()) {
    if (body->elements() != nullptr) need.add(need_of_mesh(spec, *body));
    if (body->spec.thin) need.add(need_of_thin(*body));
    if (const auto* kernels = dynamic_cast<const Kernels*>(&body->nodes()))
      need.add(need_of_kernels(*body, *kernels));
    need.add(need_of_splats(body->original));
    if (spec.modes.is_linear)  // the eigensolver's vectors
      need.kept +=
          150.0 * (spec.modes.count + 4) * body->dimension() * body->nodes().layout().owned();
  }
  return std::max(peak_of_reading, need.kept + need.passing);
}

}  // namespace pliant
