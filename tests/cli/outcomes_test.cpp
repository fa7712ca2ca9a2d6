#include <fmt/core.h>

#include "support/program.hpp"

// What the program prints and leaves behind when it has no ordinary result.
namespace hypersafe::testing {
namespace {

namespace fs = std::filesystem;

class Outcomes : public ::testing::Test, protected Scratch {
 protected:
  Outcomes() {
    write("ring.smv", "MODULE main VAR x : 0..5; ASSIGN init(x) := 0; next(x) := (x + 1) mod 6; INVARSPEC x < 3");
    write("fixed.smv",
          "MODULE main IVAR go : boolean; VAR x : 0..5; ASSIGN init(x) := 0; next(x) := go ? 2 : 1; INVARSPEC x < 3");
    write("broken.smv", "MODULE main\nVAR x : 0..5\nINVARSPEC x < 3");
  }

  /// Runs the program with nothing on PATH but a script under the given name.
  Ran with_only(const std::string& name, const std::string& script, Arguments arguments) const {
    fs::remove_all(path() / "bin");
    fs::create_directory(path() / "bin");
    fs::permissions(path() / write("bin/" + name, "#!/bin/sh\n" + script), fs::perms::owner_all);
    arguments.insert(arguments.begin(), {"env", "PATH=" + (path() / "bin").string(), HYPERSAFE_PROGRAM});
    return run(arguments);
  }

  Json with_abc(const std::string& script) const {
    return with_only("abc", script, {"check", "fixed.smv", "--json", "--engine", "abc", "--depth", "10"}).result();
  }

  static std::string case_file(const std::string& name) { return source_file("tests/cases/engines/" + name); }
};

TEST_F(Outcomes, BadInputIsOneJsonObjectWithItsPlace) {
  for (const char* const command : {"check", "states", "lint"}) {
    const Ran ran = hypersafe({command, "broken.smv", "--json"});
    EXPECT_EQ(ran.status, 2);
    EXPECT_EQ(ran.json()["schema"], 1);
    const Json error = ran.json()["error"];
    EXPECT_THAT(error["message"].get<std::string>(), HasSubstr("expected"));
    EXPECT_EQ(Json({error["file"], error["line"], error["column"]}), Json({"broken.smv", 3, 1}));
  }
  EXPECT_TRUE(hypersafe({"check", "missing.smv", "--json"}).json()["error"]["line"].is_null());
  EXPECT_THAT(hypersafe({"check", "ring.smv", "--json", "--no-such"}).json()["error"].dump(), HasSubstr("--no-such"));
}

TEST_F(Outcomes, AFaultIsOneJsonObjectWithItsTrace) {
  write("m.smv", "MODULE main VAR x : 0..2; ASSIGN init(x) := 0; next(x) := x + 1; INVARSPEC x < 1 INVARSPEC x < 9");
  EXPECT_EQ(hypersafe({"check", "m.smv", "--json"}).json()["error"]["trace"],
            Json::parse(R"([{"x":0},{"x":1},{"x":2}])"));
  write("s.hq", "forall A. forall B. G 6 / (x[A] + x[B] - 2) != 7");
  EXPECT_EQ(hypersafe({"check", "ring.smv", "s.hq", "--json"}).json()["error"]["traces"]["B"].size(), 2U);
}

TEST_F(Outcomes, LimitsHoldWhileAModelIsRead) {
  for (const auto& [limit, reason] : {std::pair{"--memory=60M", "memory"}, {"--timeout=0.01", "timeout"}}) {
    const Ran ran = hypersafe({"check", case_file("grid.smv"), "--json", limit});
    EXPECT_EQ(ran.status, 3);
    EXPECT_EQ(ran.result()["reason"], reason);
  }
}

TEST_F(Outcomes, LimitsCoverChildProcesses) {
  const Arguments check{"check", "fixed.smv", "--json", "--engine", "abc"};
  const auto with = [&](const char* limit) {
    Arguments all = check;
    all.emplace_back(limit);
    return all;
  };
  EXPECT_EQ(with_only("abc", "while :; do :; done", with("--timeout=0.3")).result()["reason"], "timeout");
  EXPECT_EQ(with_only("abc", "x=x; while :; do x=$x$x; done", with("--memory=300M")).result()["reason"], "memory");
}

TEST_F(Outcomes, AnAbcThatFailsProvesNothing) {
  for (const auto& [script, said] : {std::pair{"echo no licence >&2; exit 1", "exited with status 1: no licence"},
                                     {"echo 'snl_UNSAT 0 unknown' >status; exit 1", "exited with status 1"},
                                     {"kill -SEGV $$", "killed by signal 11"},
                                     {"exit 0", "gave no answer"},
                                     {"echo 'snl_SAT 0 unknown 0 3' >status", "gave no answer"}}) {
    const Json result = with_abc(script);
    EXPECT_EQ(result["reason"], "failed");
    EXPECT_EQ(result["stats"]["depth"], 0);
    EXPECT_THAT(result["notes"].dump(), HasSubstr(said));
  }
  const Json cut = with_abc("echo 'snl_UNK 3 unknown' >status");
  EXPECT_EQ(cut["reason"], "failed");
  EXPECT_EQ(cut["stats"]["depth"], 4);
}

TEST_F(Outcomes, AbcIsFoundUnderEachOfItsNames) {
  const std::string real = run({"sh", "-c", "command -v berkeley-abc | tr -d '\\n'"}).output;
  for (const char* const name : {"berkeley-abc", "yosys-abc", "abc"})
    EXPECT_EQ(with_only(name, "exec " + real + " \"$@\"", {"check", "fixed.smv", "--engine", "abc"}).status, 0) << name;
  EXPECT_THAT(with_only("other", "", {"check", "fixed.smv", "--engine", "abc"}).output, HasSubstr("berkeley-abc"));
}

TEST_F(Outcomes, NoExportKeepsAnEarlierResult) {
  write("saved.json", hypersafe({"check", "ring.smv", "--json"}).output);
  const Arguments exports{"--html", "r.html", "--vcd", "r.vcd", "--itf", "r.itf"};
  const auto with_exports = [&](Arguments arguments) {
    arguments.insert(arguments.end(), exports.begin(), exports.end());
    return hypersafe(arguments).status;
  };
  for (const Arguments& later : {Arguments{"check", "fixed.smv"}, Arguments{"check", "broken.smv"},
                                 Arguments{"replay", "fixed.smv", "saved.json"}}) {
    ASSERT_EQ(with_exports({"check", "ring.smv"}), 1);
    ASSERT_THAT(read("r.html"), HasSubstr("Shortest counterexample"));
    with_exports(later);
    EXPECT_TRUE(!fs::exists(path() / "r.html") || read("r.html").find("Shortest counterexample") == std::string::npos);
    EXPECT_FALSE(fs::exists(path() / "r.vcd") || fs::exists(path() / "r.itf"));
  }
  EXPECT_EQ(hypersafe({"replay", "ring.smv", "--itf", "saved.json"}).status, 2);
  EXPECT_THAT(read("saved.json"), HasSubstr("violated"));
}

}  // namespace
}  // namespace hypersafe::testing
