#include "core/compare/disassembly.h"

#include "core/compare/text_diff.h"
#include "core/support/cuda_folders.h"
#include "core/support/numbers.h"
#include "core/support/process.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

constexpr std::string_view decimalDigits = "0123456789";
constexpr std::string_view hexadecimalDigits = "0123456789abcdef";

/// Removes the run of `digits` after each `prefix`, and puts `instead` for the prefix.
void dropNumbers(std::string& line, std::string_view prefix, std::string_view digits,
                 std::string_view instead) {
    for (auto at = line.find(prefix); at != std::string::npos; at = line.find(prefix, at)) {
        const auto end = std::min(line.find_first_not_of(digits, at + prefix.size()), line.size());
        const bool numbered = end > at + prefix.size();
        if (numbered)
            line.replace(at, end - at, instead);
        at += numbered ? instead.size() : prefix.size();
    }
}

void plainSass(std::string& line) {
    for (auto at = line.find("/*"); at != std::string::npos; at = line.find("/*"))
        line.erase(at, std::min(line.find("*/", at), line.size()) + 2 - at);
    dropNumbers(line, ".L_x_", decimalDigits, ".L");
    for (const std::string_view jump : {"BRA ", "BSSY B0, ", "BSSY B1, ", "CALL.REL.NOINC "})
        dropNumbers(line, fmt::format("{}0x", jump), hexadecimalDigits, fmt::format("{}.L", jump));
    const auto text = trim(line);
    if (text.starts_with("NOP") || (text.starts_with('.') && !text.starts_with(".L:")))
        line.clear();
}

void plainPtx(std::string& line) {
    for (const std::string_view name : {"%r", "%rd", "%rs", "%f", "%fd", "%p", "%h", "%hh"})
        dropNumbers(line, name, decimalDigits, name);
    dropNumbers(line, "$L__BB", "0123456789_", "$L");
    if (const auto text = trim(line); text.starts_with(".loc\t") || text.starts_with(".loc ") ||
                                      text.starts_with(".file") || text.starts_with(".reg"))
        line.clear();
}

void plainHost(std::string& line) {
    line.resize(std::min(line.find("   # "), line.size()));
    dropNumbers(line, "+0x", hexadecimalDigits, "");
    if (const auto rip = line.find("(%rip)"); rip != std::string::npos) {
        const auto start = line.find_last_of(" ,\t*", rip) + 1;
        line.erase(start, rip - start);
    }
    const auto text = trim(line);
    // Padding comes and goes with the alignment.
    if (text.find("file format") != std::string::npos || text.starts_with("Disassembly of") ||
        text.starts_with("nop") || text.starts_with("cs nop") || text.starts_with("data16") ||
        text == "xchg   %ax,%ax")
        line.clear();
}

struct Disassembler {
    /// Empty for PTX, which is text already.
    std::vector<std::string> command;
    Listing kind = Listing::host;
    /// For the summary.
    std::string product;
};

Disassembler disassemblerFor(const Both<MachineCode>& codes) {
    if (codes[0].kind == CodeKind::cubin) {
        if (const auto program = findCudaProgram("nvdisasm"))
            return {{*program, "--print-code"}, Listing::sass, "SASS"};
        if (codes[0].ptx.empty() || codes[1].ptx.empty())
            throw Error("nvdisasm was not found, and no PTX was kept; put it on PATH or set CUDA_HOME");
        return {{}, Listing::ptx, "PTX, since nvdisasm was not found"};
    }
    if (const auto program = findCudaProgram("cuobjdump"); program && codes[0].kind == CodeKind::nvccLibrary)
        return {{*program, "--dump-sass"}, Listing::sass, "SASS"};
    if (!findProgram("objdump"))
        throw Error("objdump was not found; install binutils");
    std::vector<std::string> command{"objdump", "--disassemble", "--demangle", "--no-show-raw-insn",
                                     "--no-addresses"};
    // An object that is not linked has a section for each template.
    if (codes[0].kind == CodeKind::hostLibrary)
        command.emplace_back("--section=.text");
    return {command, Listing::host,
            codes[0].kind == CodeKind::nvccLibrary ? "Host code only, since cuobjdump was not found"
                                                   : "Host code"};
}

std::string listingOf(const MachineCode& code, const Disassembler& tool,
                      const std::filesystem::path& folder) {
    if (tool.command.empty())
        return plainListing(code.ptx, tool.kind);
    writeFile(folder / "code", code.binary);
    Invocation invocation{tool.command, "", {{"LC_ALL", "C"}}};
    // The listing of a large kernel is longer than what is kept of a child's output.
    invocation.arguments.insert(
        invocation.arguments.begin(),
        {"sh", "-c", "out=$1; shift; exec \"$@\" >\"$out\"", "sh", folder / "listing"});
    invocation.arguments.push_back(folder / "code");
    if (const Finished finished = runProgram(invocation); !finished.exit.succeeded())
        throw Error("{} {}: {}", tool.command.front(), finished.exit.describe(), oneLine(finished.errors));
    return plainListing(readFile(folder / "listing"), tool.kind);
}

std::size_t linesStarting(const std::string& text, std::string_view start) {
    return static_cast<std::size_t>(std::ranges::count_if(split(text, '\n'), [&](const std::string& line) {
        return !line.empty() && line.starts_with(start);
    }));
}

} // namespace

std::string plainListing(std::string_view text, Listing kind) {
    std::string listing;
    for (std::string line : split(text, '\n')) {
        if (kind != Listing::host)
            line.resize(std::min(line.find("//"), line.size()));
        (kind == Listing::sass ? plainSass : kind == Listing::ptx ? plainPtx : plainHost)(line);
        std::ranges::replace(line, '\t', ' ');
        line.erase(std::unique(line.begin(), line.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
                   line.end());
        if (const auto plain = trim(line); !plain.empty())
            listing.append(plain.ends_with(':') ? "" : "    ").append(oneLine(plain, 400)).append("\n");
    }
    return listing;
}

CodeDiff diffMachineCode(const Both<MachineCode>& codes) {
    if (codes[0].kind != codes[1].kind)
        return {fmt::format("One build is a {} and the other a {}, so their code cannot be set side by side.",
                            codeKindName(codes[0].kind), codeKindName(codes[1].kind))};
    const Disassembler tool = disassemblerFor(codes);
    const TemporaryFolder folder;
    const Both<std::string> listings{listingOf(codes[0], tool, folder.path()),
                                     listingOf(codes[1], tool, folder.path())};
    const std::string hunks = diffHunks(listings);
    if (hunks.empty())
        return {fmt::format(
            "{}: the instructions are the same, so the builds differ in constants, addresses or scheduling.",
            tool.product)};

    return {fmt::format("{}: {} lines became {}, with {} removed and {} added.", tool.product,
                        formatCount(linesStarting(listings[0], "")),
                        formatCount(linesStarting(listings[1], "")), formatCount(linesStarting(hunks, "-")),
                        formatCount(linesStarting(hunks, "+"))),
            hunks};
}

CodeDiff diffStoredCode(const Both<std::filesystem::path>& databases, const Both<std::string>& hashes) {
    if (!hashes[0].empty() && hashes[0] == hashes[1])
        return {"The machine code is identical."};
    Both<MachineCode> codes;
    for (const auto side : bothBuilds) {
        auto code = databases.at(side).empty() || hashes.at(side).empty()
                        ? std::nullopt
                        : loadCode(databases.at(side), hashes.at(side));
        if (!code)
            return {
                fmt::format("The {} sweep holds no machine code for this cell. It is kept for kernels that "
                            "Plateau compiles, in their database.",
                            ordinalOf.at(side))};
        codes.at(side) = std::move(*code);
    }
    return diffMachineCode(codes);
}

} // namespace plateau
