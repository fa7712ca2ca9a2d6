#pragma once

#include <gtest/gtest.h>

#include "check/checker.hpp"
#include "formats/read.hpp"

namespace hypersafe::testing {

/// A model and a spec from text, checked in this process. Without a spec, the model's own are taken. Unless the options
/// say otherwise it uses the explicit engine alone, on one thread.
class Loaded {
 public:
  explicit Loaded(const std::string& model_text, const std::string& spec_text = "")
      : model(read_model(context, SourceFile("model.smv", model_text))),
        problems(spec_text.empty() ? own_problems(context, model)
                                   : read_spec(context, SourceFile("spec.hq", spec_text), std::array{&model})) {}

  Context context;
  const Model model;
  const std::vector<Problem> problems;

  Decision check(Options options = {}, std::size_t index = 0) {
    if (options.threads == 0) options.threads = 1;
    if (options.engine.empty()) options.engine = "explicit";
    return Checker(context, std::move(options), budget_).check(problems.at(index));
  }

 private:
  Budget budget_{std::nullopt, SIZE_MAX};
};

/// How many seeds a random test tries: `usual`, scaled by the percentage in HYPERSAFE_TEST_EFFORT.
inline unsigned seeds(unsigned usual) {
  const char* const effort = std::getenv("HYPERSAFE_TEST_EFFORT");
  return effort == nullptr ? usual : std::max(1U, usual * static_cast<unsigned>(std::stoul(effort)) / 100);
}

inline void expect_same_for_any_threads(Loaded& loaded, Options options, const Decision& alone) {
  for (const unsigned threads : {2U, 8U}) {
    options.threads = threads;
    const Decision parallel = loaded.check(options);
    ASSERT_EQ(parallel.verdict, alone.verdict);
    ASSERT_TRUE(!alone.witness || parallel.witness->traces == alone.witness->traces) << threads << " threads";
  }
}

}  // namespace hypersafe::testing
