#pragma once

#include <mpi.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/types.hpp"

namespace pliant {

// The ranks that share a job. Every call but send and receive is collective.
// Values travel as bytes, so they must hold no pointers.
class Comm {
 public:
  explicit Comm(MPI_Comm raw);

  MPI_Comm raw() const { return raw_; }
  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }

  double sum(double value) const { return reduced(value, MPI_SUM); }
  double min(double value) const { return reduced(value, MPI_MIN); }
  double max(double value) const { return reduced(value, MPI_MAX); }
  std::int64_t count(std::int64_t local) const { return std::llround(sum(local)); }
  std::int64_t count_before(std::int64_t local) const;  // on the lower ranks
  bool any(bool value) const { return max(value ? 1 : 0) > 0; }
  Bounds merge(Bounds bounds) const;
  void barrier() const { MPI_Barrier(raw_); }

  // In place, on a vector or a matrix.
  void reduce(std::span<double> values, MPI_Op operation) const;
  void reduce(std::span<std::int64_t> values, MPI_Op operation) const;
  template <class Numbers>
  void sum_each(Numbers& values) const {
    reduce(std::span(values.data(), values.size()), MPI_SUM);
  }
  void sum_onto_root(std::span<double> values) const;

  // A vector or a string. The others take the size of the root's.
  template <class List>
  void broadcast(List& list, int root = 0) const {
    auto length = list.size();
    broadcast_value(length, root);
    list.resize(length);
    broadcast_bytes(list.data(), length * sizeof(list[0]), root);
  }
  template <class T>
  void broadcast_value(T& value, int root = 0) const {
    broadcast_bytes(&value, sizeof value, root);
  }

  void broadcast_numbers(std::span<double> values) const {
    broadcast_bytes(values.data(), values.size_bytes(), 0);
  }

  // Sends a list to each rank, and returns the one from each.
  template <class T>
  std::vector<std::vector<T>> exchange(const std::vector<std::vector<T>>& lists) const {
    std::vector<int> sizes;
    for (const std::vector<T>& list : lists) sizes.push_back(static_cast<int>(list.size()));
    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT, sizes.data(), 1, MPI_INT, raw_);
    std::vector<std::vector<T>> received(sizes.begin(), sizes.end());
    trade(lists, received);
    return received;
  }
  // The same into lists of the right lengths, so that only ranks with something to say talk.
  template <class T>
  void trade(const std::vector<std::vector<T>>& lists,
             std::vector<std::vector<T>>& received) const {
    std::vector<MPI_Request> requests;
    for (int other = 0; other < size_; ++other) {
      start_trade(std::as_bytes(std::span(lists[other])),
                  std::as_writable_bytes(std::span(received[other])), other, requests);
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  }

  // Every rank's list, one after the other.
  template <class T>
  std::vector<T> concatenate(const std::vector<T>& mine) const {
    const std::vector<int> sizes = sizes_of(mine.size() * sizeof(T));
    std::vector<T> all(count(mine.size()));
    concatenate_bytes(mine.data(), sizes, all.data());
    return all;
  }

  template <class List>
  void send(const List& list, int to) const {
    const size_t length = list.size();
    send_bytes(&length, sizeof length, to);
    send_bytes(list.data(), length * sizeof(list[0]), to);
  }
  template <class List>
  void receive(List& list, int from) const {
    size_t length = 0;
    receive_bytes(&length, sizeof length, from);
    list.resize(length);
    receive_bytes(list.data(), length * sizeof(list[0]), from);
  }

  // Runs work that communicates nothing. If it throws an Error on any rank, all ranks throw it.
  void together(const std::function<void()>& work) const;
  void on_root(const std::function<void()>& work) const {
    together([&] {
      if (is_root()) work();
    });
  }

 private:
  double reduced(double value, MPI_Op operation) const;
  void broadcast_bytes(void* data, size_t bytes, int root) const;
  void send_bytes(const void* data, size_t bytes, int to) const;
  void receive_bytes(void* data, size_t bytes, int from) const;
  void start_trade(std::span<const std::byte> out, std::span<std::byte> in, int other,
                   std::vector<MPI_Request>& requests) const;
  std::vector<int> sizes_of(size_t mine) const;
  void concatenate_bytes(const void* mine, const std::vector<int>& sizes, void* all) const;

  MPI_Comm raw_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace pliant
