#include "analysis/earth/regions.hpp"

#include <fmt/format.h>

#include <set>

#include "base/error.hpp"
#include "io/scanner.hpp"

namespace pliant {
namespace {

// A few of the words, with those first that begin as `wanted` does.
std::string some_like(std::string_view wanted, const std::set<std::string>& words) {
  constexpr size_t kMostListed = 12;
  std::vector<std::string> listed(words.begin(), words.end());
  std::ranges::stable_partition(listed, [&](const std::string& word) {
    return starts_ignoring_case(word, wanted.substr(0, 3));
  });
  listed.resize(std::min(listed.size(), kMostListed));
  for (std::string& word : listed) word = excerpt(word);
  return fmt::format("{}{}", fmt::join(listed, ", "), words.size() > kMostListed ? ", ..." : "");
}

class RegionPicker {
 public:
  RegionPicker(const EarthCase::Region& request, const std::filesystem::path& file,
               std::span<const Feature> features)
      : request_(request), file_(file), features_(features) {}

  EarthRegion pick() const {
    const std::string_view where = request_.where;
    const size_t equals = where.find('=');
    if (equals == where.npos)
      throw InputError(request_.place, "a region is PROPERTY=VALUE", "for example NAME=Greenland");
    const std::string_view property = trimmed(where.substr(0, equals));
    std::set<size_t> picked;
    for (size_t bar = equals; bar != where.npos;) {
      const size_t first = bar + 1;
      bar = where.find('|', first);
      picked.merge(features_with(property, trimmed(where.substr(first, bar - first))));
    }
    EarthRegion region{.name = request_.name, .features = static_cast<Index>(picked.size())};
    if (region.name.empty()) region.name = trimmed(where.substr(equals + 1));
    for (const size_t f : picked)
      std::ranges::copy(features_[f].outline.rings, std::back_inserter(region.rings));
    if (region.area_on_globe() > 0) return region;
    throw InputError(request_.place, fmt::format("{} has no area in {}", excerpt(where), file_),
                     "a region needs polygons, not lines or points");
  }

 private:
  std::set<size_t> features_with(std::string_view property, std::string_view value) const {
    std::set<size_t> found;
    std::set<std::string> other_properties, other_values;
    for (size_t f = 0; f < features_.size(); ++f) {
      for (const auto& [name, text] : features_[f].properties) {
        if (!equal_ignoring_case(name, property)) {
          other_properties.insert(name);
        } else if (!equal_ignoring_case(trimmed(text), value)) {
          other_values.insert(text);
        } else {
          found.insert(f);
        }
      }
    }
    if (!found.empty()) return found;
    const std::string known =
        !other_values.empty()      ? "its values are " + some_like(value, other_values)
        : other_properties.empty() ? "the file has no properties"
                                   : "the properties are " + some_like(property, other_properties);
    throw InputError(
        request_.place,
        fmt::format("no feature of {} has {} = {}", file_, excerpt(property), excerpt(value)),
        known + "; pick others with --region, or none with --set region=[]");
  }

  const EarthCase::Region& request_;
  std::string file_;
  std::span<const Feature> features_;
};

}  // namespace

double EarthRegion::area_on_globe() const {
  double area = 0;
  for (const Course& ring : rings) area += globe_area(ring);
  return area;
}

double EarthRegion::area_on(const EarthMap& map) const {
  double area = 0;
  for (const Course& ring : rings) area += map.area_of(ring);
  return area;
}

std::vector<EarthRegion> pick_regions(const EarthCase& earth, std::span<const Feature> features) {
  std::vector<EarthRegion> regions;
  for (const EarthCase::Region& request : earth.regions) {
    EarthRegion region = RegionPicker(request, earth.coasts, features).pick();
    if (std::ranges::count(regions, region.name, &EarthRegion::name) > 0) {
      throw InputError(request.place, "two regions have the name " + excerpt(region.name),
                       "give one of them another `name` in the case");
    }
    regions.push_back(std::move(region));
  }
  return regions;
}

}  // namespace pliant
