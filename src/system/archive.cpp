#include "system/archive.hpp"

#include <fmt/core.h>

#include "source/error.hpp"

namespace hypersafe {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 20;

}  // namespace

Archive::Archive(const std::filesystem::path& path, const Budget& budget)
    : budget_(budget), loaded_(std::fopen(path.c_str(), "rb"), std::fclose) {
  std::error_code failure;
  std::size_t left = std::filesystem::file_size(path, failure);
  if (!loaded_ || failure) throw Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  std::uint64_t recorded = 1;
  for (; left > sizeof(recorded); left -= block_.size()) {
    block_.resize(std::min(kBlockBytes, left - sizeof(recorded)));
    bytes(block_.data(), block_.size());
    add_to_checksum(block_);
  }
  if (left == sizeof(recorded) && !block_.empty()) value(recorded);
  if (recorded != checksum_)
    throw Error(fmt::format("{} is damaged: it is cut short, or its checksum is wrong", path.string()));
  std::rewind(loaded_.get());
}

// Each step is a bijection of the sum, so a change in any one word always shows.
void Archive::add_to_checksum(std::string_view block) {
  budget_.check();
  for (std::size_t at = 0; at < block.size(); at += sizeof(checksum_)) {
    std::uint64_t word = 0;
    at + sizeof(word) <= block.size() ? std::memcpy(&word, &block[at], sizeof(word))
                                      : std::memcpy(&word, &block[at], block.size() - at);
    checksum_ = hash_of<std::uint64_t>(std::array{checksum_ ^ word});
  }
  checksum_ += block.size();
}

void Archive::bytes(void* data, std::size_t count) {
  if (is_loading()) {
    if (count > kBlockBytes) budget_.reserve(count);
    if (count != 0 && std::fread(data, 1, count, loaded_.get()) != count) throw Error("a checkpoint ends too early");
    return;
  }
  for (std::string_view rest(static_cast<const char*>(data), count); !rest.empty();) {
    const std::string_view part = rest.substr(0, kBlockBytes - block_.size());
    block_ += part;
    rest.remove_prefix(part.size());
    if (block_.size() == kBlockBytes) flush();
  }
}

void Archive::flush() {
  add_to_checksum(block_);
  draft_->write(block_);
  block_.clear();
}

void Archive::seal() {
  flush();
  draft_->write({reinterpret_cast<const char*>(&checksum_), sizeof(checksum_)});
  draft_->commit();
}

}  // namespace hypersafe
