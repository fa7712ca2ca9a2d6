#pragma once

#include <cstdio>
#include <memory>
#include <vector>

#include "base/budget.hpp"
#include "base/interner.hpp"
#include "system/files.hpp"

namespace hypersafe {

/// A binary file with a checksum, for this build on this kind of machine. One function both saves and loads an object,
/// by passing its parts to the archive.
class Archive {
 public:
  /// Loads. Throws Error unless the file is whole.
  Archive(const std::filesystem::path& path, const Budget& budget);
  /// Saves; `seal` completes the file.
  Archive(DraftFile& file, const Budget& budget) : budget_(budget), draft_(&file) {}

  bool is_loading() const { return draft_ == nullptr; }
  void seal();

  template <class T>
  void value(T& item) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes(&item, sizeof(T));
  }

  template <class T>
  void list(std::vector<T>& items) {
    items.resize(size(items.size()));
    bytes(items.data(), items.size() * sizeof(T));
  }

  template <class T>
  void list(PageVector<T>& items) {
    const std::size_t count = size(items.size());
    if (is_loading()) items = PageVector<T>(count);
    bytes(items.data(), count * sizeof(T));
  }

  /// What is loaded gets the numbers that it had, so the interner may hold only the first of them.
  template <class T>
  void list(Interner<T>& sequences) {
    std::vector<T> items;
    for (std::size_t id = 0, count = size(sequences.size()); id < count; ++id) {
      if (!is_loading())
        items.assign(sequences[static_cast<std::uint32_t>(id)].begin(),
                     sequences[static_cast<std::uint32_t>(id)].end());
      list(items);
      if (is_loading()) sequences.intern(items);
    }
  }

  /// Saves `own` and gives it back, or gives the one that was saved.
  std::size_t size(std::size_t own) {
    value(own);
    return own;
  }
  void bytes(void* data, std::size_t count);

 private:
  void add_to_checksum(std::string_view block);
  void flush();

  const Budget& budget_;
  DraftFile* draft_ = nullptr;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> loaded_{nullptr, std::fclose};
  std::string block_;
  std::uint64_t checksum_ = 0;
};

}  // namespace hypersafe
