// The manual's commands run, its flags exist, its links lead somewhere, and the man page and completions know
// every command.

#include "core/store/database.h"
#include "core/support/system.h"
#include "core/support/text.h"
#include "gpu/backend.h"
#include "tests/app/backend_fixture.h"
#include "tests/support/paths.h"
#include "tests/support/python.h"

#include <cstring>
#include <set>
#include <sstream>

namespace plateau::test {
namespace {

namespace fs = std::filesystem;

/// A Markdown file of the project.
struct ManualPage {
    struct Block {
        /// What follows the opening fence, such as "toml" or "sh gpu".
        std::string kind;
        std::string text;
    };

    explicit ManualPage(const fs::path& file) {
        std::istringstream lines(readFile(projectFile(file)));
        bool fenced = false;
        for (std::string line; std::getline(lines, line);) {
            if (!line.starts_with("```"))
                (fenced ? blocks.back().text : prose) += line + "\n";
            else if (!std::exchange(fenced, !fenced))
                blocks.push_back({line.substr(3), ""});
        }
    }

    std::string first(const std::string& kind) const {
        const auto found = std::ranges::find(blocks, kind, &Block::kind);
        if (found == blocks.end())
            throw Error("the page has no block of {}", kind);
        return found->text;
    }

    /// The lines of its shell blocks, and what its prose has between backticks.
    std::vector<std::string> snippets() const {
        std::vector<std::string> found;
        for (const Block& block : blocks)
            if (block.kind == "sh" || block.kind.starts_with("sh "))
                std::ranges::copy(split(block.text, '\n'), std::back_inserter(found));
        const auto pieces = split(replaceAll(prose, "\n", " "), '`');
        for (std::size_t piece = 1; piece < pieces.size(); piece += 2)
            found.push_back(pieces[piece]);
        return found;
    }

    /// Its headings, as GitHub spells them in a link.
    std::set<std::string> anchors() const {
        std::set<std::string> found;
        for (std::string line : split(prose, '\n')) {
            if (!line.starts_with('#'))
                continue;
            std::erase_if(line, [](unsigned char c) { return !std::isalnum(c) && !std::strchr(" -_", c); });
            found.insert(replaceAll(toLower(trim(line)), " ", "-"));
        }
        return found;
    }

    std::vector<Block> blocks;
    std::string prose;
};

std::vector<std::string> allManualPages() {
    std::vector<std::string> pages;
    std::error_code missing; // This runs before any test, so it must not throw.
    for (const fs::path folder : {"", "docs"})
        for (const auto& entry : fs::directory_iterator(projectFile(folder), missing))
            if (entry.path().extension() == ".md")
                pages.push_back(folder / entry.path().filename());
    std::ranges::sort(pages);
    return pages;
}

bool runsWithoutGpu(const ManualPage::Block& block) {
    return block.kind == "sh" || block.kind == "sh triton" || block.kind == "sh toolkit";
}

std::vector<std::string> manualPagesToRun() {
    auto pages = allManualPages();
    std::erase_if(pages, [](const std::string& page) {
        return std::ranges::none_of(ManualPage(page).blocks, runsWithoutGpu);
    });
    return pages;
}

void expectVerifiedCells(const Sweep& sweep) {
    ASSERT_FALSE(sweep.rows.empty());
    for (const Row& row : sweep.rows)
        EXPECT_TRUE(row.status == Status::pruned || (row.status == Status::ok && row.facts().outputVerified))
            << row.facts().reason;
}

/// A reader's folder, with the files that the manual's examples name.
class ManualReader : public testing::Test {
protected:
    void SetUp() override {
        if (!exists(programFolder() / "plateau-gui"))
            GTEST_SKIP() << "this needs plateau-gui";
        if ((python = pythonWith("numpy")).empty())
            GTEST_SKIP() << "this needs NumPy";
        box.variables = {{"PATH", programFolder().string() + ":" + environment("PATH")},
                         {"PLATEAU_DB", box / "default.db"},
                         {"PLATEAU_PYTHON", python},
                         {"CUDA_VISIBLE_DEVICES", ""},
                         {"TRITON_INTERPRET", "1"},
                         {"TRITON_CACHE_DIR", box / "triton-cache"}};
        box.copy("tests/data/manual");
        for (const char* folder : {"docs/gallery/data", "tests/data/h100"}) {
            create_directories(box / folder);
            fs::copy(projectFile(folder), box / folder);
        }
        for (const auto& [name, recorded] :
             {std::pair("results.csv", "padded-run2.csv"), std::pair("before.csv", "padded-run1.csv"),
              std::pair("after.csv", "unpadded.csv")})
            fs::copy(box / "tests/data/h100" / recorded, box / name);
        const ManualPage specs("docs/spec.md");
        box.write("scale.cu", specs.first("cuda"));
        box.write("scale.toml", specs.first("toml"));
        box.write("kernel.cu", specs.first("cuda"));
        box.write("matmul.py", ManualPage("docs/starting.md").first("python"));
    }

    /// What the program prints. It must succeed.
    std::string outputOf(std::vector<std::string> arguments) const {
        Invocation invocation = box.invocation({});
        invocation.arguments = std::move(arguments);
        const Finished finished = runProgram(invocation);
        EXPECT_EQ(finished.exit.status, 0) << invocation.arguments.back() << "\n" << finished.errors;
        return finished.output;
    }

    /// As typed into a shell. What it is to write must be there afterwards, and no cell may fail.
    std::string type(const std::string& line) const {
        std::string output = outputOf({"sh", "-c", line});
        const auto words = split(line, ' ');
        for (std::size_t word = 1; word + 1 < words.size(); ++word) {
            const std::string& file = words[word + 1];
            if (isOneOf(words[word], "-o --db --html --markdown --pdf")) {
                EXPECT_TRUE(exists(box / file)) << line;
            }
            if (words[word] == "--db" && words[1] == "run") {
                for (const Row& row : loadSweep(box / file, 0).rows)
                    EXPECT_EQ(statusName(row.status), "ok") << line << "\n" << row.facts().reason;
            }
        }
        return output;
    }

    /// The first page's spec, which later pages go on with, made smaller to be quick.
    void addTranspose() const {
        type("plateau init cpu");
        box.edit("transpose.toml", "[1, 4, 16, 64, 256, 1024]", "[4, 16, 64, 256]");
        box.edit("transpose.toml", "1500", "300");
    }

    Sandbox box;
    std::string python;
};

class ManualCommands : public ManualReader, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Pages, ManualCommands, testing::ValuesIn(manualPagesToRun()),
                         [](const auto& page) { return fs::path(page.param).stem().string(); });

TEST_P(ManualCommands, RunInOrder) {
    const ManualPage page(GetParam());
    const auto says = [&](std::string_view command) {
        return std::ranges::any_of(page.blocks, [&](const ManualPage::Block& block) {
            return runsWithoutGpu(block) && block.text.find(command) != std::string::npos;
        });
    };
    if (!says("plateau init cpu"))
        addTranspose();
    if (says("sweeps.db") && !says("plateau run"))
        type("plateau run transpose.toml --db sweeps.db");

    std::string printed;
    std::vector<std::string> leftOut;
    for (const auto& block : page.blocks) {
        if (block.kind == "text") {
            EXPECT_THAT(printed, HasSubstr(block.text));
        }
        if (!runsWithoutGpu(block))
            continue;
        box.variables["PLATEAU_PYTHON"] = block.kind == "sh triton" ? pythonWith("triton") : python;
        const bool lacksToolkit = block.kind == "sh toolkit" && environment("PLATEAU_NEED_TOOLKIT").empty() &&
                                  errorOf([] { gpuBackend().makeNvrtc(); }) != "no error";
        if (lacksToolkit || box.variables["PLATEAU_PYTHON"].empty())
            leftOut.push_back(block.kind);
        else
            for (const std::string& line : split(trim(block.text), '\n'))
                printed += type(line);
    }
    if (!leftOut.empty())
        GTEST_SKIP() << "the rest ran, but this machine lacks what is needed for " << joinAsList(leftOut);
}

TEST_F(ManualReader, TheNotebookAndTheQueryReadAVerifiedSweep) {
    addTranspose();
    expectVerifiedCells(box.sweep({"transpose.toml", "--db", "sweeps.db"}));
    box.variables["PYTHONPATH"] = projectFile("python");
    box.variables["PYTHONDONTWRITEBYTECODE"] = "1";
    const std::string notebook = ManualPage("docs/reading.md").first("python");
    EXPECT_EQ(outputOf({python, "-c", notebook + "print(sorted(set(sweep.rows['bm'])))"}),
              "[4, 16, 64, 256]\n");
    const std::string count =
        "import sqlite3, sys; print(len(sqlite3.connect('sweeps.db').execute(sys.argv[1]).fetchall()))";
    EXPECT_EQ(outputOf({python, "-c", count, ManualPage("docs/reference.md").first("sql")}), "16\n");
}

TEST(GpuManual, TheExampleSpecRuns) {
    PLATEAU_SKIP_WITHOUT_GPU();
    const Sandbox box;
    const ManualPage page("docs/spec.md");
    box.write("scale.cu", page.first("cuda"));
    box.write("scale.toml", page.first("toml"));
    expectVerifiedCells(box.sweep({"scale.toml"}));
}

TEST_F(ManualReader, EveryCommandAndFlagThatItNamesExists) {
    // Under "" are those of all commands, for a flag that the prose names alone.
    std::map<std::string, std::set<std::string>> flags;
    for (const std::string& line : split(box.plateau({"--help"}).output, '\n')) {
        const std::string command = line.substr(0, line.find("  "));
        if (!isIdentifier(command))
            continue;
        for (const std::string& word :
             split(replaceAll(box.plateau({command, "--help"}).output, "\n", " "), ' '))
            if (word.starts_with('-'))
                for (const std::string& flag : split(word, ','))
                    for (const std::string& key : {command, std::string()})
                        flags[key].insert(flag);
    }
    for (const std::string& page : allManualPages()) {
        for (const std::string& snippet : ManualPage(page).snippets()) {
            const auto words = split(snippet, ' ');
            auto word = words.begin();
            std::string command;
            if (!snippet.starts_with("--")) {
                word = std::ranges::find(words, "plateau");
                command = words.end() - word < 2 ? "" : *++word;
                if (!isIdentifier(command) || command != toLower(command))
                    continue; // No command, or only a placeholder for one.
            }
            ASSERT_TRUE(flags.contains(command)) << page << ": " << snippet;
            for (; word != words.end() && !isOneOf(*word, "-- # && |"); ++word)
                EXPECT_TRUE(!word->starts_with("--") || flags[command].contains(*word))
                    << page << ": " << *word << " in " << snippet;
        }
    }
}

TEST(Manual, EveryLinkLeadsToAFileAndAHeading) {
    const std::string readme = readFile(projectFile("README.md"));
    for (const fs::path page : allManualPages()) {
        const std::string text = ManualPage(page).prose;
        for (auto at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
            const auto link = split(text.substr(at + 2, text.find(')', at) - at - 2), '#');
            if (link[0].starts_with("http"))
                continue;
            const fs::path target = link[0].empty() ? page : page.parent_path() / link[0];
            ASSERT_TRUE(exists(projectFile(target))) << page << " links to " << target;
            if (link.size() > 1) {
                EXPECT_THAT(ManualPage(target).anchors(), Contains(link[1]))
                    << page << " links to " << target;
            }
        }
        EXPECT_TRUE(page == "README.md" || readme.find("](" + page.string()) != std::string::npos)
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
