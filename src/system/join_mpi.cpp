#include <dlfcn.h>
#include <fmt/core.h>

#include "base/cluster.hpp"
#include "source/error.hpp"

namespace hypersafe {

std::unique_ptr<Cluster> join_mpi() {
  // The program's run path finds the module. Open MPI's own modules need its symbols to be global.
  void* const module = dlopen("libhypersafe_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  if (module == nullptr) {
    throw Error(fmt::format(
        "a distributed search needs the packages libopenmpi-dev and openmpi-bin, and a build with them ({})",
        dlerror()));
  }
  return std::unique_ptr<Cluster>(reinterpret_cast<Cluster* (*)()>(dlsym(module, "hypersafe_join_mpi"))());
}

}  // namespace hypersafe
