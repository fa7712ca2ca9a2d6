#include "gates/memory_log.hpp"

#include "base/collections.hpp"

namespace hypersafe::gates {

Literal MemoryLog::starts_with(const Memory& memory, const std::vector<Literal>& address, std::size_t bit, char digit) {
  std::vector<Literal> level;
  for (const std::string& word : memory.initial) level.push_back(word[bit] == digit ? kOne : kZero);
  for (const Literal condition : address) {
    for (std::size_t i = 0; i < level.size(); i += 2)
      level[i / 2] = graph_.select(condition, level[std::min(i + 1, level.size() - 1)], level[i]);
    level.resize((level.size() + 1) / 2);
  }
  return level.empty() ? kZero : level[0];
}

std::vector<Literal> MemoryLog::initial_word(const Memory& memory, const std::vector<Literal>& address,
                                             std::size_t width) {
  std::vector<MemoryPorts::Read>& earlier = initial_reads_[memory.contents];
  std::vector<Literal> word = graph_.leaves(width);
  for (const MemoryPorts::Read& read : earlier) {
    if (read.address == address) return read.data;
    const Literal meets = graph_.agree(read.address, address);
    for (std::size_t bit = 0; bit < width; ++bit) word[bit] = graph_.select(meets, read.data[bit], word[bit]);
  }
  for (std::size_t bit = 0; bit < width; ++bit) {
    const Literal may_be_one = graph_.both(word[bit], starts_with(memory, address, bit, '0') ^ 1);
    word[bit] = graph_.either(may_be_one, starts_with(memory, address, bit, '1'));
  }
  earlier.push_back({address, word});
  return word;
}

Literal MemoryLog::add_step(const Image& step) {
  Literal are_right = kOne;
  for (std::size_t index = 0; index < memories_.size(); ++index) {
    MemoryPorts ports = memories_[index].ports;
    for (Literal* const signal : ports.signals()) *signal = step(*signal);
    for (const MemoryPorts::Read& read : ports.reads) {
      std::vector<Literal> word = initial_word(memories_[index], read.address, read.data.size());
      for (const MemoryPorts::Write& write : writes_[index]) {
        const Literal meets = graph_.agree(write.address, read.address);
        for (std::size_t bit = 0; bit < word.size(); ++bit)
          word[bit] = graph_.select(graph_.both(meets, write.enables[bit]), write.data[bit], word[bit]);
      }
      are_right = graph_.both(are_right, graph_.agree(word, read.data));
    }
    append(writes_[index], ports.writes);
  }
  return are_right;
}

}  // namespace hypersafe::gates
