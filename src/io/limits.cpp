#include "io/limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "io/files.hpp"

namespace pliant {
namespace {

constexpr size_t kFreelyUnpacked = 256'000'000, kBestPacking = 200;
constexpr size_t kFreeMembers = 2'000'000, kMostGroupsOfEach = 100;

}  // namespace

void require_unpackable(const std::filesystem::path& path, double bytes) {
  if (bytes <= std::max(kFreelyUnpacked, kBestPacking * size_of(path))) return;
  throw InputError(path,
                   fmt::format("it would unpack to over {} MB, and to over {} times its size",
                               kFreelyUnpacked / 1'000'000, kBestPacking),
                   "it may be cut off or damaged; if it is whole, save it without compression");
}

void require_few_members(const std::filesystem::path& path, double members, size_t mesh_size) {
  if (members <= std::max(kFreeMembers, kMostGroupsOfEach * mesh_size)) return;
  throw InputError(
      path, fmt::format("its groups list each node and element over {} times", kMostGroupsOfEach),
      "save it with only the groups that the case needs");
}

}  // namespace pliant
