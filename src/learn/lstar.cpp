#include <fmt/format.h>

#include "base/collections.hpp"
#include "learn/learner.hpp"

// L* as Angluin gave it (Information and Computation, 1987): rows for prefixes, columns for suffixes, and all prefixes
// of a counterexample as new rows. For a Mealy machine a cell holds the outputs along its suffix.
namespace hypersafe::learn {
namespace {

class LStar : public Learner {
 public:
  LStar(Teacher& teacher, std::size_t most_states, TableViewer viewer)
      : Learner(teacher, most_states), viewer_(std::move(viewer)), prefixes_(1), suffixes_(1) {
    if (kind() != Kind::Mealy) return;
    suffixes_.clear();
    for (Symbol input = 0; input < inputs().size(); ++input) suffixes_.push_back({input});
  }

  Automaton propose() override {
    do {
      close();
    } while (add_missing_suffix());
    Automaton hypothesis = Automaton::blank(kind(), inputs(), static_cast<State>(states_.size()));
    for (const auto& [cells, state] : states_) {
      for (Symbol input = 0; input < inputs().size(); ++input) {
        const std::size_t edge = hypothesis.edge(state.number, input);
        hypothesis.targets[edge] = states_.at(row(extended(state.prefix, input))).number;
        if (kind() == Kind::Mealy) hypothesis.labels[edge] = cells[input][0];
      }
      if (kind() != Kind::Mealy) hypothesis.labels[state.number] = cells[0][0];
    }
    if (viewer_) viewer_(table());
    steps_.clear();
    return hypothesis;
  }

  void refine(const Automaton& /*hypothesis*/, const Word& counterexample) override {
    steps_.push_back(fmt::format("Counterexample: {}. Its prefixes become upper rows.", text_of(counterexample)));
    Word prefix;
    for (const Symbol input : counterexample) {
      prefix.push_back(input);
      if (!contains(prefixes_, prefix)) prefixes_.push_back(prefix);
    }
  }

 private:
  using Row = std::vector<Word>;

  struct Representative {
    State number;
    Word prefix;
  };

  static Word extended(const Word& prefix, Symbol input) { return joined(prefix, {&input, 1}); }

  const Row& row(const Word& prefix) {
    Row& cells = rows_[prefix];
    while (cells.size() < suffixes_.size()) {
      Word answer = teacher_.ask(joined(prefix, suffixes_[cells.size()]));
      if (kind() == Kind::Mealy)
        answer.erase(answer.begin(), answer.begin() + static_cast<std::ptrdiff_t>(prefix.size()));
      cells.push_back(std::move(answer));
    }
    return cells;
  }

  bool is_new_state(const Word& prefix) {
    const bool is_new =
        states_.try_emplace(row(prefix), Representative{static_cast<State>(states_.size()), prefix}).second;
    admit(states_.size());
    return is_new;
  }

  /// The table is closed when each lower row equals an upper row.
  void close() {
    states_.clear();
    for (const Word& prefix : prefixes_) is_new_state(prefix);
    for (std::size_t next = 0; next < prefixes_.size(); ++next) {
      for (Symbol input = 0; input < inputs().size(); ++input) {
        const Word longer = extended(prefixes_[next], input);
        if (!is_new_state(longer)) continue;
        prefixes_.push_back(longer);
        steps_.push_back(fmt::format("Not closed: the row of {} is new, so it moves up.", text_of(longer)));
      }
    }
  }

  /// The table is consistent when equal upper rows stay equal after each input. False if it is.
  bool add_missing_suffix() {
    for (const Word& prefix : prefixes_) {
      const Word& twin = states_.at(row(prefix)).prefix;
      for (Symbol input = 0; input < inputs().size(); ++input) {
        const Row& own = row(extended(prefix, input));
        const auto differing = std::mismatch(own.begin(), own.end(), row(extended(twin, input)).begin()).first;
        if (differing == own.end()) continue;
        suffixes_.push_back(joined({&input, 1}, suffixes_[static_cast<std::size_t>(differing - own.begin())]));
        steps_.push_back(fmt::format("Not consistent: {} and {} have equal rows but differ on {}, a new column.",
                                     text_of(twin), text_of(prefix), text_of(suffixes_.back())));
        return true;
      }
    }
    return false;
  }

  std::string text_of(const Word& word) const { return word.empty() ? "ε" : shown(inputs().spell(word)); }

  ObservationTable table() {
    ObservationTable view{steps_, {{""}}, prefixes_.size()};
    for (const Word& suffix : suffixes_) view.cells[0].push_back(text_of(suffix));
    std::vector<Word> all = prefixes_;
    for (const Word& prefix : prefixes_) {
      for (Symbol input = 0; input < inputs().size(); ++input) {
        if (!contains(prefixes_, extended(prefix, input))) all.push_back(extended(prefix, input));
      }
    }
    for (const Word& prefix : all) {
      std::vector<std::string>& line = view.cells.emplace_back(1, text_of(prefix));
      for (const Word& cell : row(prefix))
        line.push_back(kind() == Kind::Dfa ? std::to_string(cell[0]) : shown(teacher_.box().outputs.spell(cell)));
      line.push_back(fmt::format("= s{}", states_.at(row(prefix)).number));
    }
    return view;
  }

  TableViewer viewer_;
  std::vector<Word> prefixes_;
  std::vector<Word> suffixes_;
  std::map<Word, Row> rows_;
  std::map<Row, Representative> states_;
  std::vector<std::string> steps_;
};

}  // namespace

std::unique_ptr<Learner> make_lstar(Teacher& teacher, std::size_t most_states, TableViewer viewer) {
  return std::make_unique<LStar>(teacher, most_states, std::move(viewer));
}

}  // namespace hypersafe::learn
