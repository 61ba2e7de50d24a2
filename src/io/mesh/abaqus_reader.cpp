#include <fmt/format.h>

#include <charconv>
#include <numbers>
#include <set>

#include "io/limits.hpp"
#include "io/mesh/abaqus_deck.hpp"
#include "io/mesh/abaqus_model.hpp"
#include "io/mesh/mesh_formats.hpp"

namespace pliant {
namespace {

// A type is a family, a count of nodes, and letters for the variant: C3D10M, CPE4R.
std::optional<ElementShape> abaqus_shape(std::string_view type) {
  constexpr std::pair<std::string_view, int> kDimensionOfFamily[]{
      {"C3D", 3}, {"DC3D", 3}, {"CPE", 2},   {"CPS", 2}, {"DC2D", 2}, {"S", 2},   {"STRI", 2},
      {"DS", 2},  {"M3D", 2},  {"SFM3D", 2}, {"R3D", 2}, {"T2D", 1},  {"T3D", 1}, {"R2D", 1}};
  if (type == "STRI65") return ElementShape::triangle6;
  if (type.starts_with("B21") || type.starts_with("B31")) return ElementShape::segment;
  for (const auto& [family, dimension] : kDimensionOfFamily) {
    if (!type.starts_with(family)) continue;
    int nodes = 0;
    std::from_chars(type.data() + family.size(), type.data() + type.size(), nodes);
    if (const auto shape = find_shape(dimension, nodes)) return shape;
  }
  return std::nullopt;
}

bool is_abaqus_number(std::string_view field) {
  return !field.empty() && field.find_first_not_of("+-0123456789") == field.npos;
}

// What is defined between *PART or *INSTANCE and its end, or else outside them.
struct AbaqusPart {
  std::shared_ptr<AbaqusMesh> mesh = std::make_shared<AbaqusMesh>();  // shared with its instances
  AbaqusSets sets;
};

class AbaqusReader {
 public:
  explicit AbaqusReader(const std::filesystem::path& path) : path_(path), deck_(path) {}

  MeshDraft read() {
    while (const auto keyword = deck_.next_keyword()) read_block(*keyword);
    if (scope_ != Scope::model) in().fail_cut_off();
    if (instances_.empty() && !parts_.empty()) {
      if (parts_.size() > 1 || !model_.mesh->draft.elements.empty()) refuse_unplaced();
      model_ = std::move(parts_.begin()->second);
    }
    if (instances_.empty()) instances_.push_back({"", model_.mesh});
    return assemble(instances_, model_.sets, path_);
  }

 private:
  enum class Scope { model, part, assembly, instance };
  using enum AbaqusKind;

  const Scanner& in() const { return deck_.scanner(); }

  // Out here a bare number is that of a reference point, not of an instance's mesh.
  bool is_beside_instances() const {
    return scope_ == Scope::assembly || (scope_ == Scope::model && !instances_.empty());
  }

  [[noreturn]] void refuse_unplaced() const {
    in().fail("the file holds several meshes that no *INSTANCE puts in place",
              "make an instance of each part, or export each to a file and a body of its own");
  }

  [[noreturn]] void refuse_computed(const std::string& what) const {
    in().fail(what + " is not supported",
              "import the file into a preprocessor and export it with every node and set listed");
  }

  std::string required(const AbaqusKeyword& keyword, const std::string& parameter) const {
    if (keyword[parameter].empty()) {
      in().fail(fmt::format("*{} has no {}", keyword.name, parameter),
                fmt::format("add {}=... to the line", parameter));
    }
    return keyword[parameter];
  }

  void read_block(const AbaqusKeyword& keyword) {
    static const std::set<std::string> generators{"NGEN", "NFILL", "NCOPY",
                                                  "NMAP", "ELGEN", "ELCOPY"};
    const std::string& name = keyword.name;
    if (name == "NODE") return read_nodes(keyword);
    if (name == "ELEMENT") return read_elements(keyword);
    if (name == "NSET") return read_set(keyword, nodes);
    if (name == "ELSET") return read_set(keyword, elements);
    if (name == "SURFACE") return read_surface(keyword);
    if (name == "PART") return enter(Scope::part, parts_[abaqus_key(required(keyword, "NAME"))]);
    if (name == "ASSEMBLY") return enter(Scope::assembly, model_);
    if (name == "ENDPART" || name == "ENDASSEMBLY") return enter(Scope::model, model_);
    if (name == "INSTANCE") return start_instance(keyword);
    if (name == "ENDINSTANCE") return end_instance();
    if (generators.contains(name) || (name == "SYSTEM" && deck_.next_data_line())) {
      refuse_computed("*" + name);
    }
  }

  void enter(Scope scope, AbaqusPart& part) {
    if (scope_ == Scope::instance) in().fail_expecting("*END INSTANCE", "another keyword");
    scope_ = scope;
    part_ = &part;
  }

  // A value that is left out is zero.
  double real_field(size_t k) const {
    const auto& fields = deck_.fields();
    return k < fields.size() && !fields[k].empty() ? in().real(fields[k]) : 0;
  }
  Vec3 point_from(size_t k) const { return {real_field(k), real_field(k + 1), real_field(k + 2)}; }

  void start_instance(const AbaqusKeyword& keyword) {
    if (!model_.mesh->draft.elements.empty()) refuse_unplaced();
    const auto part = parts_.find(abaqus_key(required(keyword, "PART")));
    if (part == parts_.end()) {
      in().fail("there is no part " + excerpt(keyword["PART"]), "define it before its instance");
    }
    if (!instance_named_.emplace(abaqus_key(required(keyword, "NAME")), instances_.size()).second)
      in().fail("two instances are named " + excerpt(keyword["NAME"]), "rename one");
    enter(Scope::instance, open_instance_);
    count_copy_of(part->second);
    open_instance_ = part->second;
    if (instances_.empty()) model_ = {};
    instances_.push_back({keyword["NAME"], nullptr, read_placement()});
  }

  void count_copy_of(const AbaqusPart& part) {
    constexpr size_t kFreelyInstanced = 5'000'000, kMostCopies = 200;
    instanced_ += part.mesh->draft.size();
    if (instanced_ > std::max(kFreelyInstanced, kMostCopies * defined_)) {
      in().fail(fmt::format("the instances have over {} nodes and elements, and repeat their "
                            "parts over {} times",
                            kFreelyInstanced, kMostCopies),
                "export the model without parts and assemblies");
    }
    for (const auto& of_kind : part.sets.by_kind) {
      for (const auto& [key, set] : of_kind) count_copied(10 + set.ranges.size());
    }
  }

  void count_copied(double members) {
    require_few_members(path_, copied_ += members, defined_ + instanced_);
  }

  // It is moved first, and then turned about the line from a to b.
  Eigen::Isometry3d read_placement() {
    Eigen::Isometry3d placement = Eigen::Isometry3d::Identity();
    if (deck_.next_data_line()) placement.pretranslate(point_from(0));
    if (deck_.next_data_line() && real_field(6) != 0) {
      const Vec3 a = point_from(0), b = point_from(3);
      const Eigen::AngleAxisd turn(real_field(6) * std::numbers::pi / 180,
                                   (b - a) / (b - a).norm());
      placement.pretranslate(-a).prerotate(turn).pretranslate(a);
    }
    return placement;
  }

  void end_instance() {
    if (scope_ != Scope::instance) in().fail("no instance has begun", "remove *END INSTANCE");
    AbaqusInstance& instance = instances_.back();
    instance.mesh = open_instance_.mesh;
    for (const AbaqusKind kind : {nodes, elements, node_surface, element_surface}) {
      for (auto& [key, set] : open_instance_.sets[kind]) {
        for (AbaqusRange& range : set.ranges) range.instance = std::ssize(instances_) - 1;
        model_.sets.find_or_add(kind, instance.name + "." + set.name).ranges =
            std::move(set.ranges);
      }
    }
    scope_ = Scope::assembly;
    part_ = &model_;
  }

  AbaqusMesh& mesh_to_extend() {
    if (part_->mesh.use_count() > 1) part_->mesh = std::make_shared<AbaqusMesh>(*part_->mesh);
    return *part_->mesh;
  }

  // Three more values may follow a node's position, but they are a direction.
  void refuse_decimal_commas() const {
    const auto& fields = deck_.fields();
    const auto has_point = [](std::string_view field) { return field.find('.') != field.npos; };
    if (fields.size() <= 4 || std::ranges::any_of(fields, has_point)) return;
    if (const double length = point_from(4).norm(); length == 0 || length == 1) return;
    in().fail(fmt::format("the node has {} coordinates", fields.size() - 1),
              "write decimals with a point, as commas part the values here");
  }

  void read_nodes(const AbaqusKeyword& keyword) {
    if (keyword.has("SYSTEM") && abaqus_key(keyword["SYSTEM"]) != "R") {
      refuse_computed("a coordinate system other than R");
    }
    AbaqusSet* set =
        keyword.has("NSET") ? &part_->sets.find_or_add(nodes, keyword["NSET"]) : nullptr;
    if (is_beside_instances()) return;
    if (keyword.has("INPUT")) deck_.include(keyword);
    for (AbaqusMesh& mesh = mesh_to_extend(); deck_.next_data_line(); ++defined_) {
      const std::int64_t number = in().integer(deck_.fields()[0]);
      refuse_decimal_commas();
      mesh.draft.add_node(in(), number, point_from(1));
      mesh.node_numbers.push_back(number);
      if (set) set->add({number, number});
    }
  }

  // The element's number and nodes, which may fill several lines.
  std::vector<std::int64_t> read_element_numbers(size_t count) {
    std::vector<std::int64_t> numbers;
    do {
      for (const std::string_view field : deck_.fields()) numbers.push_back(in().integer(field));
    } while (numbers.size() < count && deck_.next_data_line());
    if (numbers.size() != count) {
      in().fail(
          fmt::format("element {} does not have the {} nodes of its type", numbers[0], count - 1),
          "check the TYPE above it, and that the file is not cut off");
    }
    return numbers;
  }

  void read_elements(const AbaqusKeyword& keyword) {
    const auto shape = abaqus_shape(abaqus_key(required(keyword, "TYPE")));
    if (!shape) {
      in().fail("element type " + excerpt(keyword["TYPE"]) + " is not supported", kSupportedShapes);
    }
    if (is_beside_instances()) refuse_unplaced();
    AbaqusSet* set =
        keyword.has("ELSET") ? &part_->sets.find_or_add(elements, keyword["ELSET"]) : nullptr;
    if (keyword.has("INPUT")) deck_.include(keyword);
    for (AbaqusMesh& mesh = mesh_to_extend(); deck_.next_data_line(); ++defined_) {
      auto numbers = read_element_numbers(1 + facts_of(*shape).nodes);
      if (shape == ElementShape::segment3)
        std::swap(numbers[2], numbers[3]);  // the middle comes second
      if (!mesh.element_numbering.add(numbers[0])) {
        in().fail(fmt::format("element {} is defined twice", numbers[0]),
                  "give each element its own number");
      }
      mesh.draft.add_element(*shape, numbers[0], std::span(numbers).subspan(1));
      if (set) set->add({numbers[0], numbers[0]});
    }
  }

  // The one whose numbers a keyword lists. None for the assembly's own reference points.
  std::optional<int> instance_meant_by(const AbaqusKeyword& keyword) const {
    if (!is_beside_instances()) return 0;
    if (!keyword.has("INSTANCE")) return std::nullopt;
    const auto found = instance_named_.find(abaqus_key(keyword["INSTANCE"]));
    if (found != instance_named_.end()) return found->second;
    in().fail("there is no instance " + excerpt(keyword["INSTANCE"]), "define it before its sets");
  }

  // What a number or the name of a set stands for, with or without an instance's name before it.
  std::vector<AbaqusRange> look_up(std::string_view field, AbaqusKind kind,
                                   const AbaqusKeyword& keyword) {
    const auto alone = [&](std::string_view digits, int instance) {
      return std::vector<AbaqusRange>{{in().integer(digits), in().integer(digits), 1, instance}};
    };
    if (is_abaqus_number(field)) {
      const auto instance = instance_meant_by(keyword);
      return instance ? alone(field, *instance) : std::vector<AbaqusRange>();
    }
    const std::string key = abaqus_key(field), last = key.substr(key.rfind('.') + 1);
    const auto owner = instance_named_.find(key.substr(0, key.rfind('.')));
    const bool has_owner = owner != instance_named_.end();
    if (has_owner && is_abaqus_number(last))
      return alone(last, is_beside_instances() ? owner->second : 0);
    for (const std::string& candidate :
         {abaqus_key(keyword["INSTANCE"]) + "." + key, key, has_owner ? last : key}) {
      const auto found = part_->sets[kind].find(candidate);
      if (found == part_->sets[kind].end()) continue;
      count_copied(found->second.ranges.size());
      return found->second.ranges;
    }
    in().fail("there is no set " + excerpt(field), "define it before it is used");
  }

  AbaqusRange read_generated_range(int instance) const {
    const auto& fields = deck_.fields();
    if (fields.size() < 2) in().fail_expecting("a first and a last number", fields[0]);
    const std::int64_t first = in().integer(fields[0]), last = in().integer(fields[1]);
    const std::int64_t step = fields.size() > 2 ? in().integer(fields[2]) : 1;
    if (step <= 0 || last < first) {
      in().fail("the range does not count upward", "write first, last, and a positive step");
    }
    return {first, last, step, instance, 0, true};
  }

  void add_nodes_of_elements(const AbaqusKeyword& keyword, AbaqusSet& set) {
    for (const AbaqusRange& range : look_up(keyword["ELSET"], elements, keyword)) {
      const bool is_placed = is_beside_instances() && !instances_.empty();
      const AbaqusMesh& mesh = is_placed ? *instances_[range.instance].mesh : *part_->mesh;
      count_copied(kMostElementNodes * mesh.most_members(range));
      for (const Index element : mesh.members(elements, range, keyword["ELSET"], path_)) {
        for (const std::int64_t node : mesh.draft.node_numbers_of(element))
          set.add({node, node, 1, range.instance});
      }
    }
  }

  void read_set(const AbaqusKeyword& keyword, AbaqusKind kind) {
    AbaqusSet& set = part_->sets.find_or_add(kind, required(keyword, keyword.name));
    const bool is_generated = keyword.has("GENERATE");
    if (kind == nodes && keyword.has("ELSET")) add_nodes_of_elements(keyword, set);
    while (deck_.next_data_line()) {
      if (is_generated) {
        const auto instance = instance_meant_by(keyword);
        if (instance) set.add(read_generated_range(*instance));
        continue;
      }
      for (const std::string_view field : deck_.fields()) {
        const bool is_itself = !is_abaqus_number(field) && !keyword.has("INSTANCE") &&
                               equal_ignoring_case(field, set.name);
        if (field.empty() || is_itself) continue;
        for (const AbaqusRange& range : look_up(field, kind, keyword)) set.add(range);
      }
    }
  }

  int read_face() const {
    const std::string face = deck_.fields().size() > 1 ? abaqus_key(deck_.fields()[1]) : "";
    if (face.empty() || face == "SPOS" || face == "SNEG") return 0;
    if (face.size() == 2 && face >= "S1" && face <= "S6") return face[1] - '0';
    in().fail_expecting("a face S1 to S6, SPOS or SNEG", face);
  }

  void read_surface(const AbaqusKeyword& keyword) {
    if (keyword.has("COMBINE") || keyword.has("CROP")) refuse_computed("a surface made of others");
    const std::string type = keyword.has("TYPE") ? abaqus_key(keyword["TYPE"]) : "ELEMENT";
    const bool of_nodes = type == "NODE";
    if (!of_nodes && type != "ELEMENT") return;  // an analytic surface is no part of the mesh
    AbaqusSet& surface = part_->sets.find_or_add(of_nodes ? node_surface : element_surface,
                                                 required(keyword, "NAME"));
    while (deck_.next_data_line()) {
      for (AbaqusRange range : look_up(deck_.fields()[0], of_nodes ? nodes : elements, keyword)) {
        range.face = of_nodes ? 0 : read_face();
        surface.add(range);
      }
    }
  }

  const std::filesystem::path& path_;
  AbaqusDeck deck_;
  Scope scope_ = Scope::model;
  AbaqusPart model_, open_instance_;
  std::map<std::string, AbaqusPart> parts_;
  AbaqusPart* part_ = &model_;  // the one being read
  std::vector<AbaqusInstance> instances_;
  std::map<std::string, int> instance_named_;
  size_t defined_ = 0, instanced_ = 0;  // nodes and elements
  double copied_ = 0;                   // members of sets
};

}  // namespace

MeshDraft read_abaqus(const std::filesystem::path& path) { return AbaqusReader(path).read(); }

}  // namespace pliant
