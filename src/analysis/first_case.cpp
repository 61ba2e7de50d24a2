#include "analysis/first_case.hpp"

#include <nlohmann/json.hpp>

#include "analysis/summary.hpp"
#include "io/files.hpp"
#include "io/surface/surface_file.hpp"
#include "io/utf8.hpp"
#include "scene/scene.hpp"
#include "scene/source/source.hpp"
#include "space/elements.hpp"

namespace pliant {
namespace {

constexpr double kEarthsGravity = 9.81;

// JSON's strings are TOML's too, and stay on one line.
std::string as_toml_text(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

Vec3 usual_up(const std::filesystem::path& shape, SourceKind kind, int dimension) {
  const std::string extension = extension_of(shape);
  if (dimension == 2) return Vec3::UnitY();
  if (kind == SourceKind::mesh || extension == ".stl" || extension == ".xyz") return Vec3::UnitZ();
  return (kind == SourceKind::splats && extension != ".spz" ? -1.0 : 1.0) * Vec3::UnitY();
}

struct Upright {
  int dimension, axis = 0;
  double sign;

  Upright(int shape_dimension, const Vec3& up) : dimension(shape_dimension), sign(up.sum()) {
    up.cwiseAbs().maxCoeff(&axis);
  }

  // A vector that points up by so much.
  std::string vector(double length) const {
    std::vector<double> components(dimension);
    components[axis] = sign * length;
    return fmt::format("[{:.4g}]", fmt::join(components, ", "));
  }
  std::string name() const { return fmt::format("{}{}", sign < 0 ? "-" : "", "xyz"[axis]); }
  std::string gravity() const {
    return fmt::format("gravity = {}  # {} is up, which no file tells", vector(-kEarthsGravity),
                       name());
  }
};

// The centre of the last cell along an axis, in terms of the body's box, so that it may be scaled.
std::string far_point(const Body& body, Index along) {
  const Mesh& mesh = body.elements()->mesh();
  Vec3 far = body.bounds.min();
  for (Index c = 0; c < mesh.cell_count(); ++c) {
    if (const Vec3 centre = cell_centre(mesh, c); centre[along] > far[along]) far = centre;
  }
  std::string lines;
  for (int k = 0; k < body.dimension(); ++k) {
    const double share = (far[k] - body.bounds.min()[k]) / body.bounds.sizes()[k];
    lines += fmt::format("  \"{0}min + {1:.6f} * ({0}max - {0}min)\",\n", "xyz"[k], share);
  }
  return "[\n" + lines + "]";
}

// A cantilever along its longest side, so stiff that a solid bar would sag by a fiftieth.
std::string sagging_case(const Body& body, const std::string& keys, const Upright& up) {
  Index along = 0;
  const double length = body.bounds.sizes().maxCoeff(&along);
  const double thickness = std::pow(body.volume / length, 1.0 / (body.dimension() - 1));
  const double young = 75 * 1000 * kEarthsGravity * length * std::pow(length / thickness, 2);
  std::vector<std::string> names;
  for (const Group& group : body.elements()->mesh().groups)
    names.push_back(as_toml_text(group.name));
  if (names.size() > 6) names.resize(6), names.emplace_back("... (see `pliant info`)");
  return fmt::format(
      R"toml(# The body is held at one end, and sags. `pliant converge` gives this case an error bar.
analysis = "static"  # or "dynamic", with time = {{ step = 0.01, end = 1 }}
{0}

[[body]]
{1}
# scale = 0.001  # if the file is in millimetres; it is {2:.3g} long
material = [{{ law = "neo_hookean", young = {3:.0e}, poisson = 0.3, density = 1000 }}]
fix = [{{ on = "{4} < {4}min + 0.1 * ({4}max - {4}min)" }}]{5}
# load = [{{ on = "{4} > {4}max - 0.1 * ({4}max - {4}min)", force = {6} }}]
probe = [{{ name = "tip", at = {7} }}]
)toml",
      up.gravity(), keys, length, young, "xyz"[along],
      names.empty() ? "" : fmt::format("  # or on a group: {}", fmt::join(names, ", ")),
      up.vector(-100), far_point(body, along));
}

// Scans come in any unit, so the body gets the size of a toy.
std::string falling_case(const Body& body, const std::string& keys, const Upright& up) {
  constexpr double kSize = 0.3, kHeight = 0.05;
  Bounds solid;  // without a scan's floaters
  for (const SurfacePoint& point : body.surface) solid.extend(point.rest);
  const double scale = kSize / solid.sizes().norm();
  const double lowest = up.sign > 0 ? solid.min()[up.axis] : -solid.max()[up.axis];
  std::vector<double> point(up.dimension);
  point[up.axis] = up.sign * (scale * lowest - kHeight);
  return fmt::format(
      R"toml(# The body falls on a floor. `pliant check` draws what it takes for the body.
analysis = "dynamic"
{0}
time = {{ step = 0.01, end = 0.4 }}
output = {{ every = 0.02 }}

[[body]]
{1}
scale = {2:.8g}  # to 30 cm across
material = [{{ young = 5e5, poisson = 0.4, density = 500 }}]

[[obstacle]]
name = "floor"
plane = {{ point = [{3:.8g}], normal = {4} }}
friction = 0.5
)toml",
      up.gravity(), keys, scale, fmt::join(point, ", "), up.vector(1));
}

}  // namespace

std::string first_case(const std::filesystem::path& shape, const std::filesystem::path& path,
                       const std::optional<Vec3>& up, Progress& progress) {
  const SourceKind kind = kind_of_file(shape);
  const auto folder = weakly_canonical(absolute(path).parent_path());
  const auto file = weakly_canonical(absolute(shape).parent_path()) / shape.filename();
  const std::string name = file.lexically_proximate(folder);
  if (valid_utf8(name) != name)
    throw InputError(shape, "a case cannot name this file, as its path is not UTF-8", "rename it");
  std::string keys = "file = " + as_toml_text(name);
  if (kind == SourceKind::surface && read_surface(shape).triangles.empty())
    keys += "\nmethod = \"fem\"\ncells = 2000";

  // The body is read as the run will read it.
  const Case draft = parse_case(
      fmt::format("analysis = 'dynamic'\ntime = {{ step = 1, end = 1 }}\ncontact.self = false\n"
                  "[[body]]\n{}\nmaterial = [{{ young = 1, poisson = 0.3, density = 1 }}]\n",
                  keys),
      path);
  const Scene scene(Comm(MPI_COMM_SELF), draft, progress);
  const Body& body = *scene.bodies()[0];
  const Upright upright(body.dimension(), up.value_or(usual_up(shape, kind, body.dimension())));
  if (upright.axis >= body.dimension())
    throw InputError(shape, "this shape is in 2D, so z cannot be up", "give --up=y or --up=x");
  if (!up)
    progress.say(upright.name() + " is taken to be up; if it is not, give --up=-y or the like");

  // One fix would not hold several pieces.
  if (kind != SourceKind::mesh || std::ranges::max(body.shapes().pieces()) > 0)
    return falling_case(body, keys, upright);
  return sagging_case(body, keys, upright);
}

}  // namespace pliant
