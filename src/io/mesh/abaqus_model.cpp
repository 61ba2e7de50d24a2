#include "io/mesh/abaqus_model.hpp"

#include <fmt/format.h>

#include <string_view>

#include "base/error.hpp"
#include "base/sort_unique.hpp"
#include "io/limits.hpp"
#include "io/mesh/abaqus_deck.hpp"

namespace pliant {
namespace {

// The corners of faces S1, S2 and so on, counted from 1 as Abaqus does.
std::vector<std::string_view> abaqus_faces(ElementShape shape) {
  switch (shape) {
    case ElementShape::triangle:
    case ElementShape::triangle6:
      return {"12", "23", "31"};
    case ElementShape::quadrilateral:
      return {"12", "23", "34", "41"};
    case ElementShape::tetrahedron:
    case ElementShape::tetrahedron10:
      return {"123", "142", "243", "341"};
    case ElementShape::pyramid:
      return {"1234", "152", "253", "354", "451"};
    case ElementShape::wedge:
      return {"123", "465", "1254", "2365", "3146"};
    case ElementShape::hexahedron:
      return {"1234", "5876", "1562", "2673", "3784", "4851"};
    default:
      return {};
  }
}

// Returns an element that is the given face of `element`.
Index add_abaqus_face(MeshDraft& draft, Index element, int face, int dimension,
                      const std::filesystem::path& path) {
  const auto [shape, number, first_node] = draft.elements[element];
  if (face == 0 && facts_of(shape).dimension < dimension) return element;
  const auto faces = abaqus_faces(shape);
  if (face == 0 || face > std::ssize(faces)) {
    throw InputError(path, fmt::format("a surface names no face that element {} has", number),
                     fmt::format("give one of S1 to S{} after it", faces.size()));
  }
  std::vector<std::int64_t> nodes;
  for (const char corner : faces[face - 1]) {
    nodes.push_back(draft.element_nodes[first_node + corner - '1']);
  }
  constexpr ElementShape kByCorners[]{ElementShape::segment, ElementShape::triangle,
                                      ElementShape::quadrilateral};
  return draft.add_element(kByCorners[nodes.size() - 2], number, nodes);
}

std::vector<Index> nodes_of_elements(const MeshDraft& draft, const std::vector<Index>& elements) {
  std::vector<Index> nodes;
  for (const Index element : elements) {
    for (const std::int64_t number : draft.node_numbers_of(element)) {
      nodes.push_back(draft.node_numbering.find(number).value_or(-1));
    }
  }
  sort_unique(nodes);
  return nodes;
}

void append_instance(const AbaqusInstance& instance, const std::filesystem::path& path,
                     MeshDraft& all) {
  const MeshDraft& part = instance.mesh->draft;
  const std::int64_t first_node = std::ssize(all.nodes);
  for (const Vec3& node : part.nodes) {
    static_cast<void>(all.node_numbering.add(std::ssize(all.nodes)));
    if (all.nodes.emplace_back(instance.placement * node).allFinite()) continue;
    throw InputError(path,
                     fmt::format("the position of instance '{}' is not finite", instance.name),
                     "check the lines after its *INSTANCE");
  }
  for (Index e = 0; e < std::ssize(part.elements); ++e) {
    std::array<std::int64_t, kMostElementNodes> nodes{};
    for (int k = 0; const std::int64_t node : part.node_numbers_of(e))
      nodes[k++] = first_node + part.position_of(node, e, path);
    all.add_element(part.elements[e].shape, part.elements[e].number, nodes);
  }
}

// A set's members, as positions in the draft of all instances.
struct ListedSet {
  std::string name;
  std::vector<std::pair<Index, int>> members;  // each with its face

  std::vector<Index> positions() const {
    std::vector<Index> list;
    for (const auto& member : members) list.push_back(member.first);
    return list;
  }
};

class SetLister {
 public:
  SetLister(std::span<const AbaqusInstance> instances, const AbaqusSets& sets,
            const std::filesystem::path& path)
      : instances_(instances), sets_(sets), path_(path) {
    for (const AbaqusInstance& instance : instances) {
      first_node_.push_back(first_node_.back() + std::ssize(instance.mesh->draft.nodes));
      first_element_.push_back(first_element_.back() + std::ssize(instance.mesh->draft.elements));
    }
    double members = 0;
    for (const auto& of_kind : sets.by_kind) {
      for (const auto& [key, set] : of_kind) {
        for (const AbaqusRange& range : set.ranges) members += mesh_of(range).most_members(range);
      }
    }
    require_few_members(path, members, first_node_.back() + first_element_.back());
  }

  std::vector<ListedSet> list(AbaqusKind kind) const {
    const bool of_nodes = kind == AbaqusKind::nodes || kind == AbaqusKind::node_surface;
    std::vector<ListedSet> lists;
    for (const auto& [key, set] : sets_[kind]) {
      ListedSet& listed = lists.emplace_back(ListedSet{set.name});
      for (const AbaqusRange& range : set.ranges) {
        const Index first = (of_nodes ? first_node_ : first_element_)[range.instance];
        for (const Index member : mesh_of(range).members(
                 of_nodes ? AbaqusKind::nodes : AbaqusKind::elements, range, set.name, path_))
          listed.members.emplace_back(first + member, range.face);
      }
      sort_unique(listed.members);
    }
    return lists;
  }

 private:
  const AbaqusMesh& mesh_of(const AbaqusRange& range) const {
    return *instances_[range.instance].mesh;
  }

  std::span<const AbaqusInstance> instances_;
  const AbaqusSets& sets_;
  const std::filesystem::path& path_;
  std::vector<Index> first_node_{0}, first_element_{0};  // by instance
};

MeshDraft joined(std::span<const AbaqusInstance> instances, const std::filesystem::path& path) {
  if (instances[0].name.empty()) return std::move(instances[0].mesh->draft);
  MeshDraft all;
  for (const AbaqusInstance& instance : instances) append_instance(instance, path, all);
  if (instances.size() > 1) {
    all.notices.push_back(fmt::format(
        "{}: its {} instances are separate pieces of one body; ties between them are not read",
        path.string(), instances.size()));
  }
  return all;
}

}  // namespace

void AbaqusSet::add(const AbaqusRange& range) {
  const auto goes_on_from = [&](const AbaqusRange& last) {
    return !last.is_generated && !range.is_generated && last.instance == range.instance &&
           last.face == range.face && last.last + 1 == range.first;
  };
  if (!ranges.empty() && goes_on_from(ranges.back())) {
    ranges.back().last = range.last;
  } else {
    ranges.push_back(range);
  }
}

AbaqusSet& AbaqusSets::find_or_add(AbaqusKind kind, const std::string& name) {
  return (*this)[kind].try_emplace(abaqus_key(name), AbaqusSet{name}).first->second;
}

std::vector<Index> AbaqusMesh::members(AbaqusKind kind, const AbaqusRange& range,
                                       const std::string& set,
                                       const std::filesystem::path& path) const {
  const bool of_nodes = kind == AbaqusKind::nodes;
  const Numbering& numbering = of_nodes ? draft.node_numbering : element_numbering;
  std::vector<Index> found;
  if (range.is_generated && (range.last - range.first) / range.step > numbering.size()) {
    for (Index k = 0; k < numbering.size(); ++k) {
      const std::int64_t n = of_nodes ? node_numbers[k] : draft.elements[k].number;
      const bool is_between = range.first <= n && n <= range.last;
      if (is_between && (n - range.first) % range.step == 0) found.push_back(k);
    }
    return found;
  }
  for (std::int64_t n = range.first; n <= range.last; n += range.step) {
    if (const auto member = numbering.find(n)) {
      found.push_back(*member);
    } else if (!range.is_generated) {
      throw InputError(path,
                       fmt::format("set '{}' lists {} {}, which does not exist", set,
                                   of_nodes ? "node" : "element", n),
                       "take it out of the set, or export the file again");
    }
  }
  return found;
}

double AbaqusMesh::most_members(const AbaqusRange& range) const {
  const std::int64_t numbers = (range.last - range.first) / range.step + 1;
  return std::min<std::int64_t>(numbers, std::max(draft.nodes.size(), draft.elements.size()));
}

MeshDraft assemble(std::span<const AbaqusInstance> instances, const AbaqusSets& sets,
                   const std::filesystem::path& path) {
  using enum AbaqusKind;
  const SetLister lister(instances, sets, path);
  const auto node_sets = lister.list(nodes), element_sets = lister.list(elements),
             node_surfaces = lister.list(node_surface), surfaces = lister.list(element_surface);
  MeshDraft draft = joined(instances, path);
  auto& groups = draft.named_sets;
  for (const ListedSet& set : node_sets) groups[set.name].nodes = set.positions();

  // Abaqus/CAE saves a face as its nodes and, under the same name, all elements that touch it.
  for (const ListedSet& set : element_sets) {
    std::vector<Index> members = set.positions();
    const bool differs =
        groups.contains(set.name) && groups[set.name].nodes != nodes_of_elements(draft, members);
    groups[differs ? set.name + ".elements" : set.name].elements = std::move(members);
  }

  const auto surface_named = [&](const std::string& name) -> MeshDraft::Set& {
    return groups[groups.contains(name) ? name + ".surface" : name];
  };
  for (const ListedSet& set : node_surfaces) surface_named(set.name).nodes = set.positions();
  const int dimension = draft.dimension();
  for (const ListedSet& set : surfaces) {
    MeshDraft::Set& surface = surface_named(set.name);
    for (const auto& [element, face] : set.members)
      surface.elements.push_back(add_abaqus_face(draft, element, face, dimension, path));
  }
  std::erase_if(groups, [](const auto& group) {
    return group.second.nodes.empty() && group.second.elements.empty();
  });
  return draft;
}

}  // namespace pliant
