// The manual's examples run, its links lead somewhere, and the man page and completions know every command.

#include "core/support/text.h"
#include "tests/app/backend_fixture.h"
#include "tests/support/paths.h"

namespace plateau::test {
namespace {

namespace fs = std::filesystem;

/// The fenced blocks of a page that are marked with this language.
std::vector<std::string> fencedBlocks(const std::string& page, const std::string& language) {
    const std::string text = readFile(projectFile("docs/" + page));
    const std::string fence = "```" + language + "\n";
    std::vector<std::string> blocks;
    for (auto start = text.find(fence); start != std::string::npos; start = text.find(fence, start)) {
        start += fence.size();
        blocks.push_back(text.substr(start, text.find("```", start) - start));
    }
    return blocks;
}

void expectVerifiedCells(const Sweep& sweep) {
    ASSERT_FALSE(sweep.rows.empty());
    for (const Row& row : sweep.rows)
        EXPECT_TRUE(row.status == Status::pruned || (row.status == Status::ok && row.facts().outputVerified))
            << row.facts().reason;
}

TEST(Manual, TheFirstSweepRuns) {
    const Sandbox box;
    box.write("transpose.cpp", fencedBlocks("first-sweep.md", "cpp").at(0));
    box.write("transpose.toml", fencedBlocks("first-sweep.md", "toml").at(0));
    expectVerifiedCells(
        box.sweep({"transpose.toml", "--axis", "BM=8,64", "--axis", "BN=16", "--shape", "300"}));
}

TEST(GpuManual, TheExampleSpecRuns) {
    PLATEAU_SKIP_WITHOUT_GPU();
    const Sandbox box;
    box.write("scale.cu", fencedBlocks("spec.md", "cuda").at(0));
    box.write("scale.toml", fencedBlocks("spec.md", "toml").at(0));
    expectVerifiedCells(box.sweep({"scale.toml"}));
}

TEST(Manual, EveryLinkLeadsToAFile) {
    std::vector<fs::path> pages{projectFile("README.md")};
    for (const auto& entry : fs::directory_iterator(projectFile("docs")))
        if (entry.path().extension() == ".md")
            pages.push_back(entry.path());
    for (const fs::path& page : pages) {
        const std::string text = readFile(page);
        for (auto at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
            const std::string target = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
            EXPECT_TRUE(target.starts_with("http") || fs::exists(page.parent_path() / target))
                << page << " links to " << target;
        }
        EXPECT_TRUE(page == pages.front() ||
                    readFile(pages.front()).find("docs/" + page.filename().string()) != std::string::npos)
            << "the README does not list " << page;
    }
}

TEST(Manual, CompletionAndTheManPageKnowEveryCommand) {
    const auto complete = [](std::vector<std::string> words) {
        words.insert(
            words.begin(),
            {"bash", "-c",
             R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _plateau; echo "${COMPREPLY[@]}")",
             projectFile("resources/completion/plateau.bash"), programFolder() / "plateau"});
        return splitWords(trim(runProgram({words}).output));
    };
    const auto commands = complete({""});
    EXPECT_THAT(commands, testing::IsSupersetOf({"run", "compare", "doctor"}));
    const std::string page = readFile(projectFile("docs/plateau.1"));
    for (const auto& command : commands)
        EXPECT_THAT(page, testing::ContainsRegex("\n\\.B[IR]? (task \", \" )?" + command));
    EXPECT_THAT(complete({"run", "--resu"}), ElementsAre("--resume"));
    EXPECT_THAT(complete({"run", "gemm-c"}), ElementsAre("gemm-cpu"));
    EXPECT_THAT(complete({"run", "gemm", "--cache", ""}), ElementsAre("cold", "warm"));
}

} // namespace
} // namespace plateau::test
