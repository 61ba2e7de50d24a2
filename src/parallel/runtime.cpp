#include "parallel/runtime.hpp"

#include <dlfcn.h>
#include <slepcsys.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <fstream>

#include "base/error.hpp"
#include "parallel/petsc.hpp"

namespace pliant {
namespace {

[[noreturn]] void abort_all_ranks() {
  constexpr int kStatus = static_cast<int>(ExitStatus::internal_error);
  try {
    if (const auto pending = std::current_exception()) std::rethrow_exception(pending);
  } catch (const std::bad_alloc&) {
    std::fputs("pliant: out of memory\n  use more ranks on more nodes, or a smaller case\n",
               stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "pliant: internal error: %s\n", error.what());
  }
  if (Runtime::world().size() > 1) MPI_Abort(MPI_COMM_WORLD, kStatus);
  std::_Exit(kStatus);
}

// The ranks are the parallelism: threads under them only compete. CHOLMOD asks OpenMP for four
// whatever the environment says, so where OpenMP is loaded no parallel region may be active. MUMPS
// 5.8 must also be told the number, or it waits for threads that never start.
void keep_to_one_thread() {
  const auto call_if_loaded = []<class Number>(const char* name, Number value) {
    if (void* set = dlsym(RTLD_DEFAULT, name)) reinterpret_cast<void (*)(Number)>(set)(value);
  };
  for (const char* name : {"openblas_set_num_threads", "MKL_Set_Num_Threads",
                           "flexiblas_set_num_threads", "omp_set_num_threads"})
    call_if_loaded(name, 1);
  call_if_loaded("bli_thread_set_num_threads", std::int64_t{1});
  call_if_loaded("omp_set_max_active_levels", 0);
}

// On one machine, Open MPI's search for networks is most of its start-up. The user's settings win.
void start_fast_on_one_machine() {
  const char* ranks = std::getenv("OMPI_COMM_WORLD_SIZE");
  const char* local_ranks = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  const bool is_alone =
      ranks == nullptr && std::getenv("PMIX_RANK") == nullptr && std::getenv("PMI_RANK") == nullptr;
  if (is_alone) {
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    // Isolated processes would share one scratch folder, which the first to end removes.
    const char* temporary = std::getenv("TMPDIR");
    const std::string scratch =
        std::string(temporary != nullptr && *temporary != 0 ? temporary : "/tmp") + "/pliant." +
        std::to_string(getuid()) + '.' + std::to_string(getpid());
    setenv("OMPI_MCA_orte_top_session_dir", scratch.c_str(), 0);
  }
  if (is_alone ||
      (ranks != nullptr && local_ranks != nullptr && std::string_view(ranks) == local_ranks)) {
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self,vader", 0);
  }
}

}  // namespace

Runtime::Runtime(std::vector<std::string> petsc_options) : words_(std::move(petsc_options)) {
  keep_to_one_thread();
  start_fast_on_one_machine();
  // This part of Open MPI guards a file by a semaphore that all jobs on the machine share. If one
  // is killed while it holds that, the others wait for ever.
  setenv("OMPI_MCA_sharedfp", "^sm", 0);
  std::signal(SIGXFSZ, SIG_IGN);  // the write fails instead, which has a message
  words_.insert(words_.begin(), {"pliant", "-no_signal_handler", "1"});
  for (std::string& word : words_) arguments_.push_back(word.data());
  int count = static_cast<int>(arguments_.size());
  arguments_.push_back(nullptr);
  char** arguments = arguments_.data();
  check(SlepcInitialize(&count, &arguments, nullptr, nullptr));
  check(PetscPushErrorHandler(PetscReturnErrorHandler, nullptr));
  std::set_terminate(abort_all_ranks);
}

Runtime::~Runtime() { static_cast<void>(SlepcFinalize()); }

// Linux's rusage starts at the size of the process that launched this one, so its status comes
// first.
double peak_memory_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (double kilobytes = 0; word == "VmHWM:" && status >> kilobytes) return 1024 * kilobytes;
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * usage.ru_maxrss;
}

double machines_memory_bytes(const Comm& comm) {
  double bytes = 1.0 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const char* limit : {"memory.max", "memory/memory.limit_in_bytes"}) {  // of a container
    if (double allowed = 0; std::ifstream(std::string("/sys/fs/cgroup/") + limit) >> allowed)
      bytes = std::min(bytes, allowed);
  }
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(comm.raw(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const int sharers = Comm(machine).size();
  MPI_Comm_free(&machine);
  return comm.sum(bytes / sharers);
}

}  // namespace pliant
