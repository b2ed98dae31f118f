#include "app/report_flags.h"

#include "core/store/source.h"
#include "core/support/error.h"
#include "core/support/process.h"
#include "core/support/text.h"

#include <cstdio>

namespace plateau {
namespace {

/// Empty where it wrote the report; else why it did not.
std::string askGui(const std::string& command, const std::vector<std::string>& arguments) {
    const auto program = programFolder() / "plateau-gui";
    if (std::error_code ignored; !std::filesystem::exists(program, ignored))
        return "plateau-gui, which draws them, is not installed beside plateau";
    Invocation invocation{.arguments = {program, command}};
    invocation.arguments.insert(invocation.arguments.end(), arguments.begin(), arguments.end());
    try {
        const Finished finished = runProgram(invocation);
        if (finished.exit.succeeded())
            return "";
        return fmt::format("plateau-gui, which draws them, {} ({})", finished.exit.describe(),
                           oneLine(finished.errors));
    } catch (const Error& problem) {
        return problem.what();
    }
}

} // namespace

void ReportFlags::addTo(Flags& flags) {
    const auto add = [&](const char* flag, doc::ReportFormat format, const char* help) {
        const bool mayPrint = format == doc::ReportFormat::markdown && markdownToOutput != nullptr;
        const auto take = [this, format, mayPrint](const std::string& file) {
            if (mayPrint && file == "-") {
                *markdownToOutput = true;
                return;
            }
            doc::checkExtension(file, format);
            files.emplace_back(format, file);
        };
        flags.handle(flag, mayPrint ? "[FILE]" : "FILE", take,
                     std::string(help) + (mayPrint ? "; with no FILE, print a summary" : ""));
    };
    add("--html", doc::ReportFormat::html, "Write a report as one self-contained page");
    add("--markdown", doc::ReportFormat::markdown, "Write a report as a page with its figures beside it");
    add("--pdf", doc::ReportFormat::pdf, "Write a report for print");
}

void ReportFlags::checkSources(const std::vector<std::string>& sources) const {
    for (const auto& target : files)
        for (const auto& source : sources)
            checkNotSource(target.second, {parseSource(source).file});
}

void ReportFlags::write(const std::string& guiCommand, const std::vector<std::string>& arguments,
                        const std::function<doc::Document()>& document) const {
    const std::string obstacle = askGui(guiCommand, arguments);
    if (obstacle.empty())
        return;
    // Bad input and an unwritable path stop this program as they stopped the other, with their own message.
    doc::Document tables = document();
    doc::dropFigures(tables, obstacle);
    std::vector<doc::OutputFile> output;
    for (const auto& [format, file] : files) {
        if (format == doc::ReportFormat::pdf) {
            doc::checkWritable(file);
            throw Error("--pdf needs figures, and {}; --html and --markdown work without", obstacle);
        }
        output.push_back({file, format == doc::ReportFormat::html
                                    ? doc::html(tables)
                                    : doc::markdown(tables, file).back().bytes});
    }
    doc::writeFiles(output);
    std::fprintf(stderr, "plateau: the report has its tables but no figures: %s\n", obstacle.c_str());
}

} // namespace plateau
