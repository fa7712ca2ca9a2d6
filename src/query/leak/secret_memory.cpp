#include "query/leak/secret_memory.hpp"

#include <bit>

#include "base/collections.hpp"
#include "formats/verilog/words.hpp"

namespace hypersafe::query {

std::vector<VarId> free_writes(Exprs& exprs, Model& model, MemoryArray& memory) {
  using verilog::Word;
  verilog::Words words(exprs);
  const Variable first = model.variables[memory.words[0][0]];
  std::vector<Word> stored;
  for (const std::vector<VarId>& word : memory.words) stored.push_back({model.variables[word[0]].now});

  std::vector<VarId> inputs;
  std::vector<MemoryPorts::Write> writes;
  std::vector<Word> next = stored;
  for (const MemoryPorts::Write& port : memory.ports.writes) {
    const Word before = words.bits_of(words.pick(stored, port.address)[0], first.type.width);
    memory.ports.reads.push_back({port.address, before});
    Word after = before;
    for (const MemoryPorts::Write& any : memory.ports.writes) {
      const ExprId meets = words.equal(any.address, port.address);
      for (std::size_t bit = 0; bit < after.size(); ++bit)
        after[bit] = exprs.ite(exprs.both(meets, any.enables[bit]), any.data[bit], after[bit]);
    }
    const ExprId changes = exprs.both(words.any(port.enables), exprs.negate(words.equal(before, after)));

    inputs.push_back(model.declare_stand_in(
        exprs, first.name.substr(0, first.name.rfind('[')),
        {.kind = Variable::Kind::Input, .type = first.type, .domain = first.domain, .span = first.span}));
    // A report has no one value to show for a memory, so this keeps its own name.
    Variable& input = model.variables[inputs.back()];
    input.stands_for.clear();
    model.names.at(input.name).is_memory_word = true;
    writes.push_back({port.address, Word(before.size(), changes), words.bits_of(input.now, first.type.width)});
    for (std::size_t word = 0; word < next.size(); ++word) {
      const ExprId is_meant = words.equal(port.address, verilog::word_for(word, port.address.size()));
      next[word] = words.select(exprs.both(is_meant, changes), {input.now}, next[word]);
    }
  }
  memory.ports.writes = std::move(writes);

  std::unordered_map<VarId, ExprId> next_of;
  for (std::size_t word = 0; word < next.size(); ++word) next_of[memory.words[word][0]] = next[word][0];
  for (Assignment& assignment : model.next.assignments) {
    if (const auto found = next_of.find(assignment.target); found != next_of.end())
      assignment.choices = {Choice::of(found->second)};
  }
  return inputs;
}

std::vector<ExprId> read_outer_words(Exprs& exprs, const Model& model, MemoryArray& memory) {
  const std::size_t last = memory.words.size() - 1;
  std::vector<ExprId> bits;
  for (const std::size_t word : {std::size_t{0}, last}) {
    const Variable& variable = model.variables[memory.words[word][0]];
    memory.ports.reads.push_back({verilog::word_for(word, std::bit_width(last)),
                                  verilog::Words(exprs).bits_of(variable.now, variable.type.width)});
    append(bits, memory.ports.reads.back().data);
  }
  return bits;
}

}  // namespace hypersafe::query
