#include "support/program.hpp"

// How the files of a design are found, and how slang is run on them.
namespace hypersafe::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTopOfGate = "module top(input pub, key, output out); gate g(pub, key, out); endmodule\n";
constexpr const char* kLeakingGate = "module gate(input a, b, output y); assign y = a & b; endmodule\n";
constexpr const char* kTightGate = "module gate(input a, b, output y); assign y = a; endmodule\n";

class Projects : public ::testing::Test, protected Scratch {
 protected:
  void SetUp() override { SKIP_WITHOUT("slang"); }

  std::string place(const std::string& name, std::string_view text) const {
    fs::create_directories((path() / name).parent_path());
    return write(name, text);
  }

  Ran leak(const Arguments& design, const std::string& setting = "UNUSED=") const {
    Arguments command{"env", setting, HYPERSAFE_PROGRAM, "check", "--secret", "key", "--observe", "out"};
    command.insert(command.end(), design.begin(), design.end());
    return run(command);
  }

  /// Asks with a slang that runs `script`, in which $slang is the real one.
  Ran leak_through(const std::string& script) const {
    place("bin/slang", "#!/bin/sh\nslang='" + find_program("slang").value_or("") + "'\n" + script + '\n');
    fs::permissions(path() / "bin/slang", fs::perms::owner_all);
    return leak({write("d.v", std::string(kTopOfGate) + kLeakingGate)},
                "PATH=" + (path() / "bin").string() + ":/usr/bin:/bin");
  }
};

TEST_F(Projects, AFileListMayNameFilesFoldersMacrosAndLists) {
  place("my includes/pick.svh", "`define PICK(a, b) (`SAFE ? a : b)\n");
  write("d.sv",
        "`include \"pick.svh\"\nmodule top(input pub, key, output out); assign out = `PICK(pub, key); endmodule\n");
  write("inner.f", "d.sv # the design\n");
  for (const int is_safe : {0, 1}) {
    write("all.f", "/* all */ +define+OTHER+SAFE=" + std::to_string(is_safe) + "\n-f inner.f");
    EXPECT_EQ(leak({"-f", "all.f", "-I", "my includes"}).status, 1 - is_safe);
  }
}

TEST_F(Projects, AMissingModuleIsTakenFromTheFirstLibraryThatHasIt) {
  write("top.v", kTopOfGate);
  place("leaking/gate.vlog", kLeakingGate);
  place("tight/gate.v", kTightGate);
  EXPECT_EQ(leak({"top.v", "-y", "leaking", "-y", "tight"}).status, 0);
  EXPECT_EQ(leak({"top.v", "-y", "leaking", "-y", "tight", "+libext+.vlog"}).status, 1);
  EXPECT_EQ(leak({"-f", write("l.f", "top.v -y leaking +libext+.vlog")}).status, 1);
  EXPECT_THAT(leak({"top.v"}).errors, ::testing::ContainsRegex("top.v:1:41: error: .*gate"));
}

TEST_F(Projects, PathsInAListCountFromItUnderCapitalFAndMayNameVariables) {
  place("ip/rtl/top.v", kTopOfGate);
  place("ip/rtl/gate.v", kLeakingGate);
  place("ip/own.f", "rtl/top.v\r\n-y rtl\r\n");
  EXPECT_EQ(leak({"-F", "ip/own.f"}).status, 1);
  EXPECT_THAT(leak({"-f", "ip/own.f"}).errors, ::testing::ContainsRegex("own.f:1:1: error: .*-F"));
  write("all.f", "${IP_ROOT}/rtl/top.v $(IP_ROOT)/rtl/gate.v");
  EXPECT_EQ(leak({"-f", "all.f"}, "IP_ROOT=ip").status, 1);
  EXPECT_THAT(leak({"-f", "all.f"}).errors, HasSubstr("IP_ROOT is not set"));
}

TEST_F(Projects, AParameterMayBeNegativeOrAString) {
  write("d.sv",
        "module top #(parameter LIMIT = 0, MODE = \"safe\") (input key, output out);\n"
        "assign out = (LIMIT < 0 || MODE == \"debug\") && key; endmodule\n");
  EXPECT_EQ(leak({"d.sv", "-G", "LIMIT=3"}).status, 0);
  EXPECT_EQ(leak({"d.sv", "-G", "LIMIT=-3"}).status, 1);
  EXPECT_EQ(leak({"d.sv", "-G", "MODE=\"debug\""}).status, 1);
}

TEST_F(Projects, TwoDesignsWithTheSameModuleNamesCanBeCompared) {
  write("old.v", std::string(kTopOfGate) + kTightGate);
  write("copy.v", std::string(kTightGate) + kTopOfGate);
  write("new.v", std::string(kTopOfGate) + kLeakingGate);
  write("s.hq", "forall A. forall B. G (pub[A] = pub[B] & key[A] = key[B]) -> G out[A] = out[B]");
  EXPECT_EQ(hypersafe({"check", "old.v", "copy.v", "s.hq"}).status, 0);
  EXPECT_EQ(hypersafe({"check", "old.v", "new.v", "s.hq"}).status, 1);
  EXPECT_THAT(leak({"old.v", "new.v"}).errors, ::testing::ContainsRegex("new.v:1:8: error: .*top"));
}

TEST_F(Projects, AMissingSlangOrOneOfAnotherVersionIsNamedWithTheWayToGetIt) {
  // The copy has no slang beside it.
  fs::copy_file(HYPERSAFE_PROGRAM, path() / "hypersafe");
  const Ran missing = run({"env", "PATH=/nowhere", "./hypersafe", "states", write("d.v", kTightGate)});
  for (const Ran& ran : {missing, leak_through("echo slang version 12.0.0+abc"), leak_through("echo S-Lang")}) {
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.errors, ::testing::AllOf(HasSubstr("needs slang 11"), HasSubstr("slang-verilog")));
  }
}

TEST_F(Projects, ATreeThatIsCutShortOrInAnotherFormIsAnError) {
  ASSERT_EQ(leak_through("\"$slang\" \"$@\"").status, 1);
  for (const std::string damage : {"truncate -s 900", "truncate -s 0", "rm", "sed -i s/design/plan/",
                                   "sed -i s/addr/address/", "sed -i s/\\\"op\\\"/\\\"operator\\\"/"}) {
    const Ran ran = leak_through("\"$slang\" \"$@\"\n[ ! -f tree.json ] || " + damage + " tree.json");
    EXPECT_EQ(ran.status, 2) << damage;
    EXPECT_THAT(ran.errors, HasSubstr("the tree that slang wrote")) << damage;
  }
  EXPECT_THAT(leak_through("[ \"$1\" = --version ] && exec \"$slang\" \"$1\"\nkill -SEGV $$").errors,
              HasSubstr("slang has failed"));
}

TEST_F(Projects, AKindOfNodeThatIsNotKnownIsAnErrorAtItsLine) {
  for (const std::string kind : {"BinaryOp", "ContinuousAssign"}) {
    const Ran ran = leak_through("\"$slang\" \"$@\"\n[ ! -f tree.json ] || sed -i s/" + kind + "/Novelty/ tree.json");
    EXPECT_THAT(ran.errors, ::testing::ContainsRegex("d.v:2:[0-9]+: error: ")) << kind;
  }
}

}  // namespace
}  // namespace hypersafe::testing
