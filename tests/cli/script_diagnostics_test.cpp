// What `build` and `check` report about scripts' declarations.

#include "cli/shell_fixture.hpp"

using namespace worldtree::test;

TEST_CASE("build and check report each hook on an unknown verb at its line") {
    const ShellFixture shell;
    shell.get_directory().write_file("world.yaml", R"(rooms:
  hall:
    contents:
      - item: cup
        script: |
          function after.juggle(action)
            action:tell("Wheee.")
          end

          function before.tkae(action) end
)");
    const StringList expected{"world.yaml:6: after.juggle will never run",
                              "world.yaml:10: before.tkae will never run"};
    CHECK(find_missing_fragment(
              shell.run_program({"build", "world.yaml", "world.db"}).standard_error, expected)
              .empty());
    CHECK(find_missing_fragment(
              shell.run_program({"build", "world.yaml", "world.db", "--update"}).standard_error,
              expected)
              .empty());
    CHECK(find_missing_fragment(shell.capture_output({"check", "world.db"}), expected).empty());
}
