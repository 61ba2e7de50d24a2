#include "io/result/hdf5.hpp"

#include <hdf5.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "base/error.hpp"

namespace pliant {

// Any kind of HDF5 identifier.
class Hdf5File::Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

namespace {

// For the headers and indices that HDF5 adds when it likes.
constexpr std::int64_t kSpareBytes = 1 << 15;

hid_t access_list() {
  H5Eset_auto(H5E_DEFAULT, nullptr, nullptr);
  const hid_t list = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_file_locking(list, false, true);  // a viewer must not stop the run
  H5Pset_cache(list, 0, 1, 0, 1);          // rows go straight to the file
  return list;
}

hid_t stored_type(Hdf5File::Number number) {
  return std::array{H5T_IEEE_F64LE, H5T_IEEE_F32LE, H5T_STD_I64LE, H5T_STD_I32LE,
                    H5T_STD_U8LE}[static_cast<int>(number)];
}

hid_t making_groups() {
  const hid_t list = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(list, 1);
  return list;
}

}  // namespace

void Hdf5File::fail(const std::string& what) const {
  if (writers_)
    throw std::runtime_error(path_.string() + ": cannot write " + what + "; is the disk full?");
  throw InputError(path_, "cannot read " + what,
                   "it is cut off, damaged, or not a result of Pliant's; run the case again");
}

Hdf5File::Id Hdf5File::checked(Id id, const std::string& what) const {
  if (id < 0) fail(what);
  return id;
}

Hdf5File Hdf5File::open_to_write(const Comm& comm, const std::filesystem::path& path, bool is_new) {
  Hdf5File file(path, comm);
  comm.on_root([&] {
    DiskFile& disk = file.disk_.emplace(path);
    if (is_new) disk.reserve(kSpareBytes);  // HDF5 does not recover from a failed write
  });
  const Handle access(access_list());
  // A newer superblock marks a file as being written, and then refuses to open it after a crash.
  H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_V110);
  if (comm.size() > 1) H5Pset_fapl_mpio(access, comm.raw(), MPI_INFO_NULL);
  file.file_ = is_new ? H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access)
                      : H5Fopen(path.c_str(), H5F_ACC_RDWR, access);
  if (file.file_ < 0)
    throw InputError(path, "cannot be written",
                     "check that its folder exists, is writable and has room");
  // The newer index of a table only grows. The older is a B-tree, and a kill while one of its nodes
  // splits would lose rows that were written long before.
  file.checked(H5Fset_libver_bounds(file.file_, H5F_LIBVER_V110, H5F_LIBVER_V110), "its header");
  return file;
}

Hdf5File Hdf5File::create(const Comm& comm, const std::filesystem::path& path) {
  return open_to_write(comm, path, true);
}

Hdf5File Hdf5File::reopen(const Comm& comm, const std::filesystem::path& path) {
  return open_to_write(comm, path, false);
}

Hdf5File Hdf5File::open(const std::filesystem::path& path) {
  Hdf5File file(path, std::nullopt);
  file.file_ =
      file.checked(H5Fopen(path.c_str(), H5F_ACC_RDONLY, Handle(access_list())), "the file");
  return file;
}

Hdf5File::Hdf5File(Hdf5File&& other) noexcept
    : path_(std::move(other.path_)),
      writers_(other.writers_),
      disk_(std::move(other.disk_)),
      file_(std::exchange(other.file_, -1)),
      open_tables_(std::exchange(other.open_tables_, {})) {}

Hdf5File::~Hdf5File() {
  for (const auto& entry : open_tables_) H5Dclose(entry.second);
  if (file_ < 0) return;
  const std::int64_t used = size();
  H5Fclose(file_);
  if (disk_ && used > 0) disk_->cut_to(used);
}

std::int64_t Hdf5File::size() const {
  hsize_t bytes = 0;
  H5Fget_filesize(file_, &bytes);
  return static_cast<std::int64_t>(bytes);
}

// This also keeps the file as long as its header says, or a kill could leave it "truncated".
void Hdf5File::make_room(std::int64_t bytes) {
  writers_->on_root([&] {
    const std::int64_t needed = size() + bytes + kSpareBytes;
    if (disk_->size() < needed) disk_->reserve(needed + kSpareBytes);
  });
}

void Hdf5File::add_table(const std::string& name, Number number, int width,
                         std::int64_t expected_rows) {
  const int rank = width == 1 ? 1 : 2;
  const auto columns = static_cast<hsize_t>(width);
  const std::array<hsize_t, 2> empty{0, columns};
  const std::array<hsize_t, 2> unlimited{H5S_UNLIMITED, columns};
  const std::int64_t chunks = 1 + expected_rows * width / 500'000;
  const std::array<hsize_t, 2> chunk{static_cast<hsize_t>(std::max<std::int64_t>(
                                         (expected_rows + chunks - 1) / chunks, 1 + 256 / width)),
                                     columns};
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_chunk(creation, rank, chunk.data());
  // Where its end is unwritten, every flush cuts the file to size, which is slow for small frames.
  const bool is_small = std::cmp_less(expected_rows, 1 + 256 / width);
  H5Pset_fill_time(creation, is_small ? H5D_FILL_TIME_ALLOC : H5D_FILL_TIME_NEVER);
  H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
  make_room(0);
  open_tables_[name] =
      checked(H5Dcreate(file_, name.c_str(), stored_type(number),
                        Handle(H5Screate_simple(rank, empty.data(), unlimited.data())),
                        Handle(making_groups()), creation, H5P_DEFAULT),
              name);
}

Hdf5File::Id Hdf5File::table(const std::string& name) const {
  if (!open_tables_.contains(name)) {
    const Id id = checked(H5Dopen(file_, name.c_str(), H5P_DEFAULT), name);
    open_tables_[name] = id;
  }
  return open_tables_[name];
}

std::array<std::int64_t, 2> Hdf5File::extent(const std::string& name) const {
  const Handle space(H5Dget_space(table(name)));
  std::array<hsize_t, 2> size{0, 1};
  if (const int axes = H5Sget_simple_extent_ndims(space); axes < 1 || axes > 2) fail(name);
  checked(H5Sget_simple_extent_dims(space, size.data(), nullptr), name);
  return {static_cast<std::int64_t>(size[0]), static_cast<std::int64_t>(size[1])};
}

void Hdf5File::resize(const std::string& name, std::int64_t rows) {
  constexpr std::int64_t kIndexBytes = 16;  // for a chunk, at most
  const auto [before, columns] = extent(name);
  std::array<hsize_t, 2> chunk{1, 1};
  H5Pget_chunk(Handle(H5Dget_create_plist(table(name))), 2, chunk.data());
  const auto chunks = [&](std::int64_t count) {
    return static_cast<std::int64_t>((count + chunk[0] - 1) / chunk[0]);
  };
  if (const std::int64_t more = chunks(rows) - chunks(before); more > 0) {
    const auto bytes = chunk[0] * chunk[1] * H5Tget_size(Handle(H5Dget_type(table(name))));
    make_room(more * (static_cast<std::int64_t>(bytes) + kIndexBytes));
  } else if (more < 0) {
    // HDF5 would cut the file before its header says so. A gap at the end keeps it as long.
    make_room(0);
    checked(H5Fincrement_filesize(file_, kIndexBytes), name);
  }
  const std::array extents{static_cast<hsize_t>(rows), static_cast<hsize_t>(columns)};
  checked(H5Dset_extent(table(name), extents.data()), name);
}

void Hdf5File::append(const std::string& name, Number number, int width,
                      std::span<const double> rows) {
  const std::int64_t own = std::ssize(rows) / width;
  const std::int64_t total = writers_->count(own);
  if (!contains(name)) add_table(name, number, width, total);
  const std::int64_t before = this->rows(name);
  resize(name, before + total);
  write(name, before + writers_->count_before(own), rows);
}

void Hdf5File::copy_attributes(const Hdf5File& from, const std::string& group) {
  const Handle owner(from.checked(H5Gopen(from.file_, group.c_str(), H5P_DEFAULT), group));
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5A_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  from.checked(H5Aiterate(owner, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names), group);
  for (const std::string& name : names) {
    const Handle attribute(H5Aopen(owner, name.c_str(), H5P_DEFAULT));
    const Handle type(H5Aget_type(attribute));
    std::string bytes(H5Aget_storage_size(attribute), '\0');
    from.checked(H5Aread(attribute, type, bytes.data()), name);
    set_attribute(group, name, type, bytes.size() / H5Tget_size(type), bytes.data());
  }
}

void Hdf5File::copy_table(const Hdf5File& from, const std::string& name, std::int64_t rows) {
  const Id model = from.table(name);
  const std::array<hsize_t, 2> empty{0, static_cast<hsize_t>(from.width(name))};
  const std::array<hsize_t, 2> unlimited{H5S_UNLIMITED, empty[1]};
  make_room(0);
  open_tables_[name] = checked(
      H5Dcreate(file_, name.c_str(), Handle(H5Dget_type(model)),
                Handle(H5Screate_simple(empty[1] == 1 ? 1 : 2, empty.data(), unlimited.data())),
                Handle(making_groups()), Handle(H5Dget_create_plist(model)), H5P_DEFAULT),
      name);
  resize(name, rows);
  const std::int64_t run = 1 + 500'000 / from.width(name);
  writers_->together([&] {
    for (auto first = run * writers_->rank(); first < rows; first += run * writers_->size())
      write(name, first, from.read(name, first, std::min(run, rows - first)));
  });
}

void Hdf5File::copy(const Hdf5File& from, const std::map<std::string, std::int64_t>& rows) {
  std::set<std::string> groups;
  for (const auto& [name, count] : rows) {
    for (size_t end = name.find('/', 1); end != std::string::npos; end = name.find('/', end + 1))
      groups.insert(name.substr(0, end));
    copy_table(from, name, count);
  }
  for (const std::string& group : groups) copy_attributes(from, group);
}

std::map<std::string, std::int64_t> Hdf5File::rows_of_open_tables() const {
  std::map<std::string, std::int64_t> all;
  for (const auto& entry : open_tables_) all[entry.first] = rows(entry.first);
  return all;
}

void Hdf5File::transfer(const std::string& name, std::int64_t first_row, size_t count, Id type,
                        const void* from, void* to) const {
  if (count == 0) return;
  const auto columns = static_cast<hsize_t>(width(name));
  const std::array<hsize_t, 2> start{static_cast<hsize_t>(first_row), 0};
  const std::array<hsize_t, 2> size{count / columns, columns};
  const Handle in_file(H5Dget_space(table(name)));
  const Handle in_memory(
      H5Screate_simple(H5Sget_simple_extent_ndims(in_file), size.data(), nullptr));
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr);
  checked(from != nullptr ? H5Dwrite(table(name), type, in_memory, in_file, H5P_DEFAULT, from)
                          : H5Dread(table(name), type, in_memory, in_file, H5P_DEFAULT, to),
          name);
}

void Hdf5File::write(const std::string& name, std::int64_t first_row,
                     std::span<const double> values) {
  transfer(name, first_row, values.size(), H5T_NATIVE_DOUBLE, values.data(), nullptr);
}

void Hdf5File::write(const std::string& name, std::int64_t first_row,
                     std::span<const std::int64_t> values) {
  transfer(name, first_row, values.size(), H5T_NATIVE_INT64, values.data(), nullptr);
}

std::vector<double> Hdf5File::read(const std::string& name, std::int64_t first_row,
                                   std::int64_t rows) const {
  if (first_row < 0 || rows < 0 || first_row + rows > this->rows(name)) fail(name);
  if (H5Tget_class(Handle(H5Dget_type(table(name)))) == H5T_ENUM) fail(name);  // such as a mask
  std::vector<double> values(rows * width(name));
  transfer(name, first_row, values.size(), H5T_NATIVE_DOUBLE, nullptr, values.data());
  return values;
}

void Hdf5File::set_attribute(const std::string& group, const std::string& name, Id type,
                             size_t count, const void* data) {
  if (H5Aexists_by_name(file_, group.c_str(), name.c_str(), H5P_DEFAULT) <= 0)
    make_room(static_cast<std::int64_t>(count * H5Tget_size(type)));
  const Handle owner(contains(group) ? H5Gopen(file_, group.c_str(), H5P_DEFAULT)
                                     : H5Gcreate(file_, group.c_str(), Handle(making_groups()),
                                                 H5P_DEFAULT, H5P_DEFAULT));
  const hsize_t size = count;
  const Handle space(count == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &size, nullptr));
  const Handle attribute(
      H5Aexists(owner, name.c_str()) > 0
          ? H5Aopen(owner, name.c_str(), H5P_DEFAULT)
          : H5Acreate(owner, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, data), name);
}

void Hdf5File::set_text(const std::string& group, const std::string& name,
                        const std::string& text) {
  const Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, std::max<size_t>(text.size(), 1));
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  set_attribute(group, name, type, 1, text.c_str());
}

void Hdf5File::set_integers(const std::string& group, const std::string& name,
                            std::span<const std::int64_t> values) {
  set_attribute(group, name, H5T_NATIVE_INT64, values.size(), values.data());
}

void Hdf5File::flush() { checked(H5Fflush(file_, H5F_SCOPE_GLOBAL), "its buffers"); }

void Hdf5File::secure() {
  flush();
  writers_->on_root([&] { disk_->sync(); });
}

bool Hdf5File::contains(const std::string& name) const {
  return H5Lexists(file_, name.c_str(), H5P_DEFAULT) > 0;
}

std::vector<std::string> Hdf5File::children(const std::string& group) const {
  std::vector<std::string> names;
  if (!contains(group)) return names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate_by_name(file_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, collect,
                             &names, H5P_DEFAULT),
          group);
  return names;
}

std::string Hdf5File::text(const std::string& group, const std::string& name) const {
  const Handle attribute(checked(
      H5Aopen_by_name(file_, group.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT), group));
  const Handle type(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING ||
      H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1)
    fail(name);
  if (H5Tis_variable_str(type) > 0) {  // as h5py writes
    char* letters = nullptr;
    checked(H5Aread(attribute, type, static_cast<void*>(&letters)), name);
    const std::unique_ptr<char, herr_t (*)(void*)> owner(letters, H5free_memory);
    return letters != nullptr ? letters : "";
  }
  std::string text(H5Aget_storage_size(attribute), '\0');
  checked(H5Aread(attribute, type, text.data()), name);
  return text.substr(0, text.find('\0'));
}

std::int64_t Hdf5File::integer(const std::string& group, const std::string& name) const {
  const Handle attribute(checked(
      H5Aopen_by_name(file_, group.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT), group));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) fail(name);
  std::int64_t value = 0;
  checked(H5Aread(attribute, H5T_NATIVE_INT64, &value), name);
  return value;
}

}  // namespace pliant
