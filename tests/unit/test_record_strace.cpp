#include <gtest/gtest.h>

#include "lib/record/strace.h"

namespace testsift {
namespace {

using Paths = std::set<std::string>;

constexpr std::string_view shell_log = R"(10  execve("/bin/sh", 0x1, 0x2) = 0
10  chdir("sub")           = 0
10  vfork( <unfinished ...>
11  execve("./x.sh", 0x1, 0x2 <unfinished ...>
10  <... vfork resumed>)              = 11
11  <... execve resumed>)             = 0
11  chdir("/repo/other") = 0
11  openat(AT_FDCWD</repo/other>, "a.txt", O_RDONLY <unfinished ...>
10  access("b.txt", R_OK) = 0
11  <... openat resumed>) = 3</repo/other/a.txt>
11  +++ exited with 0 +++
)";

FileUses uses_in(std::string_view log) {
  return parse_strace(log, "/repo").all_files();
}

TEST(Strace, FollowsEachProcessThroughSplitCalls) {
  const Trace trace = parse_strace(shell_log, "/repo");
  ASSERT_EQ(trace.programs.size(), 2U);
  EXPECT_EQ(trace.programs[0].files.checked, Paths{"/repo/sub/b.txt"});
  EXPECT_EQ(trace.programs[1].path, "/repo/sub/x.sh");
  EXPECT_EQ(trace.programs[1].process, 11);
  EXPECT_EQ(trace.programs[1].files.opened, (Paths{"/repo/other/a.txt", "/repo/sub/x.sh"}));
}

TEST(Strace, CountsForksThatStartNoProgram) {
  EXPECT_EQ(parse_strace(shell_log, "/repo").programs[0].forks, 0);
  EXPECT_EQ(parse_strace("1 fork() = 2\n1 clone(flags=CLONE_THREAD) = 3\n", "/").programs[0].forks,
            1);
}

TEST(Strace, ThreadsShareTheCurrentFolder) {
  EXPECT_EQ(uses_in("1 clone(child_stack=0x1, flags=CLONE_VM|CLONE_FS) = 2\n"
                    "2 fchdir(3</repo/sub>) = 0\n"
                    "1 chdir(\"nowhere\") = -1 ENOENT (No such file or directory)\n"
                    "1 stat(\"a\", 0x1) = 0\n")
                .checked,
            Paths{"/repo/sub/a"});
}

TEST(Strace, UndoesEscapesAndKeepsBothNamesOfALink) {
  EXPECT_EQ(
      uses_in(R"(1 openat(4</repo/d>, "../ln/a),", O_RDONLY) = 3</repo/\76\303\2511\t\"b>)").opened,
      (Paths{"/repo/ln", "/repo/ln/a),", "/repo/>é1\t\"b"}));
}

TEST(Strace, TellsListingsWritesAndFailuresFromReads) {
  const FileUses uses = uses_in(R"(1 open("d", O_RDONLY|O_DIRECTORY) = 3</repo/d>
1 getdents64(3</repo/d>, 0x1, 32768) = 72
1 newfstatat(3</repo/d>, "", 0x1, AT_EMPTY_PATH) = 0
1 open("out", O_WRONLY|O_CREAT, 0666) = 4</repo/out>
1 open("local.cfg", O_RDONLY) = -1 ENOENT (No such file or directory)
1 execve("/repo/tool", 0x1, 0x2) = -1 ENOENT (No such file or directory)
)");
  EXPECT_EQ(uses.listed, Paths{"/repo/d"});
  EXPECT_EQ(uses.missing, (Paths{"/repo/local.cfg", "/repo/tool"}));
  EXPECT_TRUE(uses.opened.empty() && uses.checked.empty());
}

TEST(Strace, TruncationNeverInventsAPath) {
  const FileUses whole = uses_in(shell_log);
  for (size_t size = 0; size < shell_log.size(); ++size) {
    for (const std::string& path : uses_in(shell_log.substr(0, size)).opened) {
      EXPECT_TRUE(whole.opened.contains(path)) << path << " at " << size;
    }
  }
}

TEST(Strace, TiesARealCommandToWhatItUsed) {
  ASSERT_TRUE(can_trace()) << "install strace";
  const ScratchFolder scratch;
  const fs::path root = fs::canonical(scratch.path());
  fs::create_directories(root / "data");
  fs::create_directories(root / "plugins");
  write_file(root / "data/a b.txt", "text");
  const Command script{{"sh", "-c", "ls plugins; cd data; cat 'a b.txt' new/c.txt; exit 7"}, root};

  EXPECT_EQ(run_process(with_strace(script, root / "log")).status, 7);

  EvidenceLog log;
  add_file_uses(parse_strace(read_file(root / "log"), root).all_files(), root, log.test("t"), log);
  std::map<Touch, Paths> touched;
  log.for_each([&](const EvidenceLog::Entry& entry) {
    touched[entry.touch].insert(fs::relative(log.paths()[entry.path], root));
  });
  EXPECT_EQ(touched[Touch::opened], Paths{"data/a b.txt"});
  EXPECT_EQ(touched[Touch::listed], (Paths{"data", "data/new", "plugins"}));
}

}  // namespace
}  // namespace testsift
