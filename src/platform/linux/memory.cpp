#include "platform/memory.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <string>
#include <vector>

#include "platform/linux/cgroup.hpp"
#include "platform/linux/counted_child.hpp"

namespace hypersafe::platform {
namespace {

std::mutex children_mutex;
std::vector<int> counted_children;

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::size_t resident_pages(const std::string& process) {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/" + process + "/statm") >> mapped >> resident;
  return resident;
}

void* advised(void* block, std::size_t bytes) {
  if (block == MAP_FAILED) throw std::bad_alloc();
  if (bytes >= kHugePage) madvise(block, bytes, MADV_HUGEPAGE);
  return block;
}

}  // namespace

std::size_t available_bytes() {
  const std::size_t installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes();
  return std::min(installed, cgroup_bytes().value_or(installed));
}

std::size_t resident_bytes() {
  std::size_t pages = resident_pages("self");
  const std::lock_guard lock(children_mutex);
  for (const int child : counted_children) pages += resident_pages(std::to_string(child));
  return pages * page_bytes();
}

bool trim_heap() { return malloc_trim(0) != 0; }

void* map_pages(std::size_t bytes) {
  return advised(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), bytes);
}

void* remap_pages(void* block, std::size_t bytes, std::size_t new_bytes) {
  return advised(mremap(block, bytes, new_bytes, MREMAP_MAYMOVE), new_bytes);
}

void unmap_pages(void* block, std::size_t bytes) { munmap(block, bytes); }

void populate_pages(void* first, std::size_t bytes) { madvise(first, bytes, MADV_POPULATE_WRITE); }

void discard_pages(void* first, std::size_t bytes) { madvise(first, bytes, MADV_DONTNEED); }

CountedChild::CountedChild(int process) : process_(process) {
  const std::lock_guard lock(children_mutex);
  counted_children.push_back(process);
}

CountedChild::~CountedChild() {
  const std::lock_guard lock(children_mutex);
  std::erase(counted_children, process_);
}

}  // namespace hypersafe::platform
