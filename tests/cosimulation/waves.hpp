#pragma once

#include <fstream>
#include <unordered_map>
#include <vector>

namespace hypersafe::testing {

/// Reads a VCD file from its start to its end.
class Waves {
 public:
  /// Names count from `scope`, such as `bench.dut.`.
  Waves(const std::string& path, const std::string& scope) : file_(path) {
    std::vector<std::string> scopes{""};
    for (std::string word; file_ >> word && word != "$enddefinitions";) {
      std::string kind;
      std::string name;
      if (word == "$scope" && file_ >> kind >> name) scopes.push_back(scopes.back() + name + '.');
      if (word == "$upscope") scopes.pop_back();
      std::size_t width = 0;
      std::string code;
      if (word != "$var" || !(file_ >> kind >> width >> code >> name) || !scopes.back().starts_with(scope)) continue;
      values_[code].assign(width, '0');
      by_name_[scopes.back().substr(scope.size()) + name] = &values_[code];
    }
  }

  /// Its digits, the highest first, which change as the file is read on. Null if it has no such signal.
  const std::string* find(const std::string& name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
  }

  /// Gives false if the file ends before that time.
  bool advance_to(std::size_t time) {
    for (std::string word; next_time_ <= time && file_ >> word;) {
      if (word[0] == '#') next_time_ = std::stoul(word.substr(1));
      if (word[0] == '#' || word[0] == '$') continue;
      std::string code = word.substr(1);
      if (word[0] == 'b' || word[0] == 'r') file_ >> code;
      const auto value = values_.find(code);
      if (value == values_.end() || word[0] == 'r') continue;
      const std::string digits = word[0] == 'b' ? word.substr(1) : word.substr(0, 1);
      value->second = std::string(value->second.size() - digits.size(), '0') + digits;
    }
    return next_time_ > time;
  }

 private:
  std::ifstream file_;
  std::size_t next_time_ = 0;
  std::unordered_map<std::string, std::string> values_;
  std::unordered_map<std::string, const std::string*> by_name_;
};

}  // namespace hypersafe::testing
