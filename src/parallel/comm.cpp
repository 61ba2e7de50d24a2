#include "parallel/comm.hpp"

#include <numeric>

#include "base/error.hpp"

namespace pliant {
namespace {

// MPI counts in ints, so long messages go in parts.
template <class Transfer>
void in_parts(size_t bytes, Transfer&& transfer) {
  constexpr size_t kPart = size_t{1} << 30;
  for (size_t at = 0; at < bytes; at += kPart) {
    transfer(at, static_cast<int>(std::min(kPart, bytes - at)));
  }
}

}  // namespace

Comm::Comm(MPI_Comm raw) : raw_(raw) {
  MPI_Comm_rank(raw_, &rank_);
  MPI_Comm_size(raw_, &size_);
}

double Comm::reduced(double value, MPI_Op operation) const {
  reduce({&value, 1}, operation);
  return value;
}

void Comm::reduce(std::span<double> values, MPI_Op operation) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), values.size(), MPI_DOUBLE, operation, raw_);
}

void Comm::reduce(std::span<std::int64_t> values, MPI_Op operation) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), values.size(), MPI_INT64_T, operation, raw_);
}

void Comm::sum_onto_root(std::span<double> values) const {
  MPI_Reduce(is_root() ? MPI_IN_PLACE : values.data(), is_root() ? values.data() : nullptr,
             values.size(), MPI_DOUBLE, MPI_SUM, 0, raw_);
}

std::int64_t Comm::count_before(std::int64_t local) const {
  std::int64_t with_own = 0;
  MPI_Scan(&local, &with_own, 1, MPI_INT64_T, MPI_SUM, raw_);
  return with_own - local;
}

Bounds Comm::merge(Bounds bounds) const {
  reduce({bounds.min().data(), 3}, MPI_MIN);
  reduce({bounds.max().data(), 3}, MPI_MAX);
  return bounds;
}

void Comm::broadcast_bytes(void* data, size_t bytes, int root) const {
  in_parts(bytes, [&](size_t at, int part) {
    MPI_Bcast(static_cast<char*>(data) + at, part, MPI_BYTE, root, raw_);
  });
}

void Comm::send_bytes(const void* data, size_t bytes, int to) const {
  in_parts(bytes, [&](size_t at, int part) {
    MPI_Send(static_cast<const char*>(data) + at, part, MPI_BYTE, to, 0, raw_);
  });
}

void Comm::receive_bytes(void* data, size_t bytes, int from) const {
  in_parts(bytes, [&](size_t at, int part) {
    MPI_Recv(static_cast<char*>(data) + at, part, MPI_BYTE, from, 0, raw_, MPI_STATUS_IGNORE);
  });
}

void Comm::start_trade(std::span<const std::byte> out, std::span<std::byte> in, int other,
                       std::vector<MPI_Request>& requests) const {
  constexpr int kTag = 1;
  in_parts(in.size(), [&](size_t at, int part) {
    MPI_Irecv(&in[at], part, MPI_BYTE, other, kTag, raw_, &requests.emplace_back());
  });
  in_parts(out.size(), [&](size_t at, int part) {
    MPI_Isend(&out[at], part, MPI_BYTE, other, kTag, raw_, &requests.emplace_back());
  });
}

std::vector<int> Comm::sizes_of(size_t mine) const {
  std::vector<int> sizes(size_);
  sizes[rank_] = static_cast<int>(mine);
  MPI_Allgather(MPI_IN_PLACE, 1, MPI_INT, sizes.data(), 1, MPI_INT, raw_);
  return sizes;
}

void Comm::concatenate_bytes(const void* mine, const std::vector<int>& sizes, void* all) const {
  std::vector<int> starts(size_);
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  MPI_Allgatherv(mine, sizes[rank_], MPI_BYTE, all, sizes.data(), starts.data(), MPI_BYTE, raw_);
}

void Comm::together(const std::function<void()>& work) const {
  ExitStatus status = ExitStatus::done;
  std::string message;
  try {
    work();
  } catch (const Error& error) {
    status = error.status();
    message = error.what();
  }
  const int first = static_cast<int>(min(status == ExitStatus::done ? size_ : rank_));
  if (first == size_) return;
  broadcast_value(status, first);
  broadcast(message, first);
  throw Error(status, message);
}

}  // namespace pliant
