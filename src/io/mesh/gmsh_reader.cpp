#include <fmt/format.h>

#include <cstdlib>

#include "io/limits.hpp"
#include "io/mesh/gmsh_elements.hpp"
#include "io/mesh/mesh_formats.hpp"
#include "io/scanner.hpp"

namespace pliant {
namespace {

class GmshReader {
 public:
  explicit GmshReader(const std::filesystem::path& path) : in_(path) {}

  MeshDraft read() {
    while (in_.accept("$Comments")) skip_section("Comments");
    read_format();
    while (in_.has_word()) {
      const std::string_view heading = in_.word();
      if (!heading.starts_with('$')) in_.fail_expecting("a section such as $Nodes", heading);
      in_.rest_of_line();
      const std::string name(heading.substr(1));
      if (read_section(name)) {
        in_.expect("$End" + name);
      } else {
        skip_section(name);
      }
    }
    label_blocks();
    return std::move(draft_);
  }

 private:
  enum class Version { two, four_zero, four_one };
  using Entity = std::pair<std::int64_t, std::int64_t>;  // dimension and tag
  struct Block {
    Entity entity;
    Index first_element, size;
  };

  // The format's three types of number, in text or binary.
  std::int64_t read_int() { return in_.is_binary() ? in_.binary<std::int32_t>() : in_.integer(); }
  std::int64_t read_size() {
    return in_.is_binary() && has_wide_sizes_ ? in_.binary<std::int64_t>() : read_int();
  }
  double read_double() { return in_.is_binary() ? in_.binary<double>() : in_.real(); }

  std::int64_t read_tag() { return version_ == Version::four_one ? read_size() : read_int(); }

  Index read_count() { return in_.count(read_size()); }
  Index read_text_count() {
    const Index count = in_.count(in_.integer());
    if (in_.is_binary()) in_.rest_of_line();
    return count;
  }
  Vec3 read_point() {
    Vec3 point;
    for (double& coordinate : point) coordinate = read_double();
    return point;
  }
  void skip_doubles(std::int64_t count) {
    for (; count > 0; --count) read_double();
  }
  std::vector<std::int64_t> read_ints(Index count) {
    std::vector<std::int64_t> values;
    for (; count > 0; --count) values.push_back(read_int());
    return values;
  }

  void read_format() {
    if (in_.has_word() && in_.unread().starts_with('(')) {
      in_.fail("this is a mesh of ANSYS Fluent, not of Gmsh",
               "meshio writes that by default; give it file_format=\"gmsh\", or save a .vtu");
    }
    if (!in_.accept("$MeshFormat")) {
      in_.fail("this is not a Gmsh mesh: it does not start with $MeshFormat",
               "open it in Gmsh and export it as version 4.1 or 2.2");
    }
    const double version = in_.real();
    const bool is_version_2 = version >= 2 && version < 3;
    if (!is_version_2 && version != 4 && version != 4.1) {
      in_.fail(fmt::format("version {} of Gmsh's format is not supported", version),
               "convert it: gmsh FILE -save -format msh41");
    }
    version_ = is_version_2 ? Version::two : version == 4 ? Version::four_zero : Version::four_one;
    draft_.repeats_cells = is_version_2;
    const bool is_binary = in_.integer() != 0;
    has_wide_sizes_ = in_.integer() == 8 && !is_version_2;
    in_.rest_of_line();
    if (is_binary) {
      const std::string_view one = in_.take(4);
      in_.start_binary(one.front() == 1 ? std::endian::little : std::endian::big);
    }
    in_.expect("$EndMeshFormat");
  }

  bool read_section(std::string_view name) {
    const auto is = [&](std::string_view known) { return equal_ignoring_case(name, known); };
    if (is("PhysicalNames")) {
      read_names();
    } else if (is("Entities")) {
      read_entities(false);
    } else if (is("PartitionedEntities")) {
      read_entities(true);
    } else if (is("Nodes")) {
      version_ == Version::two ? read_node_list(false) : read_node_blocks();
    } else if (is("ParametricNodes")) {
      read_node_list(true);
    } else if (is("Elements")) {
      version_ == Version::two ? read_element_list() : read_element_blocks();
    } else {
      return false;
    }
    return true;
  }

  void skip_section(const std::string& name) {
    do {
      if (in_.unread().starts_with('$')) in_.take(1);
      in_.take(in_.unread().find('$'));
    } while (!in_.accept("$End" + name));
  }

  void read_names() {
    for (Index left = in_.count(in_.integer()); left > 0; --left) {
      const int dimension = static_cast<int>(in_.integer());
      const std::int64_t tag = in_.integer();
      std::string_view name = in_.rest_of_line();
      if (name.starts_with('"')) name = name.substr(1, name.rfind('"') - 1);
      if (!name.empty()) draft_.set_names[{dimension, tag}] = name;
    }
  }

  void read_entities(bool partitioned) {
    if (partitioned) {
      read_size();  // the number of partitions
      for (Index ghosts = read_count(); ghosts > 0; --ghosts) read_ints(2);
    }
    const std::array counts{read_count(), read_count(), read_count(), read_count()};
    for (int dimension = 0; dimension <= 3; ++dimension) {
      for (Index left = counts[dimension]; left > 0; --left) read_entity(dimension, partitioned);
    }
  }

  void read_entity(int dimension, bool partitioned) {
    const std::int64_t tag = read_int();
    std::int64_t parent_dimension = dimension;
    if (partitioned) {
      parent_dimension = read_int();
      read_int();               // the parent's tag
      read_ints(read_count());  // its partitions
    }
    skip_doubles(dimension == 0 && version_ == Version::four_one ? 3 : 6);  // a point or a box
    auto groups = read_ints(read_count());
    if (dimension > 0) read_ints(read_count());  // its boundary
    // A cut between partitions inherits groups that it is no part of.
    if (parent_dimension == dimension) groups_of_[{dimension, tag}] = std::move(groups);
  }

  void read_node_list(bool parametric) {
    for (Index left = read_text_count(); left > 0; --left) {
      const std::int64_t tag = read_int();
      draft_.add_node(in_, tag, read_point());
      if (!parametric) continue;
      const std::int64_t dimension = read_int();
      read_int();  // the entity
      skip_doubles(dimension < 3 ? dimension : 0);
    }
  }

  Index read_block_count() {
    const Index blocks = read_count();
    // The total, and since 4.1 the range of the tags.
    for (int k = 0; k < (version_ == Version::four_one ? 3 : 1); ++k) read_size();
    return blocks;
  }

  Entity read_block_entity() {
    const std::int64_t first = read_int(), second = read_int();
    return version_ == Version::four_one ? Entity{first, second} : Entity{second, first};
  }

  void read_node_blocks() {
    for (Index left = read_block_count(); left > 0; --left) {
      const std::int64_t dimension = read_block_entity().first;
      const bool parametric = read_int() != 0;
      const bool tags_come_first = version_ == Version::four_one;
      std::vector<std::int64_t> tags(read_count());
      if (tags_come_first) std::ranges::generate(tags, [&] { return read_tag(); });
      for (std::int64_t& tag : tags) {
        if (!tags_come_first) tag = read_tag();
        draft_.add_node(in_, tag, read_point());
        if (parametric) skip_doubles(dimension);
      }
    }
  }

  ElementShape read_shape() {
    const std::int64_t code = read_int();
    for (const GmshType& type : kGmshTypes) {
      if (type.code == code) return type.shape;
    }
    in_.fail(fmt::format("Gmsh's element type {} is not supported", code), kSupportedShapes);
  }

  Index read_element(ElementShape shape, std::int64_t tag) {
    std::array<std::int64_t, kMostElementNodes> nodes{};
    for (int k = 0; k < facts_of(shape).nodes; ++k) nodes[k] = read_tag();
    exchange_gmsh_order<std::int64_t>(shape, nodes);
    return draft_.add_element(shape, tag, nodes);
  }

  // Of an element's labels in version 2, the first is its physical group.
  void read_labelled_element(ElementShape shape, std::int64_t tag, Index labels) {
    const std::int64_t group = labels > 0 ? read_int() : 0;
    for (; labels > 1; --labels) read_int();
    draft_.label_element(read_element(shape, tag), std::abs(group));
  }

  void read_element_list() {
    for (Index left = read_text_count(); left > 0;) {
      if (in_.is_binary()) {
        const ElementShape shape = read_shape();
        const Index run = read_count(), labels = read_count();
        for (Index k = 0; k < run; ++k) read_labelled_element(shape, read_int(), labels);
        left -= run;
      } else {
        const std::int64_t tag = read_int();
        const ElementShape shape = read_shape();
        read_labelled_element(shape, tag, read_count());
        --left;
      }
    }
  }

  void read_element_blocks() {
    for (Index left = read_block_count(); left > 0; --left) {
      const Entity entity = read_block_entity();
      const ElementShape shape = read_shape();
      const Index size = read_count();
      blocks_.push_back({entity, static_cast<Index>(draft_.elements.size()), size});
      for (Index k = 0; k < size; ++k) read_element(shape, read_tag());
    }
  }

  void label_blocks() {
    double members = 0;
    for (const Block& block : blocks_)
      members += groups_of_[block.entity].size() * (block.size + 1.0);
    require_few_members(in_.path(), members, draft_.size());
    for (const auto& [entity, first_element, size] : blocks_) {
      for (const std::int64_t group : groups_of_[entity]) {
        // The sign only says which way the entity faces.
        for (Index k = 0; k < size; ++k) draft_.label_element(first_element + k, std::abs(group));
      }
    }
  }

  Scanner in_;
  MeshDraft draft_;
  Version version_ = Version::four_one;
  bool has_wide_sizes_ = false;
  std::map<Entity, std::vector<std::int64_t>> groups_of_;
  std::vector<Block> blocks_;
};

}  // namespace

MeshDraft read_gmsh(const std::filesystem::path& path) { return GmshReader(path).read(); }

}  // namespace pliant
